#include "state/list_table.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/errors.h"
#include "state/record_reader.h"
#include "state/snapshot_writer.h"
#include "state/tier_key.h"

namespace millrace {

ListTable::ListTable(TableSchema schema, TableContext& context)
    : KeyedTable(std::move(schema), context) {
  MILLRACE_CHECK(!has_ttl(), "a list has no TTL");
  set_payload_size(sizeof(List));
}

std::string_view ListTable::Insert(KeyEntry* list, uint32_t position, std::string_view row) {
  const KeptBytes kept = Keep(row);
  List& payload = ListOf(list);
  payload.rows.Insert(position - payload.unread, kept, pool());
  payload.clean = std::min(payload.clean, position);
  MarkWritten(list);
  return kept.view();
}

void ListTable::RemoveLast(KeyEntry* list) {
  const uint32_t last = Size(list) - 1;
  Retire(Rows(list)[last]);
  Rows(list).PopBack(pool());
  ListOf(list).clean = std::min(ListOf(list).clean, last);
  last == 0 ? MarkRemoved(list) : MarkWritten(list);
}

void ListTable::Clear(KeyEntry* list) {
  Rows(list).ForEach([&](const KeptBytes& row) { Retire(row); });
  Rows(list).Clear(pool());
  ListOf(list).unread = ListOf(list).clean = 0;
  MarkRemoved(list);
}

void ListTable::Complete(std::span<KeyEntry* const> entries, std::span<KeyEntry* const> missed,
                         Access access) {
  if (access == Access::kRestore) return;
  FetchEntries(missed, [&](KeyEntry* entry, std::string_view size) {
    MILLRACE_CHECK(size.size() == sizeof(uint32_t), "a stored list has no size");
    List& list = ListOf(entry);
    list.unread = list.clean = list.stored = Load<uint32_t>(size.data());
    MarkPresent(entry);
  });
  if (access == Access::kBlind) return;
  for (KeyEntry* entry : entries) {
    if (ListOf(entry).unread != 0) ReadRows(entry);
  }
}

void ListTable::ReadRows(KeyEntry* entry) {
  List& list = ListOf(entry);
  RowSequence later = std::exchange(list.rows, {});
  const auto append = [&](KeptBytes row) { list.rows.Insert(list.rows.size(), row, pool()); };
  std::string& first = TierKeyOf(entry);
  const size_t prefix_size = first.size();
  AppendTierPosition(0, first);
  tier().Scan(std::string_view(first).substr(0, prefix_size), first,
              [&](std::string_view /*key*/, std::string_view row) {
                append(Keep(row));
                return --list.unread != 0;
              });
  MILLRACE_CHECK(list.unread == 0, "a stored list lacks rows");
  later.ForEach(append);
  later.Clear(pool());
}

void ListTable::WriteBackPayload(KeyEntry* entry) {
  List& list = ListOf(entry);
  const uint32_t size = Size(entry);
  std::string& key = TierKeyOf(entry);
  const size_t prefix_size = key.size();
  if (size != list.stored) {
    tier().Change(size == 0 ? TierChange::Kind::kDelete : TierChange::Kind::kPut, key,
                  {reinterpret_cast<const char*>(&size), sizeof(size)});
  }
  for (uint32_t position = list.clean; position < std::max(size, list.stored); ++position) {
    key.resize(prefix_size);
    AppendTierPosition(position, key);
    if (position < size) {
      tier().Change(TierChange::Kind::kPut, key, list.rows[position - list.unread].view());
    } else {
      tier().Change(TierChange::Kind::kDelete, key);
    }
  }
  list.clean = list.stored = size;
}

void ListTable::PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const {
  if (access == Access::kWriteBack) return PrefetchChangedRows(entries);
  const auto last_row = [&](const KeyEntry* entry) -> const KeptBytes* {
    const uint32_t size = entry == nullptr ? 0 : Rows(entry).size();
    return size == 0 ? nullptr : &Rows(entry)[size - 1];
  };
  for (const KeyEntry* entry : entries) __builtin_prefetch(last_row(entry));
  for (const KeyEntry* entry : entries) {
    if (const KeptBytes* row = last_row(entry)) __builtin_prefetch(row->data);
  }
}

void ListTable::PrefetchChangedRows(std::span<KeyEntry* const> entries) {
  static constexpr size_t kMostRows = 16;
  const auto changed_rows = [](const KeyEntry* entry) -> std::span<const KeptBytes> {
    const List& list = ListOf(entry);
    const uint32_t first = std::max(list.clean, list.unread) - list.unread;
    if (first >= list.rows.size()) return {};
    const std::span<const KeptBytes> run = list.rows.RunAt(first);
    return run.first(std::min(run.size(), kMostRows));
  };
  for (const KeyEntry* entry : entries) __builtin_prefetch(changed_rows(entry).data());
  for (const KeyEntry* entry : entries) {
    for (const KeptBytes& row : changed_rows(entry)) PrefetchBlock(row.data, row.size);
  }
}

void ListTable::SavePayload(const KeyEntry* entry, RecordWriter& out) const {
  out.WriteCount(Size(entry));
  Rows(entry).ForEach([&](KeptBytes& row) { row.was_lent = out.Lend(row.view()); });
}

void ListTable::RestorePayload(const Key& key, int64_t name_space, RecordReader& in,
                               const EndBatchCall& /*end_batch*/) {
  KeyEntry* entry = LocateOne(key, name_space, Access::kRestore);
  if (Has(entry)) in.Refuse("repeats a key of table '" + schema().name + "'");
  for (uint32_t count = in.ReadCount(); count > 0; --count) {
    Insert(entry, Size(entry), in.ReadBytes());
  }
}

}  // namespace millrace
