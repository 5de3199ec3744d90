#include "operators/window/result_updates.h"

#include <algorithm>

#include "core/row_codec.h"

namespace millrace {

ResultUpdates::ResultUpdates(StateRegistry& state, const Type& key, const Type& output)
    : key_size_(key.children.size()),
      value_type_(
          Type::Row({output.children.begin() + std::ssize(key.children), output.children.end()})),
      equaliser_(value_type_),
      table_(state.AddValueTable({.name = "previous-aggs",
                                  .key = key,
                                  .has_namespace = true,
                                  .value = value_type_,
                                  .shape = {.blob_count = 1},
                                  .encoding = "row",
                                  .mirror = {.value = Serializer::Row(value_type_)}})) {}

void ResultUpdates::Emit(Places windows, const Batch& rows, Selection not_empty,
                         uint32_t batch_size, Arena& arena, Output& out) {
  const auto values =
      EncodeRows(value_type_, rows.fields().subspan(key_size_), rows.size, RowForm::kStored, arena);
  const std::span<KeyEntry*> entries = table_.Probe(windows.keys, windows.namespaces, arena);
  auto* kinds = arena.Allocate<RowKind>(size_t{2} * rows.size);
  auto* sources = arena.Allocate<uint32_t>(size_t{2} * rows.size);
  auto* emitted = arena.Allocate<const char*>(size_t{2} * rows.size);
  size_t count = 0;
  for (uint32_t row = 0; row < rows.size; ++row) {
    const auto add = [&](RowKind kind, std::string_view value) {
      sources[count] = row;
      emitted[count] = value.data();
      kinds[count++] = kind;
    };
    KeyEntry* entry = entries[row];
    const bool was_emitted = table_.Has(entry);
    if (not_empty.empty() || not_empty.front() != row) {
      if (!was_emitted) continue;
      add(RowKind::kDelete, table_.ReadBlob(entry));
      table_.Remove(entry);
      continue;
    }
    not_empty = not_empty.subspan(1);
    if (was_emitted) {
      if (equaliser_.AreEqual(table_.ReadBlob(entry), values[row])) continue;
      add(RowKind::kUpdateBefore, table_.ReadBlob(entry));
    }
    add(was_emitted ? RowKind::kUpdateAfter : RowKind::kInsert, values[row]);
    table_.WriteBlob(entry, 0, values[row]);
  }

  for (size_t first = 0; first < count; first += batch_size) {
    const size_t size = std::min<size_t>(batch_size, count - first);
    const std::span columns(arena.Allocate<Column>(rows.column_count), rows.column_count);
    for (size_t i = 0; i < key_size_; ++i) {
      columns[i] = rows.columns[i].Gather({sources + first, size}, arena);
    }
    std::ranges::copy(DecodeRows(value_type_, {emitted + first, size}, Demand::Everything(), arena),
                      columns.subspan(key_size_).begin());
    Batch changes = Batch::Of(columns, static_cast<uint32_t>(size));
    changes.kinds = kinds + first;
    out.Emit(changes);
  }
}

void ResultUpdates::Clear(Places windows, Arena& arena) {
  for (KeyEntry* entry : table_.Find(windows.keys, windows.namespaces, arena)) {
    if (table_.Has(entry)) table_.Remove(entry);
  }
}

}  // namespace millrace
