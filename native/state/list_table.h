// A sequence of rows per key and namespace, in the order that the operator gives them. To be read,
// a list must fit in memory, as in Flink.
// Flink counterparts: ListState, and the sorted buffers of Top-N. table.h says how to use it.
#pragma once

#include <cstdint>
#include <string_view>

#include "state/keyed_table.h"
#include "state/row_sequence.h"

namespace millrace {

class ListTable final : public KeyedTable {
 public:
  ListTable(TableSchema schema, TableContext& context);

  // As Probe, without reading rows from the tier. The handles serve Size, and Insert at the end.
  std::span<KeyEntry*> ProbeToAppend(std::span<const Key> keys, std::span<const int64_t> namespaces,
                                     Arena& arena) {
    return Locate(keys, namespaces, Access::kBlind, arena);
  }

  uint32_t Size(const KeyEntry* list) const { return ListOf(list).unread + Rows(list).size(); }
  // 8-aligned. Requires: position < Size.
  std::string_view At(const KeyEntry* list, uint32_t position) const {
    return Rows(list)[position].view();
  }
  template <typename Visit>
  void ForEach(const KeyEntry* list, Visit visit) const {
    Rows(list).ForEach([&](const KeptBytes& row) { visit(row.view()); });
  }

  // Stores a copy of `row` and returns it. Later rows move up. Requires: position <= Size.
  std::string_view Insert(KeyEntry* list, uint32_t position, std::string_view row);
  // Requires: the list is not empty.
  void RemoveLast(KeyEntry* list);
  void Clear(KeyEntry* list);

  std::string_view record_kind() const override { return "list"; }

 private:
  // Each number counts rows from the start.
  struct List {
    RowSequence rows;
    uint32_t unread;  // Are only in the tier, and come before `rows`.
    uint32_t clean;
    uint32_t stored;
  };

  static List& ListOf(const KeyEntry* list) { return *reinterpret_cast<List*>(Payload(list)); }
  static RowSequence& Rows(const KeyEntry* list) { return ListOf(list).rows; }

  void ReadRows(KeyEntry* entry);

  void Complete(std::span<KeyEntry* const> entries, std::span<KeyEntry* const> missed,
                Access access) override;
  void PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const override;
  static void PrefetchChangedRows(std::span<KeyEntry* const> entries);
  void WriteBackPayload(KeyEntry* entry) override;
  void SavePayload(const KeyEntry* entry, RecordWriter& out) const override;
  void RestorePayload(const Key& key, int64_t name_space, RecordReader& in,
                      const EndBatchCall& end_batch) override;
};

}  // namespace millrace
