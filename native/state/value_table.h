// One value per key and namespace. Flink counterpart: ValueState. table.h says how to use it.
#pragma once

#include <cstdint>
#include <string_view>

#include "state/keyed_table.h"

namespace millrace {

class ValueTable final : public KeyedTable {
 public:
  ValueTable(TableSchema schema, TableContext& context);

  // As Probe, without reading the tier. Requires: each value is then written whole, or removed.
  std::span<KeyEntry*> ProbeToReplace(std::span<const Key> keys,
                                      std::span<const int64_t> namespaces, Arena& arena) {
    return Locate(keys, namespaces, Access::kBlind, arena);
  }

  // The value's fixed part: 8-aligned, and zeros unless the table Has the entry.
  const char* Read(const KeyEntry* entry) const { return Payload(entry); }
  // The same, to be written until the batch ends. The table then Has the entry.
  char* Write(KeyEntry* entry) {
    MarkWritten(entry);
    Stamp(Payload(entry));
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

  std::string_view record_kind() const override { return "value"; }

 private:
  void Complete(std::span<KeyEntry* const> entries, std::span<KeyEntry* const> missed,
                Access access) override;
  void PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const override;
  bool SweepPayload(KeyEntry* entry, Sweep& sweep) override;
  void WriteBackPayload(KeyEntry* entry) override;
  void SavePayload(const KeyEntry* entry, RecordWriter& out) const override;
  void RestorePayload(const Key& key, int64_t name_space, RecordReader& in,
                      const EndBatchCall& end_batch) override;
};

}  // namespace millrace
