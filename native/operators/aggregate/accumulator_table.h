// Flink's accumulator row per key and namespace. Most such rows have one size whatever their
// values, and lie in the table's entry, where they are overwritten in place. Others are blobs.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "operators/aggregate/opaque_states.h"
#include "state/state_registry.h"

namespace millrace {

class AccumulatorTable {
 public:
  // RAW fields of `row` are the placeholders of views, unless they have a length.
  void Declare(StateRegistry& state, std::string name, const Type& key, bool has_namespace,
               const Type& row, int64_t ttl = 0);
  // Or: each row is a blob, after its big-endian size, as Flink's serializer writes it.
  void DeclareSerialized(StateRegistry& state, const OpaqueStateSpec& spec, const Type& key,
                         int64_t ttl);

  // As in KeyedTable.
  std::span<KeyEntry*> Probe(std::span<const Key> keys, std::span<const int64_t> namespaces,
                             Arena& arena) {
    return table_->Probe(keys, namespaces, arena);
  }
  std::span<KeyEntry*> Find(std::span<const Key> keys, std::span<const int64_t> namespaces,
                            Arena& arena) {
    return table_->Find(keys, namespaces, arena);
  }

  // Each entry's row, or nullptr. A row is valid until its entry is written or removed, and the
  // strings in it until the batch ends.
  std::span<const char*> Read(std::span<KeyEntry* const> entries, Arena& arena) const;
  void Write(std::span<KeyEntry* const> entries, std::span<const std::string_view> rows);
  // Accepts an entry that holds nothing.
  void Remove(KeyEntry* entry) {
    if (table_->Has(entry)) table_->Remove(entry);
  }

 private:
  ValueTable* table_ = nullptr;
  uint32_t fixed_size_ = 0;  // Or 0: rows are blobs.
  size_t prefix_size_ = 0;   // Of a blob, before its row.
  std::string blob_;
};

}  // namespace millrace
