// The part of a table that finds what it holds for a key and a namespace.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "state/hash_index.h"
#include "state/table.h"

namespace millrace {

// A handle on one key and namespace of one table. Equal ones in a batch get the same handle.
class KeyEntry {
 public:
  std::string_view key() const { return {reinterpret_cast<const char*>(this + 1), key_size_}; }
  int64_t name_space() const { return name_space_; }

 private:
  friend class KeyedTable;

  // The key's bytes follow, and then the table's payload.
  int64_t name_space_;
  uint32_t key_size_;
  uint16_t key_group_;
  bool present_;
  bool unsettled_;
};

class KeyedTable : public Table {
 public:
  // A handle for each key, whether or not anything is stored for it. `namespaces` has one per key,
  // or is empty if the table has none. Throws for a key of another subtask.
  std::span<KeyEntry*> Probe(std::span<const Key> keys, std::span<const int64_t> namespaces,
                             Arena& arena);
  // The same, but cheaper for keys that hold nothing, and may give nullptr for those.
  std::span<KeyEntry*> Find(std::span<const Key> keys, std::span<const int64_t> namespaces,
                            Arena& arena);
  // One key alone, where the next key depends on the last. Pays for its cache misses in full.
  KeyEntry* ProbeOne(const Key& key, int64_t name_space = 0);

  // Whether anything is stored. Accepts nullptr.
  bool Has(const KeyEntry* entry) const { return entry != nullptr && entry->present_; }

 protected:
  enum class Access : uint8_t { kUpdate, kScan, kSave };

  KeyedTable(TableSchema schema, const TableContext& context);

  // Requires: called by the constructor. A payload starts as zeros.
  void set_payload_size(size_t size) { payload_size_ = size; }
  static char* Payload(const KeyEntry* entry) {
    return const_cast<char*>(entry->key().data()) + entry->key_size_;
  }
  static void MarkPresent(KeyEntry* entry) { entry->present_ = true; }
  // Requires: the payload owns no memory.
  void MarkAbsent(KeyEntry* entry) {
    entry->present_ = false;
    if (!entry->unsettled_) unsettled_.push_back(entry);
    entry->unsettled_ = true;
  }

 private:
  // Starts to fetch what the payloads point to. Some of `entries` may be nullptr.
  virtual void PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const = 0;
  virtual void SavePayload(const KeyEntry* entry, RecordWriter& out) const = 0;
  virtual void RestorePayload(KeyEntry* entry, RecordReader& in) = 0;

  void EndBatch() final;
  void Save(SnapshotWriter& out) const final;
  void Restore(RecordReader& in) final;

  uint32_t Hash(const Key& key, int64_t name_space) const;
  template <Access kAccess>
  std::span<KeyEntry*> Locate(std::span<const Key> keys, std::span<const int64_t> namespaces,
                              Arena& arena);
  KeyEntry* Lookup(const Key& key, int64_t name_space, uint32_t hash) const;
  KeyEntry* Insert(const Key& key, int64_t name_space, uint32_t hash);

  HashIndex index_;
  // Differs between tables: filling one in another's slot order would take quadratic time.
  const uint64_t salt_;
  size_t payload_size_ = 0;
  // Entries that may hold nothing when the batch ends, and are then dropped.
  std::vector<KeyEntry*> unsettled_;
};

}  // namespace millrace
