// The part of a table that finds what it holds for a key and a namespace.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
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

 private:
  friend class KeyedTable;

  // The key's bytes follow, and then the table's payload. A namespace, if any, comes before.
  uint32_t key_size_;
  uint16_t key_group_ : 15;
  uint16_t epoch_ : 1;  // Differs from the table's while a capture has yet to save the entry.
  bool present_;
  bool unsettled_ : 1;
  bool is_clean_ : 1;  // Never without a tier.
  bool is_stored_ : 1;
};

class KeyedTable : public Table {
 public:
  // A handle for each key, whether or not anything is stored for it. `namespaces` has one per key,
  // or is empty if the table has none. Throws for a key of another subtask.
  std::span<KeyEntry*> Probe(std::span<const Key> keys, std::span<const int64_t> namespaces,
                             Arena& arena) {
    return Locate(keys, namespaces, Access::kUpdate, arena);
  }
  // The same, but cheaper for keys that hold nothing, and may give nullptr for those.
  std::span<KeyEntry*> Find(std::span<const Key> keys, std::span<const int64_t> namespaces,
                            Arena& arena) {
    return Locate(keys, namespaces, Access::kScan, arena);
  }
  // One key alone, where the next key depends on the last. Pays for its cache misses in full.
  KeyEntry* ProbeOne(const Key& key, int64_t name_space = 0) {
    return LocateOne(key, name_space, Access::kUpdate);
  }

  // Whether anything is stored. Accepts nullptr.
  bool Has(const KeyEntry* entry) const { return entry != nullptr && entry->present_; }
  // Whether the tier holds nothing that memory lacks.
  bool is_whole() const { return is_whole_; }

 protected:
  // kBlind writes without reading; kRestore does so too, and finds nothing in the tier.
  enum class Access : uint8_t { kUpdate, kScan, kBlind, kRestore, kSave, kWriteBack };

  // How far a round of freeing expired entries has come.
  struct Sweep {
    size_t slot = 0;
    size_t member = 0;     // Of that slot's entry.
    size_t allowance = 0;  // How many more values it may look at for now.
    int64_t oldest = 0;    // Nothing that it leaves behind was written earlier.
  };

  KeyedTable(TableSchema schema, TableContext& context);

  std::span<KeyEntry*> Locate(std::span<const Key> keys, std::span<const int64_t> namespaces,
                              Access access, Arena& arena);
  KeyEntry* LocateOne(const Key& key, int64_t name_space, Access access);

  // Requires: called by the constructor. A payload starts as zeros.
  void set_payload_size(size_t size) { payload_size_ = size; }
  static char* Payload(const KeyEntry* entry) {
    return const_cast<char*>(entry->key().data()) + entry->key_size_;
  }

  // The first two change what the table holds; the others only note what the tier holds.
  void MarkWritten(KeyEntry* entry) {
    MarkPresent(entry);
    MarkChanged(entry);
  }
  // Requires: the payload owns no memory.
  void MarkRemoved(KeyEntry* entry) {
    MarkAbsent(entry);
    MarkChanged(entry);
  }
  static void MarkPresent(KeyEntry* entry) { entry->present_ = true; }
  void MarkAbsent(KeyEntry* entry) {
    entry->present_ = false;
    if (!entry->unsettled_) unsettled_.push_back(entry);
    entry->unsettled_ = true;
  }
  static bool IsStored(const KeyEntry* entry) { return entry->is_stored_; }
  static void SetStored(KeyEntry* entry, bool is_stored) { entry->is_stored_ = is_stored; }

  // Notes the time of a write, if the table has a TTL.
  void Stamp(char* value) {
    if (!has_ttl()) return;
    SetStamp(value, context().now);
    sweep_.allowance += 2;
  }
  // Whether the sweep is to remove the value.
  bool SweepValue(const char* value, Sweep& sweep) const;

