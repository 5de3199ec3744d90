// A sequence of rows per key and namespace, in the order that the operator gives them.
// Flink counterparts: ListState, and the sorted buffers of Top-N. table.h says how to use it.
#pragma once

#include <cstdint>
#include <string_view>

#include "state/keyed_table.h"
#include "state/row_sequence.h"

namespace millrace {

class ListTable final : public KeyedTable {
 public:
  ListTable(TableSchema schema, const TableContext& context);

  uint32_t Size(const KeyEntry* list) const { return Rows(list).size(); }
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

 private:
  static RowSequence& Rows(const KeyEntry* list) {
    return *reinterpret_cast<RowSequence*>(Payload(list));
  }

  std::string_view record_kind() const override { return "list"; }
  void PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const override;
  void SavePayload(const KeyEntry* entry, RecordWriter& out) const override;
  void RestorePayload(KeyEntry* entry, RecordReader& in) override;
};

}  // namespace millrace
