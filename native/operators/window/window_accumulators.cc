#include "operators/window/window_accumulators.h"

#include <algorithm>

#include "core/pick.h"
#include "operators/numbering.h"

namespace millrace {

void WindowAccumulators::Declare(StateRegistry& state, const Type& key) {
  table_.Declare(state, "window-aggs", key, true, accumulators_.row_type());
  accumulators_.DeclareViews(state, key, true);
}

void WindowAccumulators::Add(const Batch& batch, Selection rows, Places places, Arena& arena) {
  if (rows.empty()) return;
  const Batch added =
      std::ranges::equal(rows, AllRows(batch.size)) ? batch : batch.Gather(rows, arena);
  if (!retracts_) RejectRetractions(added);
  const std::span<KeyEntry*> row_entries = table_.Probe(places.keys, places.namespaces, arena);
  const Numbering numbering = Numbering::Of(row_entries, arena);
  const std::span<KeyEntry*> entries = Pick(row_entries, numbering.first_rows, arena);
  Load(entries, Pick(places, numbering.first_rows, arena), arena);
  accumulators_.Update({added.columns, numbering.numbers, SignsOf(added, arena)}, arena);
  Store(entries, arena);
}

void WindowAccumulators::Move(Places from, Places to, Arena& arena) {
  const std::span<KeyEntry*> entries = table_.Probe(to.keys, to.namespaces, arena);
  Load(entries, to, arena);
  MergeIn(from, arena);
  Store(entries, arena);
  Clear(from, arena);
}

void WindowAccumulators::Clear(Places places, Arena& arena) {
  for (KeyEntry* entry : table_.Find(places.keys, places.namespaces, arena)) table_.Remove(entry);
  if (accumulators_.has_views()) accumulators_.ClearViews(places.keys, places.namespaces, arena);
}

void WindowAccumulators::Load(Places places, Arena& arena) {
  Load(table_.Find(places.keys, places.namespaces, arena), places, arena);
}

void WindowAccumulators::StartEmpty(uint32_t count, Arena& arena) {
  group_count_ = count;
  accumulators_.Start(count, arena);
}

void WindowAccumulators::MergeIn(Places places, Arena& scratch) {
  const std::span<KeyEntry*> entries = table_.Find(places.keys, places.namespaces, scratch);
  accumulators_.MergeStored(table_.Read(entries, scratch), places, scratch);
}

std::span<Column> WindowAccumulators::Results(Arena& arena) {
  const size_t count = accumulators_.result_count();
  const std::span results(arena.Allocate<Column>(count), count);
  accumulators_.Results(AllRows(group_count_), results.data(), arena);
  return results;
}

void WindowAccumulators::Load(std::span<KeyEntry* const> entries, Places places, Arena& arena) {
  group_count_ = static_cast<uint32_t>(entries.size());
  accumulators_.Start(places, arena);
  accumulators_.Load(table_.Read(entries, arena), arena);
}

void WindowAccumulators::Store(std::span<KeyEntry* const> entries, Arena& arena) {
  table_.Write(entries, accumulators_.Encode(AllRows(group_count_), arena));
}

}  // namespace millrace
