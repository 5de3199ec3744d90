#include "state/list_table.h"

#include <utility>

#include "state/record_reader.h"
#include "state/snapshot_writer.h"

namespace millrace {

ListTable::ListTable(TableSchema schema, const TableContext& context)
    : KeyedTable(std::move(schema), context) {
  set_payload_size(sizeof(RowSequence));
}

std::string_view ListTable::Insert(KeyEntry* list, uint32_t position, std::string_view row) {
  const KeptBytes kept = Keep(row);
  Rows(list).Insert(position, kept, pool());
  MarkPresent(list);
  return kept.view();
}

void ListTable::RemoveLast(KeyEntry* list) {
  Retire(Rows(list)[Size(list) - 1]);
  Rows(list).PopBack(pool());
  if (Size(list) == 0) MarkAbsent(list);
}

void ListTable::Clear(KeyEntry* list) {
  Rows(list).ForEach([&](const KeptBytes& row) { Retire(row); });
  Rows(list).Clear(pool());
  MarkAbsent(list);
}

void ListTable::PrefetchPayloads(std::span<KeyEntry* const> entries, Access /*access*/) const {
  for (const KeyEntry* entry : entries) {
    if (Has(entry)) __builtin_prefetch(&Rows(entry)[Size(entry) - 1]);
  }
  for (const KeyEntry* entry : entries) {
    if (Has(entry)) __builtin_prefetch(Rows(entry)[Size(entry) - 1].data);
  }
}

void ListTable::SavePayload(const KeyEntry* entry, RecordWriter& out) const {
  out.WriteCount(Size(entry));
  Rows(entry).ForEach([&](KeptBytes& row) { row.was_lent = out.Lend(row.view()); });
}

void ListTable::RestorePayload(KeyEntry* entry, RecordReader& in) {
  for (uint32_t count = in.ReadCount(); count > 0; --count) {
    Insert(entry, Size(entry), in.ReadBytes());
  }
}

}  // namespace millrace
