#include "state/list_table.h"

#include <algorithm>
#include <utility>

#include "state/record_reader.h"
#include "state/snapshot_writer.h"

namespace millrace {

ListTable::ListTable(TableSchema schema, const TableContext& context)
    : KeyedTable(std::move(schema), context) {
  set_payload_size(sizeof(PoolVector<KeptBytes>));
}

std::string_view ListTable::Insert(KeyEntry* list, uint32_t position, std::string_view row) {
  const KeptBytes kept = Keep(row);
  Rows(list).PushBack(kept, pool());
  const auto later = Rows(list).items().subspan(position);
  std::copy_backward(later.begin(), later.end() - 1, later.end());
  later.front() = kept;
  MarkPresent(list);
  return kept.view();
}

void ListTable::RemoveLast(KeyEntry* list) {
  Retire(Rows(list).items().back());
  Rows(list).PopBack(pool());
  if (Size(list) == 0) MarkAbsent(list);
}

void ListTable::PrefetchPayloads(std::span<KeyEntry* const> entries, Access /*access*/) const {
  for (const KeyEntry* entry : entries) {
    if (Has(entry)) __builtin_prefetch(&Rows(entry).items().back());
  }
  for (const KeyEntry* entry : entries) {
    if (Has(entry)) __builtin_prefetch(Rows(entry).items().back().data);
  }
}

void ListTable::SavePayload(const KeyEntry* entry, RecordWriter& out) const {
  out.WriteCount(Size(entry));
  for (KeptBytes& row : Rows(entry).items()) row.was_lent = out.Lend(row.view());
}

void ListTable::RestorePayload(KeyEntry* entry, RecordReader& in) {
  for (uint32_t count = in.ReadCount(); count > 0; --count) {
    Insert(entry, Size(entry), in.ReadBytes());
  }
}

}  // namespace millrace
