#include "columnar/reading/file_reader.h"

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "columnar/reading/binding.h"
#include "columnar/reading/filter.h"
#include "columnar/reading/parquet_file.h"
#include "columnar/reading/positions.h"
#include "columnar/reading/refusal.h"
#include "columnar/reading/row_group_reader.h"
#include "columnar/reading/statistics.h"
#include "core/errors.h"

namespace millrace::reading {
namespace {

// After so many batches without a wanted row the caller gets an empty one, and may stop.
constexpr int kMostIdleBatches = 64;

const Column& RecordTimestamps() {
  static std::vector<int64_t> smallest(kMaxBatchRows, std::numeric_limits<int64_t>::min());
  static const Column kColumn{.values = smallest.data(), .layout = Layout::kBits64};
  return kColumn;
}

// Copies what a gather leaves in its source: strings, and the fields of an absent row.
// Requires: all rows of a column are equal.
std::span<Column> Owned(std::span<const Column> columns, uint32_t size, Arena& arena) {
  const std::span owned(arena.Allocate<Column>(columns.size()), columns.size());
  std::ranges::uninitialized_copy(columns, owned);
  for (Column& column : owned) {
    if (column.field_count > 0) column.fields = Owned(column.children(), size, arena).data();
    if (column.layout != Layout::kBytes || column.IsNull(0)) continue;
    auto* strings = column.data<std::string_view>();
    std::fill_n(strings, size, arena.Copy(strings[0]));
  }
  return owned;
}

// Takes away what only the filter wanted, so that it is not gathered.
void KeepDemanded(const Field& field, const Demand& demand, Column& column, Arena& arena) {
  if (demand.is_nothing()) {
    column = Column::Absent(*field.type, arena);
  } else if (field.source == Field::Source::kRow && !demand.is_everything()) {
    for (size_t i = 0; i < field.parts.size(); ++i) {
      KeepDemanded(field.parts[i], demand.field(i), column.fields[i], arena);
    }
  }
}

// Charges the arenas that grow meanwhile to a task's budget, on a thread that is not the task's.
class BorrowedBudget {
 public:
  explicit BorrowedBudget(std::shared_ptr<MemoryBudget> budget)
      : own_(std::exchange(BudgetOfThisThread(), std::move(budget))) {}
  BorrowedBudget(const BorrowedBudget&) = delete;
  BorrowedBudget& operator=(const BorrowedBudget&) = delete;
  ~BorrowedBudget() { BudgetOfThisThread() = std::move(own_); }

 private:
  std::shared_ptr<MemoryBudget> own_;
};

class Reader final : public FileReader {
 public:
  Reader(std::shared_ptr<const Scan> scan, Input& input, Json request, std::vector<int64_t> ranges,
         const Batch* constants)
      : scan_(std::move(scan)),
        input_(input),
        request_(std::move(request)),
        ranges_(std::move(ranges)),
        is_hint_(request_["hint"].AsBool()),
        to_skip_(std::max<int64_t>(request_["skip"].AsInt64(), 0)),
        progress_(to_skip_) {
    if (!request_["filter"].is_null()) filter_.emplace(request_["filter"], scan_->type);
    if (constants == nullptr) return;
    const BorrowedBudget budget(scan_->budget);
    const std::vector<uint32_t> first_row(scan_->batch_size);
    constants_ = Owned(constants->Gather(first_row, *constant_memory_).fields(), first_row.size(),
                       *constant_memory_);
  }

  bool Read(DecodedBatch& to) override {
    const BorrowedBudget budget(scan_->budget);
    to.Clear();
    to.scan = scan_;
    try {
      if (!file_) ReadFooter();
      return ReadBatch(to);
    } catch (const HostError&) {
      throw;
    } catch (const std::exception& error) {
      throw Refusal(error.what());
    }
  }

  int64_t progress() const override { return progress_; }

 private:
  bool filters_rows() const { return filter_ && !is_hint_; }

  void ReadFooter() {
    positions_.emplace(std::move(ranges_), input_);
    file_.emplace(*scan_, input_);
    Demand demand = scan_->demand;
    if (filters_rows()) filter_->AddFieldsTo(demand);
    binding_ = Bind(*scan_, *file_->footer().schema(), request_, demand, constants_);
    rows_.emplace(*scan_, *file_, binding_);
  }

