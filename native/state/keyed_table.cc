#include "state/keyed_table.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <new>
#include <string>
#include <utility>

#include "core/errors.h"
#include "state/record_reader.h"
#include "state/snapshot_writer.h"
#include "state/tier_key.h"

namespace millrace {
namespace {

// A smaller table is in the cache anyway.
constexpr uint32_t kFewestEntriesToPrefetch = 1024;
// How many values the sweep looks at after a batch that wrote none.
constexpr size_t kLeastSweep = 64;
constexpr size_t kEntriesPerSaveStep = 64;

uint64_t NewSalt() {
  static std::atomic<uint64_t> tables = 0;
  return MixHash(std::chrono::steady_clock::now().time_since_epoch().count(), ++tables << 40);
}

}  // namespace

KeyedTable::KeyedTable(TableSchema schema, TableContext& context)
    : Table(std::move(schema), context), salt_(NewSalt()) {}

inline uint32_t KeyedTable::Hash(const Key& key, int64_t name_space) const {
  const uint64_t spread = static_cast<uint64_t>(name_space) * 0xD6E8FEB86659FD93U;
  return static_cast<uint32_t>(MixHash(salt_ + spread, key.hash));
}

inline KeyEntry* KeyedTable::Lookup(const Key& key, int64_t name_space, uint32_t hash) const {
  return index_.Find<KeyEntry>(hash, [&](const KeyEntry* entry) {
    return NamespaceOf(entry) == name_space && SameBytes(entry->key(), key.bytes());
  });
}

KeyEntry* KeyedTable::Insert(const Key& key, int64_t name_space, uint32_t hash) {
  const uint32_t key_group =
      key_groups().Of(key.bytes().substr(0, key.size - schema().namespace_form.key_suffix()));
  char* block = pool().Allocate(BlockSize(key.size));
  if (schema().has_namespace) Store(block, name_space);
  block += namespace_size();
  auto* entry = new (block) KeyEntry{};
  entry->key_size_ = key.size;
  entry->key_group_ = static_cast<uint16_t>(key_group);
  entry->epoch_ = epoch_ ? 1 : 0;
  entry->is_clean_ = has_tier();
  std::memcpy(block + sizeof(KeyEntry), key.data, key.size);
  std::memset(Payload(entry), 0, payload_size_);
  index_.Insert(hash, entry, pool());
  MarkAbsent(entry);
  return entry;
}

void KeyedTable::Erase(KeyEntry* entry) {
  index_.Erase(Hash(Key::Of(entry->key()), NamespaceOf(entry)), entry, pool());
  pool().Free(reinterpret_cast<char*>(entry) - namespace_size(), BlockSize(entry->key_size_));
}

std::span<KeyEntry*> KeyedTable::Locate(std::span<const Key> keys,
                                        std::span<const int64_t> namespaces, Access access,
                                        Arena& arena) {
  const size_t size = keys.size();
  MILLRACE_CHECK(namespaces.size() == (schema().has_namespace ? size : 0),
                 "the namespaces do not fit table " + schema().name);
  const auto name_space = [&](size_t i) { return namespaces.empty() ? 0 : namespaces[i]; };
  auto* hashes = arena.Allocate<uint32_t>(size);
  for (size_t i = 0; i < size; ++i) hashes[i] = Hash(keys[i], name_space(i));

  const auto lock = LockCapture();
  const bool prefetches = index_.size() >= kFewestEntriesToPrefetch;
  if (prefetches) {
    for (size_t i = 0; i < size; ++i) index_.PrefetchSlot(hashes[i]);
    for (size_t i = 0; i < size; ++i) index_.PrefetchEntry(hashes[i]);
  }
  const bool inserts = access != Access::kScan || !is_whole_;
  const size_t first_new = unsettled_.size();
  const std::span<KeyEntry*> entries(arena.Allocate<KeyEntry*>(size), size);
  for (size_t i = 0; i < size; ++i) {
    KeyEntry* entry = Lookup(keys[i], name_space(i), hashes[i]);
    if (entry == nullptr && inserts) entry = Insert(keys[i], name_space(i), hashes[i]);
    entries[i] = entry;
  }
  FinishLookup(entries, first_new, access);
  if (prefetches) PrefetchPayloads(entries, access);
  return entries;
}

KeyEntry* KeyedTable::LocateOne(const Key& key, int64_t name_space, Access access) {
  const uint32_t hash = Hash(key, name_space);
  const auto lock = LockCapture();
  const size_t first_new = unsettled_.size();
  KeyEntry* entry = Lookup(key, name_space, hash);
  if (entry == nullptr) entry = Insert(key, name_space, hash);
  FinishLookup({&entry, 1}, first_new, access);
  return entry;
}

void KeyedTable::FinishLookup(std::span<KeyEntry* const> entries, size_t first_new, Access access) {
  context().statistics.CountLookups(entries.size());
  if (unsaved_ != 0) Save(entries);
  if (is_whole_ && !has_ttl()) return;
  missed_.clear();
  if (!is_whole_)
    missed_.assign(unsettled_.begin() + static_cast<ptrdiff_t>(first_new), unsettled_.end());
  Complete(entries, missed_, access);
}

void KeyedTable::EndBatch() {
  if (has_ttl() && !context().capture) ContinueSweep();
  if (unsettled_.empty()) return;
  const auto lock = LockCapture();
  for (KeyEntry* entry : unsettled_) {
    entry->unsettled_ = false;
    // An empty entry stays until its removal is written back, or to save asking the tier again.
    const bool is_needed = has_tier() && !(entry->is_clean_ && is_whole_);
    if (!entry->present_ && !is_needed) Erase(entry);
  }
  unsettled_.clear();
}

bool KeyedTable::SweepValue(const char* value, Sweep& sweep) const {
  const int64_t stamp = StampOf(value);
  if (IsExpired(stamp)) return true;
  sweep.oldest = std::min(sweep.oldest, stamp);
  return false;
}

// A round looks at values twice as fast as they are written, and starts only once one is due.
void KeyedTable::ContinueSweep() {
  sweep_.allowance += kLeastSweep;
  if (IsExpired(oldest_stamp_)) {
    if (sweep_.slot == 0 && sweep_.member == 0) sweep_.oldest = context().now;
    for (; sweep_.slot < index_.slot_count() && sweep_.allowance > 0; ++sweep_.slot) {
      if (sweep_.slot + 16 < index_.slot_count())
        __builtin_prefetch(index_.entry_at(sweep_.slot + 16));
      auto* entry = static_cast<KeyEntry*>(index_.entry_at(sweep_.slot));
      if (Has(entry) && !SweepPayload(entry, sweep_)) break;
      sweep_.member = 0;
    }
    if (sweep_.slot >= index_.slot_count()) {
      oldest_stamp_ = std::exchange(sweep_, {}).oldest;
      last_sweep_time_ = context().now;
    }
  }
  sweep_.allowance = 0;
}

void KeyedTable::CatchUpOnExpiry() {
  if (!has_ttl() || !IsExpired(last_sweep_time_)) return;
  sweep_ = {.allowance = std::numeric_limits<size_t>::max() / 2};
  ContinueSweep();
}

void KeyedTable::BeginSave(SnapshotWriter& out) {
  epoch_ = !epoch_;
  writer_ = &out;
  unsaved_ = index_.size();
  next_saved_slot_ = 0;
}

// A step ends at an empty slot, which no entry then crosses unless the index is resized. What that
// hides is found by going round again.
bool KeyedTable::ContinueSave() {
  MILLRACE_CHECK(!is_saving_, "the task failed in the middle of a record");
  if (unsaved_ == 0) return true;
  std::vector<KeyEntry*> entries;
  entries.reserve(2 * kEntriesPerSaveStep);
  if (next_saved_slot_ >= index_.slot_count()) next_saved_slot_ = 0;
  for (; next_saved_slot_ < index_.slot_count(); ++next_saved_slot_) {
    if (auto* entry = static_cast<KeyEntry*>(index_.entry_at(next_saved_slot_))) {
      PrefetchBlock(entry, 32 + payload_size_);
      entries.push_back(entry);
    } else if (entries.size() >= kEntriesPerSaveStep) {
      break;
    }
  }
  std::erase_if(entries, [&](const KeyEntry* entry) { return (entry->epoch_ != 0) == epoch_; });
  PrefetchPayloads(entries, Access::kSave);
  Save(entries);
  return unsaved_ == 0;
}

void KeyedTable::Save(std::span<KeyEntry* const> entries) {
  is_saving_ = true;
  for (KeyEntry* entry : entries) {
    if (entry == nullptr || (entry->epoch_ != 0) == epoch_) continue;
    RecordWriter& record = writer_->Records(entry->key_group_);
    record.WriteBytes(entry->key());
    if (schema().has_namespace) record.WriteLong(NamespaceOf(entry));
    SavePayload(entry, record);
    entry->epoch_ = epoch_ ? 1 : 0;
    --unsaved_;
  }
  is_saving_ = false;
}

void KeyedTable::Restore(RecordReader& in, const EndBatchCall& end_batch) {
  const std::string key = in.ReadKey();
  RestorePayload(Key::Of(key), schema().has_namespace ? in.ReadLong() : 0, in, end_batch);
}

std::string& KeyedTable::TierKeyOf(const KeyEntry* entry) {
  SetTierEntryKey(entry->key_group_, tier_id(), entry->key(),
                  schema().has_namespace ? std::optional(NamespaceOf(entry)) : std::nullopt,
                  tier_key_);
  return tier_key_;
}

void KeyedTable::FetchEntries(std::span<KeyEntry* const> entries,
                              const std::function<void(KeyEntry*, std::string_view)>& found) {
  if (entries.empty()) return;
  Arena arena;
  const std::span keys(arena.Allocate<std::string_view>(entries.size()), entries.size());
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = arena.Copy(TierKeyOf(entries[i]));
  tier().Get(keys, [&](size_t i, std::string_view value) { found(entries[i], value); });
}

void KeyedTable::ListChanged(KeyEntry* entry) {
  changed_[entry->key_group_ - key_groups().first].push_back(entry);
  entry->is_clean_ = false;
  ++context().changed_entries;
}

void KeyedTable::BeginCaching(bool tier_has_records) {
  is_whole_ = !tier_has_records;
  changed_.resize(key_groups().count());
  for (size_t slot = 0; slot < index_.slot_count(); ++slot) {
    if (void* entry = index_.entry_at(slot)) ListChanged(static_cast<KeyEntry*>(entry));
  }
}

void KeyedTable::WriteBack(uint32_t key_group) {
  const auto changed = std::exchange(changed_[key_group - key_groups().first], {});
  for (std::span<KeyEntry* const> rest(changed); !rest.empty();) {
    const auto entries = rest.first(std::min(rest.size(), kEntriesPerSaveStep));
    rest = rest.subspan(entries.size());
    for (const KeyEntry* entry : entries) PrefetchBlock(entry, 32 + payload_size_);
    PrefetchPayloads(entries, Access::kWriteBack);
    for (KeyEntry* entry : entries) {
      WriteBackPayload(entry);
      entry->is_clean_ = true;
      if (!entry->present_) Erase(entry);
    }
  }
}

void KeyedTable::Forget() {
  is_whole_ = is_whole_ && index_.size() == 0;
  index_ = {};
  sweep_ = {};
}

}  // namespace millrace
