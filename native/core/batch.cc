#include "core/batch.h"

#include <new>

namespace millrace {
namespace {

const Column* Keep(const Column& column, Arena& arena) {
  return new (arena.Allocate<Column>(1)) Column(column);
}

// The batch's columns as the fields of one row.
Column AsRow(const Batch& batch) {
  return {.fields = const_cast<Column*>(batch.columns),
          .field_count = batch.column_count,
          .layout = Layout::kFields};
}

}  // namespace

std::span<const Column> Batch::Project(std::span<const int> positions, Arena& arena) const {
  auto* projected = arena.Allocate<Column>(positions.size());
  for (size_t i = 0; i < positions.size(); ++i) new (&projected[i]) Column(columns[positions[i]]);
  return {projected, positions.size()};
}

Batch Batch::Slice(uint32_t first, uint32_t count, Arena& arena) const {
  Batch slice = Of(AsRow(*this).Slice(first, arena).children(), count);
  if (kinds != nullptr) slice.kinds = kinds + first;
  if (timestamps != nullptr) slice.timestamps = Keep(timestamps->Slice(first, arena), arena);
  return slice;
}

Batch Batch::Gather(Selection rows, Arena& arena) const {
  Batch gathered =
      Of(AsRow(*this).Gather(rows, arena).children(), static_cast<uint32_t>(rows.size()));
  gathered.kinds = GatherKinds(*this, rows, arena);
  gathered.timestamps = GatherTimestamps(*this, rows, arena);
  return gathered;
}

const RowKind* GatherKinds(const Batch& batch, Selection rows, Arena& arena) {
  if (batch.kinds == nullptr) return nullptr;
  auto* kinds = arena.Allocate<RowKind>(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) kinds[i] = batch.kinds[rows[i]];
  return kinds;
}

const Column* GatherTimestamps(const Batch& batch, Selection rows, Arena& arena) {
  return batch.timestamps == nullptr ? nullptr : Keep(batch.timestamps->Gather(rows, arena), arena);
}

}  // namespace millrace
