#include "mirror/import.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"
#include "core/key_group.h"
#include "mirror/foreign_rows.h"
#include "mirror/mapping.h"
#include "mirror/section_writer.h"
#include "state/snapshot_format.h"

namespace millrace {
namespace {

// A longer map is split over several records.
constexpr size_t kLongestRecord = size_t{1} << 20;

class ImportedSection final : public ByteSource, ItemSink<TableItem> {
 public:
  ImportedSection(std::span<const MirroredTable> tables, uint32_t key_group,
                  uint32_t max_parallelism, int64_t now, FlinkEntrySource& entries)
      : tables_(tables),
        key_group_(key_group),
        max_parallelism_(max_parallelism),
        now_(now),
        entries_(entries),
        section_(key_group, max_parallelism) {}

  bool Read(std::span<char> to) override {
    while (!(to = section_.Take(to)).empty()) {
      if (finished_) return false;
      try {
        Advance();
      } catch (const UnreadableEntry& problem) {
        throw UserError("java.io.IOException", "An entry of the state '" + state().name +
                                                   "' in key group " + std::to_string(key_group_) +
                                                   " " + problem.what() + ".");
      }
    }
    return true;
  }

 private:
  const FlinkState& state() const { return table_->states[state_]; }

  void Advance() {
    finished_ = !entries_.Next(entry_);
    if (finished_) {
      EndKey();
      return section_.Finish();
    }
    if (table_ == nullptr || entry_.state != table_->first_state + state_) BeginState();
    FlinkInput key(entry_.key);
    if (key.ReadNumber(KeyGroupWidth(max_parallelism_)) != key_group_) {
      throw UnreadableEntry("is corrupt: it names another key group");
    }
    if (table_->records == RecordKind::kTimer) {
      ImportTimer(key);
    } else {
      ImportItem(key);
    }
  }

  void BeginState() {
    EndKey();
    const auto table = std::ranges::find_if(tables_, [&](const MirroredTable& each) {
      return entry_.state < each.first_state + each.states.size();
    });
    MILLRACE_CHECK(table != tables_.end(), "an entry's state is not in the manifest");
    state_ = entry_.state - table->first_state;
    if (table_ == &*table) return;
    table_ = &*table;
    mapping_ = table_->records == RecordKind::kTimer ? nullptr : Mapping::For(*table_);
    section_.BeginTable(table_->description);
  }

  // With its namespace, as a record starts.
  std::string ReadKey(FlinkInput& in) {
    const NamespaceForm& form = table_->namespace_form;
    const bool has_size = form.kind == NamespaceForm::Kind::kTimeWindow;
    std::string stored(in.ReadSized());
    if (form.kind == NamespaceForm::Kind::kSession) stored += BytesOf(in.ReadNumber(8));
    std::string key;
    AppendBytes(stored, key);
    const uint64_t start = has_size ? in.ReadNumber(8) : 0;
    const uint64_t number = in.ReadNumber(table_->has_namespace ? 8 : 1);
    if (has_size && start + form.size != number) {
      throw UnreadableEntry("has a window of another length than this query's");
    }
    if (table_->has_namespace) key += BytesOf(number);
    return key;
  }

  // A key's bytes decide its key group, so they cannot be rewritten.
  void CheckKey(std::string_view record) {
    const std::string_view row =
        record.substr(4, Load<uint32_t>(record.data()) - table_->namespace_form.key_suffix());
    const std::string ours = RewriteRow(table_->key, row, RowForm::kKey, scratch_);
    if (row.size() % 8 != 0 || KeyGroupOf(row, max_parallelism_) != key_group_) {
      throw UnreadableEntry("is corrupt: its key belongs to another key group");
    }
    if (ours != row) {
      throw UnreadableEntry(
          "has a key that Millrace would encode differently. Set millrace.enabled=false for this "
          "job");
    }
  }

  void ImportTimer(FlinkInput& in) {
    const uint64_t time = in.ReadNumber(8) ^ kTimerSignBit;
    std::string record = ReadKey(in);
    in.ExpectEnd();
    CheckKey(record);
    section_.AddRecords(record.append(BytesOf(time)));
  }

  void ImportItem(FlinkInput& in) {
    if (std::string key = ReadKey(in); key != key_) {
      EndKey();
      CheckKey(key);
      key_ = std::move(key);
    }
    FlinkItem item{.state = state_, .map_key = in.ReadRest(), .written = now_};
    FlinkInput value(entry_.value);
    if (state().kind != FlinkStateKind::kMap || value.ReadNumber(1) == 0) {
      if (entry_.has_ttl) item.written = static_cast<int64_t>(value.ReadNumber(8));
      item.value = value.ReadRest();
    }
    mapping_->Import(item, *this);
  }

  void EndKey() {
    if (key_.empty()) return;
    mapping_->EndImportedKey(*this);
    EndRecord();
    key_.clear();
  }

  void Add(const TableItem& item) override {
    const RecordKind kind = table_->records;
    if (kind == RecordKind::kValue && count_ != 0) {
      throw UnreadableEntry("is corrupt: its key repeats");
    }
    if (kind == RecordKind::kMap || kind == RecordKind::kMultiset) {
      if (items_.size() >= kLongestRecord) EndRecord();
      AppendBytes(item.map_key, items_);
    }
    if (table_->has_ttl) items_ += BytesOf(item.written);
    items_ += item.value.fixed;
    for (const std::string& blob : item.value.blobs) AppendBytes(blob, items_);
    ++count_;
  }

  void EndRecord() {
    if (count_ == 0) return;
    section_.AddRecords(key_);
    if (table_->records != RecordKind::kValue) section_.AddRecords(BytesOf(count_));
    section_.AddRecords(items_);
    items_.clear();
    count_ = 0;
  }

  const std::span<const MirroredTable> tables_;
  const uint32_t key_group_;
  const uint32_t max_parallelism_;
  const int64_t now_;
  FlinkEntrySource& entries_;
  SectionWriter section_;
  bool finished_ = false;

  FlinkEntry entry_;
  const MirroredTable* table_ = nullptr;
  uint32_t state_ = 0;  // Of that table's.
  std::unique_ptr<Mapping> mapping_;
  std::string key_;
  std::string items_;
  uint32_t count_ = 0;
  Arena scratch_;
};

}  // namespace

std::unique_ptr<ByteSource> ImportKeyGroup(std::span<const MirroredTable> tables,
                                           uint32_t key_group, uint32_t max_parallelism,
                                           int64_t now, FlinkEntrySource& entries) {
  return std::make_unique<ImportedSection>(tables, key_group, max_parallelism, now, entries);
}

}  // namespace millrace
