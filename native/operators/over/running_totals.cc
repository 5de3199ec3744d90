#include "operators/over/running_totals.h"

#include <algorithm>
#include <utility>

#include "core/row_codec.h"

namespace millrace {

RunningTotals::RunningTotals(const OverSpec& spec, OverAggregates aggregates,
                             std::vector<int> field_results)
    : spec_(spec),
      aggregates_(std::move(aggregates)),
      field_results_(std::move(field_results)),
      argument_demand_(aggregates_.accumulators.InputDemand()),
      timestamps_(spec.batch_size) {}

void RunningTotals::Begin(const Key& key, const char* accumulator, std::optional<int64_t> timestamp,
                          Output& out) {
  out_ = &out;
  key_ = key;
  timestamp_ = timestamp;
  start_ = accumulator;
  group_.reset();
}

void RunningTotals::Emit(RowKind kind, std::string_view row, bool enters) {
  Advance(row.data(), enters ? 1 : 0);
  EmitLastStep(kind);
}

void RunningTotals::EmitWith(RowKind kind, std::string_view row, const char* accumulator) {
  MakeRoom();
  AddStep(AddGroup(accumulator), row.data(), 0);
  EmitLastStep(kind);
}

// Only results can be traced from step to step. Any other accumulator takes a round of its own.
void RunningTotals::Store(MapTable& table, KeyEntry* map, Member* member) {
  if (groups_.empty() || groups_.back() != group_) Advance(nullptr, 0);
  if (field_results_.empty()) {
    Settle();
    table.WriteBlob(map, member, 0, carried_);
  } else {
    storing_steps_.push_back(static_cast<uint32_t>(groups_.size() - 1));
    targets_.push_back({&table, map, member});
  }
}

void RunningTotals::Advance(const char* row, int8_t sign) {
  MakeRoom();
  if (!group_) group_ = AddGroup(start_);
  AddStep(*group_, row, sign);
}

uint32_t RunningTotals::AddGroup(const char* accumulator) {
  starts_.push_back(accumulator);
  keys_.push_back(key_);
  return static_cast<uint32_t>(starts_.size() - 1);
}

void RunningTotals::AddStep(uint32_t group, const char* row, int8_t sign) {
  groups_.push_back(group);
  rows_.push_back(row);
  signs_.push_back(sign);
  ++work_;
}

void RunningTotals::EmitLastStep(RowKind kind) {
  timestamps_.Set(static_cast<uint32_t>(kinds_.size()), timestamp_);
  kinds_.push_back(kind);
  emitting_steps_.push_back(static_cast<uint32_t>(groups_.size() - 1));
}

void RunningTotals::MakeRoom() {
  const size_t most_results = aggregates_.accumulators.most_traced_rows();
  if (groups_.size() < spec_.batch_size && kinds_.size() < most_results) return;
  Settle();
  out_->host().CheckCancelled();
}

void RunningTotals::Flush() {
  group_.reset();
  Settle();
}

void RunningTotals::ClearViews() {
  Flush();
  aggregates_.accumulators.ClearViews({&key_, 1}, {}, arena_);
}

void RunningTotals::Settle() {
  ++round_;
  if (groups_.empty()) return;
  arena_.Reset();
  Host& host = out_->host();
  Accumulators& accumulators = aggregates_.accumulators;
  accumulators.Start(Places{keys_}, arena_);
  accumulators.Load(starts_, arena_);
  auto* wanted = arena_.Allocate<uint32_t>(emitting_steps_.size() + storing_steps_.size());
  uint32_t* wanted_end = std::ranges::set_union(emitting_steps_, storing_steps_, wanted).out;
  const std::span<Column> results = accumulators.UpdateAndTrace(
      {.columns = aggregates_.Arguments(spec_.input, rows_, argument_demand_, host, arena_),
       .groups = groups_,
       .signs = signs_.data(),
       .host = &host},
      {.wanted = Selection(wanted, wanted_end)}, arena_);
  if (!targets_.empty()) StoreResults(results);
  if (!kinds_.empty()) {
    Batch batch = RowsWithResults(spec_, rows_, results, emitting_steps_, arena_);
    batch.kinds = kinds_.data();
    batch.timestamps = timestamps_.Take(batch.size);
    out_->Emit(batch);
  }
  if (group_) {
    carried_ = accumulators.Encode({&*group_, 1}, arena_)[0];
    start_ = carried_.data();
    group_.reset();
  }
  const auto clear = [](auto&... lists) { (lists.clear(), ...); };
  clear(starts_, keys_, groups_, rows_, signs_, emitting_steps_, kinds_, storing_steps_, targets_);
}

void RunningTotals::StoreResults(std::span<const Column> results) {
  const std::span fields(arena_.Allocate<Column>(field_results_.size()), field_results_.size());
  for (size_t field = 0; field < fields.size(); ++field) {
    fields[field] = results[field_results_[field]].Gather(storing_steps_, arena_);
  }
  const auto rows = EncodeRows(row_type(), fields, static_cast<uint32_t>(targets_.size()),
                               RowForm::kStored, arena_);
  for (size_t i = 0; i < rows.size(); ++i) {
    targets_[i].table->WriteBlob(targets_[i].map, targets_[i].member, 0, rows[i]);
  }
}

}  // namespace millrace
