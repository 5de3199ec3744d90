// One value per key and namespace. Flink counterpart: ValueState. table.h says how to use it.
#pragma once

#include <cstdint>
#include <string_view>

#include "state/keyed_table.h"

namespace millrace {

class ValueTable final : public KeyedTable {
 public:
  ValueTable(TableSchema schema, const TableContext& context);

  // The value's fixed part: 8-aligned, and zeros unless the table Has the entry.
  const char* Read(const KeyEntry* entry) const { return Payload(entry); }
  // The same, to be written until the batch ends. The table then Has the entry.
  char* Write(KeyEntry* entry) {
    MarkPresent(entry);
    return Payload(entry);
  }

  // 8-aligned, and empty unless written.
  std::string_view ReadBlob(const KeyEntry* entry, uint32_t blob = 0) const {
    return BlobOf(Payload(entry), blob);
  }
  // Stores a copy of `bytes` and returns it. The table then Has the entry.
  std::string_view WriteBlob(KeyEntry* entry, uint32_t blob, std::string_view bytes) {
    return ReplaceBlob(Write(entry), blob, bytes);
  }

  // Back to zeros and empty blobs. The handle may be written again.
  void Remove(KeyEntry* entry);

 private:
  std::string_view record_kind() const override { return "value"; }
  void PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const override;
  void SavePayload(const KeyEntry* entry, RecordWriter& out) const override;
  void RestorePayload(KeyEntry* entry, RecordReader& in) override;
};

}  // namespace millrace
