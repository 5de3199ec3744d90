#include "operators/over/over_operator.h"

#include <utility>

#include "core/row_codec.h"

namespace millrace {

OverOperator::OverOperator(OverSpec spec, OverAggregates aggregates)
    : spec_(std::move(spec)),
      key_type_(spec_.input.Project(spec_.partition)),
      frames_(spec_, std::move(aggregates)) {}

void OverOperator::DeclareState(StateRegistry& state) {
  state_ = &state;
  DeclareTables(state);
}

void OverOperator::Open(Output& out) {
  frames_.Open(out.host());
  if (spec_.rowtime_field) out.host().Count(kLateRowCounter, 0);
}

void OverOperator::Process(int /*input*/, const Batch& batch, Output& out) {
  arena_.Reset();
  Add({batch, EncodeKeys(key_type_, batch.Project(spec_.partition, arena_), batch.size, arena_),
       EncodeRows(spec_.input, batch.fields(), batch.size, RowForm::kStored, arena_)},
      out);
  frames_.Flush(out);
  state_->EndBatch();
}

void OverOperator::DeclareRowsAndFrames(StateRegistry& state) {
  rows_.Declare(state, {"inputState", key_type_, spec_.input});
  frames_.Declare(state, key_type_, 0);
}

void OverOperator::EmitPeers(const Key& key, KeyEntry* rows, int64_t time,
                             std::optional<int64_t> timestamp, Output& out) {
  bool is_alone = true;
  rows_.ForEachAt(rows, time, [&](Member* row, bool is_newest) {
    is_alone = is_alone && is_newest;
    if (is_alone) {
      frames_.Emit(key, rows_.Read(row), true, timestamp, out);
    } else {
      frames_.Enter(key, rows_.Read(row), out);
    }
  });
  if (is_alone) return;
  rows_.ForEachAt(rows, time, [&](Member* row, bool /*is_newest*/) {
    frames_.Emit(key, rows_.Read(row), false, timestamp, out);
  });
}

void OverOperator::Retire(const Key& key, KeyEntry* rows, Member* row, Output& out) {
  frames_.Leave(key, rows_.Read(row), out);
  rows_.Remove(rows, row);
}

}  // namespace millrace