  // The entry's key in the tier, to which a member may be appended. Valid until the next call.
  std::string& TierKeyOf(const KeyEntry* entry);
  // Reads the tier's records with those keys.
  void FetchEntries(std::span<KeyEntry* const> entries,
                    const std::function<void(KeyEntry*, std::string_view value)>& found);

  void EndBatch() override;

 private:
  // Makes `entries` ready for use, if the table is not whole or has a TTL. Some of them may be
  // nullptr. `missed` are those of them about which only the tier knows.
  virtual void Complete(std::span<KeyEntry* const> entries, std::span<KeyEntry* const> missed,
                        Access access) = 0;
  // Starts to fetch what the payloads point to. Some of `entries` may be nullptr.
  virtual void PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const = 0;
  // Removes what has expired. Returns false if the allowance ended first.
  virtual bool SweepPayload(KeyEntry* /*entry*/, Sweep& /*sweep*/) { return true; }
  virtual void WriteBackPayload(KeyEntry* entry) = 0;
  virtual void SavePayload(const KeyEntry* entry, RecordWriter& out) const = 0;
  virtual void RestorePayload(const Key& key, int64_t name_space, RecordReader& in,
                              const EndBatchCall& end_batch) = 0;

  void CatchUpOnExpiry() final;
  bool empty() const final { return index_.size() == 0; }
  void BeginSave(SnapshotWriter& out) final;
  bool ContinueSave() final;
  void Restore(RecordReader& in, const EndBatchCall& end_batch) final;
  void BeginCaching(bool tier_has_records) final;
  void WriteBack(uint32_t key_group) final;
  void Forget() final;

  void MarkChanged(KeyEntry* entry) {
    if (entry->is_clean_) [[unlikely]] {
      ListChanged(entry);
    }
  }
  void ListChanged(KeyEntry* entry);
  void ContinueSweep();
  // Holds nothing unless a capture is under way.
  std::unique_lock<std::mutex> LockCapture() const {
    return context().capture ? context().capture->Lock() : std::unique_lock<std::mutex>();
  }
  // Those of `entries` that the capture has yet to save. Some may be nullptr.
  void Save(std::span<KeyEntry* const> entries);

  size_t namespace_size() const { return schema().has_namespace ? sizeof(int64_t) : 0; }
  int64_t NamespaceOf(const KeyEntry* entry) const {
    const char* start = reinterpret_cast<const char*>(entry);
    return schema().has_namespace ? Load<int64_t>(start - sizeof(int64_t)) : 0;
  }
  size_t BlockSize(size_t key_size) const {
    return namespace_size() + sizeof(KeyEntry) + key_size + payload_size_;
  }

  uint32_t Hash(const Key& key, int64_t name_space) const;
  KeyEntry* Lookup(const Key& key, int64_t name_space, uint32_t hash) const;
  KeyEntry* Insert(const Key& key, int64_t name_space, uint32_t hash);
  void Erase(KeyEntry* entry);
  // The entries from position `first_new` of `unsettled_` on were made for this lookup.
  void FinishLookup(std::span<KeyEntry* const> entries, size_t first_new, Access access);

  HashIndex index_;
  // Differs between tables: filling one in another's slot order would take quadratic time.
  const uint64_t salt_;
  size_t payload_size_ = 0;
  // Entries that may hold nothing when the batch ends, and are then dropped.
  std::vector<KeyEntry*> unsettled_;

  bool epoch_ = false;
  bool is_saving_ = false;
  SnapshotWriter* writer_ = nullptr;
  size_t unsaved_ = 0;
  size_t next_saved_slot_ = 0;

  bool is_whole_ = true;
  std::vector<std::vector<KeyEntry*>> changed_;  // For each key group, if there is a tier.
  std::vector<KeyEntry*> missed_;
  std::string tier_key_;

  Sweep sweep_;
  // What the last whole round found, and when it ended.
  int64_t oldest_stamp_ = std::numeric_limits<int64_t>::min();
  int64_t last_sweep_time_ = std::numeric_limits<int64_t>::min();
};

}  // namespace millrace
