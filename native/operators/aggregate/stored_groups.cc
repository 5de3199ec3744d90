#include "operators/aggregate/stored_groups.h"

#include <algorithm>

#include "core/pick.h"
#include "core/row_codec.h"

namespace millrace {

Batch KeyedRows(std::span<const Column> key, std::span<const Column> values, size_t size,
                Arena& arena) {
  const std::span columns(arena.Allocate<Column>(key.size() + values.size()),
                          key.size() + values.size());
  std::ranges::copy(values, std::ranges::copy(key, columns.begin()).out);
  return Batch::Of(columns, static_cast<uint32_t>(size));
}

StoredGroups::StoredGroups(const GroupAggregateOptions& options, Accumulators& accumulators)
    : options_(options),
      accumulators_(accumulators),
      key_type_(options.input.Project(options.grouping)),
      result_type_(Type::Row({options.output.children.begin() + std::ssize(options.grouping),
                              options.output.children.end()})) {
  for (size_t i = 0; i < result_type_.children.size(); ++i) {
    const Demand& demand = options.demand.field(options.grouping.size() + i);
    if (!demand.is_nothing()) result_demand_.Add(Demand::OfField(i, demand));
  }
}

void StoredGroups::Declare(StateRegistry& state) {
  state_ = &state;
  table_.Declare(state, "accState", key_type_, false, accumulators_.row_type(), options_.ttl);
  accumulators_.DeclareViews(state, key_type_, false, options_.ttl);
}

void StoredGroups::Load(std::span<const Key> keys) {
  arena_.Reset();
  keys_ = keys;
  entries_ = table_.Probe(keys, {}, arena_);
  stored_ = table_.Read(entries_, arena_);
  accumulators_.Start(Places{keys}, arena_);
  accumulators_.Load(stored_, arena_);
  results_before_ = Results();
}

std::span<std::string_view> StoredGroups::Results() {
  const auto size = static_cast<uint32_t>(keys_.size());
  const std::span columns(arena_.Allocate<Column>(result_type_.children.size()),
                          result_type_.children.size());
  accumulators_.Results(AllRows(size), columns.data(), arena_);
  return EncodeRows(result_type_, columns, size, RowForm::kStored, arena_);
}

void StoredGroups::Commit(Selection kept, Output& out) {
  const std::span<std::string_view> results_after = Results();
  const int64_t* verdicts = accumulators_.ResultChanges();
  table_.Write(Pick(entries_, kept, arena_), accumulators_.Encode(kept, arena_));

  auto* kinds = arena_.Allocate<RowKind>(2 * keys_.size());
  auto* groups = arena_.Allocate<uint32_t>(2 * keys_.size());
  auto* results = arena_.Allocate<const char*>(2 * keys_.size());
  auto* dropped = arena_.Allocate<Key>(keys_.size() - kept.size());
  size_t count = 0;
  size_t dropped_count = 0;
  for (uint32_t group = 0; group < keys_.size(); ++group) {
    const auto add = [&](RowKind kind, std::string_view result) {
      groups[count] = group;
      results[count] = result.data();
      kinds[count++] = kind;
    };
    const std::string_view before = results_before_[group];
    const std::string_view after = results_after[group];
    const size_t position = group - dropped_count;
    if (position == kept.size() || kept[position] != group) {
      if (was_stored(group)) add(RowKind::kDelete, before);
      table_.Remove(entries_[group]);
      dropped[dropped_count++] = keys_[group];
    } else if (!was_stored(group)) {
      add(RowKind::kInsert, after);
    } else if (options_.ttl != 0 ||
               (verdicts != nullptr ? verdicts[group] != 0 : !equaliser_.AreEqual(before, after))) {
      if (options_.emits_update_before) add(RowKind::kUpdateBefore, before);
      add(RowKind::kUpdateAfter, after);
    }
  }
  if (dropped_count != 0) accumulators_.ClearViews({dropped, dropped_count}, {}, arena_);

  for (size_t first = 0; first < count; first += options_.batch_size) {
    const size_t size = std::min<size_t>(options_.batch_size, count - first);
    Emit({kinds + first, size}, {groups + first, size}, {results + first, size}, out);
  }
  state_->EndBatch();
}

void StoredGroups::Emit(std::span<const RowKind> kinds, Selection groups,
                        std::span<const char* const> results, Output& out) {
  output_arena_.Reset();
  Batch changes =
      KeyedRows(DecodeKeys(key_type_, Pick(keys_, groups, output_arena_), output_arena_),
                DecodeRows(result_type_, results, result_demand_, output_arena_), kinds.size(),
                output_arena_);
  changes.kinds = kinds.data();
  out.Emit(changes);
}

}  // namespace millrace
