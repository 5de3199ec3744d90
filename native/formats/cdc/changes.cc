#include "formats/cdc/changes.h"

#include <span>
#include <utility>

namespace millrace::cdc {
namespace {

bool KeepOnly(Images kept, uint32_t first, RowKind kind, DecodedRows& rows) {
  for (uint32_t i = 0; i < kept.count; ++i) {
    if (kept.first != first) rows.root().Copy(kept.first + i, first + i);
    rows.SetKind(first + i, kind);
  }
  rows.Truncate(first + kept.count);
  return kept.count > 0;
}

// Gives each row from `first` on the values of its source. Requires: `sources` is a permutation.
bool Permute(uint32_t first, std::span<uint32_t> sources, DecodedRows& rows) {
  const std::optional<uint32_t> spare = rows.Add();
  if (!spare) return false;
  ColumnBuilder& root = rows.root();
  for (uint32_t start = first; start < *spare; ++start) {
    if (sources[start - first] == start) continue;
    root.Copy(start, *spare);
    for (uint32_t row = start, source = 0;; row = source) {
      source = std::exchange(sources[row - first], row);
      root.Copy(source == start ? *spare : source, row);
      if (source == start) break;
    }
  }
  rows.Truncate(*spare);
  return true;
}

}  // namespace

bool MakeChanges(Operation operation, Images before, Images after, DecodedRows& rows) {
  const uint32_t count = before.count + after.count;
  const uint32_t first = rows.size() - count;
  if (operation == Operation::kInsert) return KeepOnly(after, first, RowKind::kInsert, rows);
  if (operation == Operation::kDelete) return KeepOnly(before, first, RowKind::kDelete, rows);
  if (count == 0 || before.count != after.count) return false;
  for (uint32_t i = 0; i < count; ++i) {
    rows.SetKind(first + i, i % 2 == 0 ? RowKind::kUpdateBefore : RowKind::kUpdateAfter);
  }
  if (count == 2 && before.first == first) return true;
  const std::span sources(rows.arena().Allocate<uint32_t>(count), count);
  for (uint32_t i = 0; i < count; ++i) sources[i] = (i % 2 == 0 ? before : after).first + i / 2;
  return Permute(first, sources, rows);
}

}  // namespace millrace::cdc
