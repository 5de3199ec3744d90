#include "operators/window/slice_buffer.h"

#include <algorithm>
#include <new>

namespace millrace {

std::span<SliceBuffer::Entry*> SliceBuffer::Probe(std::span<const Key> keys,
                                                  std::span<const int64_t> slices, Arena& arena) {
  auto* hashes = arena.Allocate<uint32_t>(keys.size());
  for (size_t row = 0; row < keys.size(); ++row) {
    hashes[row] = static_cast<uint32_t>(MixHash(uint64_t{keys[row].hash} << 32, slices[row]));
    index_.PrefetchSlot(hashes[row]);
  }
  auto* found = arena.Allocate<Entry*>(keys.size());
  for (size_t row = 0; row < keys.size(); ++row) {
    Key key = keys[row];
    found[row] = index_.Find<Entry>(hashes[row], [&](const Entry* entry) {
      return entry->slice == slices[row] && SameBytes(entry->key.bytes(), key.bytes());
    });
    if (found[row] != nullptr) continue;
    char* memory = Allocate(sizeof(Entry) + key.size);
    key.data = static_cast<char*>(std::memcpy(memory + sizeof(Entry), key.data, key.size));
    found[row] = new (memory) Entry{key, slices[row], nullptr, 0};
    index_.Insert(hashes[row], found[row], index_memory_);
    entries_.push_back(found[row]);
  }
  return {found, keys.size()};
}

SliceBuffer::Contents SliceBuffer::Describe(std::span<Entry* const> entries, Arena& arena) {
  const size_t size = entries.size();
  const Contents contents{{arena.Allocate<Key>(size), size},
                          {arena.Allocate<int64_t>(size), size},
                          {arena.Allocate<const char*>(size), size}};
  for (size_t i = 0; i < size; ++i) {
    contents.keys[i] = entries[i]->key;
    contents.slices[i] = entries[i]->slice;
    contents.rows[i] = entries[i]->row;
  }
  return contents;
}

void SliceBuffer::Keep(std::span<Entry* const> entries, std::span<const std::string_view> rows) {
  for (size_t i = 0; i < entries.size(); ++i) {
    Entry& entry = *entries[i];
    if (rows[i].size() > entry.capacity) {
      entry.capacity = std::max(rows[i].size(), 2 * entry.capacity);
      entry.row = Allocate(entry.capacity);
    }
    std::memcpy(entry.row, rows[i].data(), rows[i].size());
  }
}

char* SliceBuffer::Allocate(size_t size) {
  bytes_ += size;
  return reinterpret_cast<char*>(memory_.Allocate<uint64_t>(size / 8));
}

void SliceBuffer::Clear() {
  index_.Clear(index_memory_);
  memory_.Reset();
  bytes_ = 0;
  entries_.clear();
}

}  // namespace millrace