  bool ReadBatch(DecodedBatch& to) {
    for (int idle = 0;; ++idle) {
      while (position_ == group_end_ || !positions_->Overlaps(position_, group_end_)) {
        if (!NextGroup(to.arena)) return false;
      }
      const uint32_t size = rows_->Next(group_end_ - position_);
      const int64_t first = std::exchange(position_, position_ + size);
      const int64_t wanted = positions_->Count(first, position_);
      if (wanted > 0 && !Skips(wanted)) {
        Choose(first, size, wanted, to);
        if (to.batch.size > 0) break;
        to.Clear();
      }
      if (idle == kMostIdleBatches) {
        const Column none = Column::Absent(scan_->type, to.arena);
        to.batch = Batch::Of(none.children(), 0);
        break;
      }
    }
    to.batch.timestamps = &RecordTimestamps();
    progress_ += to.batch.size;
    return true;
  }

  // Whether that many wanted rows all lie before the checkpoint, as far as counting can tell.
  bool Skips(int64_t wanted) {
    if (filters_rows() || to_skip_ < wanted) return false;
    to_skip_ -= wanted;
    return true;
  }

  // Goes on by one row group, and leaves no rows to read if it is not wanted.
  bool NextGroup(Arena& arena) {
    const parquet::FileMetaData& footer = file_->footer();
    if (next_group_ == footer.num_row_groups()) return false;
    const auto group = footer.RowGroup(next_group_++);
    const int64_t first = group_end_;
    Require(
        group->num_rows() >= 0 && !__builtin_add_overflow(first, group->num_rows(), &group_end_),
        "a row group claims an impossible number of rows");
    position_ = group_end_;
    const Int128 middle = Int128{MiddleOf(*group)} - request_["start"].AsInt64();
    if (first == group_end_ || middle < 0 || middle >= request_["length"].AsInt64()) return true;

    rows_->Check(*group);
    const int64_t wanted = positions_->Count(first, group_end_);
    if (wanted == 0 || Skips(wanted)) return true;
    const auto extent_of = [&](std::span<const int> path) {
      return FindExtent(binding_, path, *group, arena);
    };
    if (filter_ && !filter_->MayPass(extent_of)) {
      if (is_hint_) progress_ += wanted - std::exchange(to_skip_, 0);
      arena.Reset();
      return true;
    }
    rows_->Begin(*group);
    position_ = first;
    return true;
  }

  // Makes the batch of those of the current rows that are wanted, pass and are not skipped.
  void Choose(int64_t first, uint32_t size, int64_t wanted, DecodedBatch& to) {
    Arena& arena = to.arena;
    Column rows = rows_->Assemble(to);
    to.owners.push_back(constant_memory_);
    to.batch = Batch::Of(rows.children(), size);
    if (wanted == size && to_skip_ == 0 && !filters_rows()) return;

    auto* keeps = arena.Allocate<uint8_t>(size);
    positions_->Mark(first, {keeps, size});
    if (filters_rows()) {
      const uint8_t* passes = filter_->Evaluate(rows, size, arena);
      std::transform(keeps, keeps + size, passes, keeps, std::bit_and());
      for (size_t i = 0; i < rows.field_count; ++i) {
        KeepDemanded(binding_.root.parts[i], scan_->demand.field(i), rows.fields[i], arena);
      }
    }
    auto* kept = arena.Allocate<uint32_t>(size);
    uint32_t count = 0;
    for (uint32_t row = 0; row < size; ++row) {
      kept[count] = row;
      count += keeps[row];
    }
    const auto skipped = static_cast<uint32_t>(std::min<int64_t>(to_skip_, count));
    to_skip_ -= skipped;
    if (count - skipped < size) to.batch = to.batch.Gather({kept + skipped, kept + count}, arena);
  }

  const std::shared_ptr<const Scan> scan_;
  Input& input_;
  const Json request_;
  std::vector<int64_t> ranges_;
  const std::shared_ptr<Arena> constant_memory_ = std::make_shared<Arena>();
  std::span<const Column> constants_;
  std::optional<Filter> filter_;
  const bool is_hint_;  // The filter only leaves out row groups.

  std::optional<Positions> positions_;
  std::optional<ParquetFile> file_;
  Binding binding_;
  std::optional<RowGroupReader> rows_;

  int next_group_ = 0;
  int64_t position_ = 0;
  int64_t group_end_ = 0;
  int64_t to_skip_;
  int64_t progress_;
};

}  // namespace

std::unique_ptr<FileReader> FileReader::Open(std::shared_ptr<const Scan> scan, Input& input,
                                             Json request, std::vector<int64_t> ranges,
                                             const Batch* constants) {
  return std::make_unique<Reader>(std::move(scan), input, std::move(request), std::move(ranges),
                                  constants);
}

}  // namespace millrace::reading
