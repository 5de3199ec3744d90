#include "state/keyed_table.h"

#include <array>
#include <atomic>
#include <chrono>
#include <cstring>
#include <string>
#include <utility>

#include "core/errors.h"
#include "state/record_reader.h"
#include "state/snapshot_writer.h"

namespace millrace {
namespace {

// A smaller table is in the cache anyway.
constexpr uint32_t kFewestEntriesToPrefetch = 1024;

uint64_t NewSalt() {
  static std::atomic<uint64_t> tables = 0;
  return MixHash(std::chrono::steady_clock::now().time_since_epoch().count(), ++tables << 40);
}

}  // namespace

KeyedTable::KeyedTable(TableSchema schema, const TableContext& context)
    : Table(std::move(schema), context), salt_(NewSalt()) {}

inline uint32_t KeyedTable::Hash(const Key& key, int64_t name_space) const {
  const uint64_t spread = static_cast<uint64_t>(name_space) * 0xD6E8FEB86659FD93U;
  return static_cast<uint32_t>(MixHash(salt_ + spread, key.hash));
}

inline KeyEntry* KeyedTable::Lookup(const Key& key, int64_t name_space, uint32_t hash) const {
  return index_.Find<KeyEntry>(hash, [&](const KeyEntry* entry) {
    return entry->name_space_ == name_space && SameBytes(entry->key(), key.bytes());
  });
}

KeyEntry* KeyedTable::Insert(const Key& key, int64_t name_space, uint32_t hash) {
  const uint32_t key_group = key_groups().Of(key.bytes());
  char* block = pool().Allocate(sizeof(KeyEntry) + key.size + payload_size_);
  auto* entry = reinterpret_cast<KeyEntry*>(block);
  entry->name_space_ = name_space;
  entry->key_size_ = key.size;
  entry->key_group_ = static_cast<uint16_t>(key_group);
  entry->unsettled_ = false;
  std::memcpy(block + sizeof(KeyEntry), key.data, key.size);
  std::memset(Payload(entry), 0, payload_size_);
  index_.Insert(hash, entry, pool());
  MarkAbsent(entry);
  return entry;
}

template <KeyedTable::Access kAccess>
std::span<KeyEntry*> KeyedTable::Locate(std::span<const Key> keys,
                                        std::span<const int64_t> namespaces, Arena& arena) {
  const size_t size = keys.size();
  MILLRACE_CHECK(namespaces.size() == (schema().has_namespace ? size : 0),
                 "the namespaces do not fit table " + schema().name);
  const auto name_space = [&](size_t i) { return namespaces.empty() ? 0 : namespaces[i]; };
  auto* hashes = arena.Allocate<uint32_t>(size);
  for (size_t i = 0; i < size; ++i) hashes[i] = Hash(keys[i], name_space(i));

  const bool prefetches = index_.size() >= kFewestEntriesToPrefetch;
  if (prefetches) {
    for (size_t i = 0; i < size; ++i) index_.PrefetchSlot(hashes[i]);
    for (size_t i = 0; i < size; ++i) index_.PrefetchEntry(hashes[i]);
  }
  const std::span<KeyEntry*> entries(arena.Allocate<KeyEntry*>(size), size);
  for (size_t i = 0; i < size; ++i) {
    KeyEntry* entry = Lookup(keys[i], name_space(i), hashes[i]);
    if (kAccess == Access::kUpdate && entry == nullptr) {
      entry = Insert(keys[i], name_space(i), hashes[i]);
    }
    entries[i] = entry;
  }
  if (prefetches) PrefetchPayloads(entries, kAccess);
  return entries;
}

std::span<KeyEntry*> KeyedTable::Probe(std::span<const Key> keys,
                                       std::span<const int64_t> namespaces, Arena& arena) {
  return Locate<Access::kUpdate>(keys, namespaces, arena);
}

std::span<KeyEntry*> KeyedTable::Find(std::span<const Key> keys,
                                      std::span<const int64_t> namespaces, Arena& arena) {
  return Locate<Access::kScan>(keys, namespaces, arena);
}

KeyEntry* KeyedTable::ProbeOne(const Key& key, int64_t name_space) {
  const uint32_t hash = Hash(key, name_space);
  KeyEntry* entry = Lookup(key, name_space, hash);
  return entry != nullptr ? entry : Insert(key, name_space, hash);
}

void KeyedTable::EndBatch() {
  for (KeyEntry* entry : unsettled_) {
    entry->unsettled_ = false;
    if (entry->present_) continue;
    index_.Erase(Hash(Key::Of(entry->key()), entry->name_space_), entry, pool());
    pool().Free(entry, sizeof(KeyEntry) + entry->key_size_ + payload_size_);
  }
  unsettled_.clear();
}

void KeyedTable::Save(SnapshotWriter& out) const {
  std::array<KeyEntry*, 64> group{};
  const size_t slot_count = index_.slot_count();
  for (size_t slot = 0; slot < slot_count;) {
    size_t size = 0;
    for (; slot < slot_count && size < group.size(); ++slot) {
      group[size] = static_cast<KeyEntry*>(index_.entry_at(slot));
      size += group[size] != nullptr ? 1 : 0;
    }
    const std::span<KeyEntry* const> entries(group.data(), size);
    for (const KeyEntry* entry : entries) PrefetchBlock(entry, 32 + payload_size_);
    PrefetchPayloads(entries, Access::kSave);
    for (const KeyEntry* entry : entries) {
      RecordWriter& record = out.Records(entry->key_group_);
      record.WriteBytes(entry->key());
      if (schema().has_namespace) record.WriteLong(entry->name_space_);
      SavePayload(entry, record);
    }
  }
}

void KeyedTable::Restore(RecordReader& in) {
  const std::string key = in.ReadKey();
  KeyEntry* entry = ProbeOne(Key::Of(key), schema().has_namespace ? in.ReadLong() : 0);
  if (Has(entry)) in.Refuse("repeats a key of table '" + schema().name + "'");
  RestorePayload(entry, in);
}

}  // namespace millrace
