#include "operators/bundle/bundle.h"

#include <new>
#include <utility>

#include "core/row_codec.h"

namespace millrace {
namespace {

constexpr size_t kLookAhead = 16;

// Room for a `Header` and so many bytes after it.
template <typename Header>
char* AllocateWithBytes(size_t size, Arena& arena) {
  return reinterpret_cast<char*>(arena.Allocate<uint64_t>((sizeof(Header) + size + 7) / 8));
}

}  // namespace

Batch Bundle::Part::Decode(size_t first, uint32_t size, const Type& row_type, const Demand& demand,
                           Arena& arena) const {
  auto* starts = arena.Allocate<const char*>(size);
  bool only_insertions = true;
  for (uint32_t row = 0; row < size; ++row) {
    starts[row] = rows[first + row].data();
    only_insertions &= kinds[first + row] == RowKind::kInsert;
  }
  Batch batch = Batch::Of(DecodeRows(row_type, {starts, size}, demand, arena), size);
  if (!only_insertions) batch.kinds = &kinds[first];
  return batch;
}

std::span<Bundle::Entry*> Bundle::Probe(std::span<const Key> keys, Arena& arena) {
  for (const Key& key : keys) index_.PrefetchSlot(key.hash);
  const std::span found(arena.Allocate<Entry*>(keys.size()), keys.size());
  for (size_t row = 0; row < keys.size(); ++row) {
    const Key& key = keys[row];
    found[row] = index_.Find<Entry>(
        key.hash, [&](const Entry* entry) { return SameBytes(entry->key.bytes(), key.bytes()); });
    if (found[row] != nullptr) continue;
    char* room = AllocateWithBytes<Entry>(key.size, memory_);
    CopyBytes(room + sizeof(Entry), key.data, key.size);
    found[row] = new (room) Entry{.key = {room + sizeof(Entry), key.size, key.hash}};
    index_.Insert(key.hash, found[row], index_memory_);
    entries_.push_back(found[row]);
  }
  return found;
}

void Bundle::Append(Entry* entry, RowKind kind, std::string_view row) {
  const auto size = static_cast<uint32_t>(row.size());
  Row* spare = std::exchange(entry->spare, nullptr);
  auto* room = reinterpret_cast<char*>(spare);
  uint32_t capacity = spare == nullptr ? 0 : spare->capacity;
  if (spare == nullptr || capacity < size) {
    capacity = std::max(size, capacity + capacity / 2);
    room = AllocateWithBytes<Row>(capacity, memory_);
  }
  CopyBytes(room + sizeof(Row), row.data(), size);
  entry->last = new (room) Row{entry->last, size, capacity, kind};
  ++entry->row_count;
}

Bundle::Part Bundle::TakePart(size_t& next, uint32_t limit) {
  const size_t first = next;
  size_t size = 0;
  while (next < entries_.size() && (size == 0 || size + entries_[next]->row_count <= limit)) {
    if (next + kLookAhead < entries_.size()) __builtin_prefetch(entries_[next + kLookAhead]);
    __builtin_prefetch(entries_[next]->last);
    size += entries_[next++]->row_count;
  }
  part_memory_.Reset();
  auto* keys = part_memory_.Allocate<Key>(std::min(size, next - first));
  Part part{.keys = {},
            .rows = {part_memory_.Allocate<std::string_view>(size), size},
            .kinds = {part_memory_.Allocate<RowKind>(size), size},
            .groups = {part_memory_.Allocate<uint32_t>(size), size}};
  uint32_t group = 0;
  size_t end = 0;
  for (const Entry* entry : std::span(entries_).subspan(first, next - first)) {
    if (entry->last == nullptr) continue;
    size_t position = end += entry->row_count;
    for (const Row* row = entry->last; row != nullptr; row = row->previous) {
      PrefetchBlock(row->bytes().data(), row->size);
      part.rows[--position] = row->bytes();
      part.kinds[position] = row->kind;
      part.groups[position] = group;
    }
    keys[group++] = entry->key;
  }
  part.keys = {keys, group};
  return part;
}

void Bundle::Clear() {
  index_.Clear(index_memory_);
  entries_.clear();
  memory_.Reset();
}

}  // namespace millrace
