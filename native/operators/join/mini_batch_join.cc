#include "operators/join/mini_batch_join.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/row_codec.h"
#include "operators/bundle/bundle.h"
#include "operators/bundle/bundle_operator.h"

namespace millrace {
namespace {

// The held rows of one input.
class HeldSide {
 public:
  HeldSide(const JoinSideSpec& spec, uint32_t batch_size)
      : row_type_(spec.row_type),
        batch_size_(batch_size),
        is_unique_(spec.unique_key.has_value()),
        identity_(spec.key_fields) {
    for (const int field : spec.unique_key.value_or(std::vector<int>())) {
      if (std::ranges::count(identity_, field) == 0) identity_.push_back(field);
    }
    identity_type_ = row_type_.Project(identity_);
    for (const int field : identity_) demand_.Add(Demand::OfField(field));
  }

  void Add(const Batch& batch) {
    arena_.Reset();
    added_count_ += batch.size;
    const auto rows = EncodeRows(row_type_, batch.fields(), batch.size, RowForm::kStored, arena_);
    if (is_unique_) return FoldByKey(batch, rows);
    // Rows are compared only if the bundle turns out to hold a retraction.
    const Key no_key = Key::Of("");
    Bundle::Entry* all = bundle_.Probe({&no_key, 1}, arena_)[0];
    for (uint32_t row = 0; row < batch.size; ++row) {
      bundle_.Append(all, batch.kind(row), rows[row]);
      has_retractions_ |= !IsAccumulate(batch.kind(row));
    }
  }

  void Flush(int input, RegularJoin& join, Output& out) {
    Bundle& held = std::exchange(has_retractions_, false) ? CancelOpposites(out.host()) : bundle_;
    spared_count_ = std::exchange(added_count_, 0);
    held.Drain(batch_size_, out.host(), [&](const Bundle::Part& part) {
      spared_count_ -= std::ssize(part.rows);
      part.ForEachBatch(row_type_, demand_, batch_size_, arena_, out.host(),
                        [&](const Batch& batch, size_t first) {
                          join.Join(input, batch, part.rows.subspan(first, batch.size),
                                    is_unique_ ? Replacements(part, first, batch.size) : nullptr,
                                    out);
                        });
    });
  }

  // How many rows of the last bundle were never joined.
  int64_t spared_count() const { return spared_count_; }

 private:
  // Leaves each key a retraction, an addition, both in that order, or nothing.
  void FoldByKey(const Batch& batch, std::span<const std::string_view> rows) {
    const auto entries = bundle_.Probe(
        EncodeKeys(identity_type_, batch.Project(identity_, arena_), batch.size, arena_), arena_);
    for (uint32_t row = 0; row < batch.size; ++row) {
      Bundle::Entry* entry = entries[row];
      const bool adds = IsAccumulate(batch.kind(row));
      if (entry->last != nullptr && IsAccumulate(entry->last->kind) == adds) {
        bundle_.ReplaceLast(entry, batch.kind(row), rows[row]);
      } else if (entry->last != nullptr && !adds) {
        Bundle::RemoveLast(entry);
      } else {
        bundle_.Append(entry, batch.kind(row), rows[row]);
      }
    }
  }

  // An addition and a retraction of equal rows undo each other, in either order.
  Bundle& CancelOpposites(Host& host) {
    bundle_.Drain(batch_size_, host, [&](const Bundle::Part& part) {
      for (size_t row = 0; row < part.rows.size(); ++row) {
        if (row % kMaxBatchRows == kMaxBatchRows - 1) host.CheckCancelled();
        arena_.Reset();
        const Key key = Key::Of(part.rows[row]);
        Bundle::Entry* entry = by_row_.Probe({&key, 1}, arena_)[0];
        const RowKind kind = part.kinds[row];
        if (entry->last != nullptr && IsAccumulate(entry->last->kind) != IsAccumulate(kind)) {
          Bundle::RemoveLast(entry);
        } else {
          by_row_.Append(entry, kind, part.rows[row]);
        }
      }
    });
    return by_row_;
  }

  // Which rows are one of their key's two.
  const bool* Replacements(const Bundle::Part& part, size_t first, uint32_t size) {
    auto* replaces = arena_.Allocate<bool>(size);
    const std::span<const uint32_t> groups = part.groups;
    for (size_t row = first; row < first + size; ++row) {
      replaces[row - first] = (row > 0 && groups[row - 1] == groups[row]) ||
                              (row + 1 < groups.size() && groups[row + 1] == groups[row]);
    }
    return replaces;
  }

  const Type row_type_;
  const uint32_t batch_size_;
  const bool is_unique_;
  std::vector<int> identity_;  // The fields of the join key and of the unique key.
  Type identity_type_;
  Demand demand_ = Demand::Nullness();

  Bundle bundle_;
  bool has_retractions_ = false;  // Noted only without a unique key.
  Bundle by_row_;
  int64_t added_count_ = 0;
  int64_t spared_count_ = 0;
  Arena arena_;
};

class MiniBatchJoin final : public BundleOperator {
 public:
  MiniBatchJoin(const JoinSpec& spec, std::optional<Evaluator> condition, int64_t bundle_size)
      : BundleOperator(bundle_size),
        join_(MakeRegularJoin(spec, std::move(condition))),
        first_input_(spec.type == JoinType::kRight ? kLeft : kRight),
        sides_{HeldSide(spec.sides[kLeft], spec.batch_size),
               HeldSide(spec.sides[kRight], spec.batch_size)} {}

  void DeclareState(StateRegistry& state) override { join_->DeclareState(state); }

  // An input's watermark has already ended the bundle. An input that falls idle does not.
  void AdvanceWatermark(int64_t time, Output& out) override { out.EmitWatermark(time); }

  std::vector<Gauge> ReadGauges() const override {
    return {{"leftBundleReducedSize", sides_[kLeft].spared_count()},
            {"rightBundleReducedSize", sides_[kRight].spared_count()}};
  }

 private:
  void Add(int input, const Batch& batch, Output& /*out*/) override { sides_[input].Add(batch); }

  void Flush(Output& out) override {
    for (const int input : {first_input_, 1 - first_input_}) {
      sides_[input].Flush(input, *join_, out);
    }
  }

  const std::unique_ptr<RegularJoin> join_;
  const int first_input_;
  std::array<HeldSide, 2> sides_;
};

}  // namespace

std::unique_ptr<Operator> MakeMiniBatchJoin(const JoinSpec& spec,
                                            std::optional<Evaluator> condition,
                                            int64_t bundle_size) {
  return std::make_unique<MiniBatchJoin>(spec, std::move(condition), bundle_size);
}

}  // namespace millrace
