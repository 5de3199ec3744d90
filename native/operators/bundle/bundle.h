// What a mini-batch operator holds between two flushes: a list of binary rows per key. It is never
// part of a snapshot. Flink counterparts: the map of AbstractMapBundleOperator, and BufferBundle.
// Keys come out in the order of their first rows, where Flink has that of a HashMap.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/batch.h"
#include "core/demand.h"
#include "core/host.h"
#include "state/hash_index.h"
#include "state/key.h"
#include "state/memory_pool.h"

namespace millrace {

class Bundle {
 public:
  // The row's bytes follow it.
  struct Row {
    std::string_view bytes() const { return {reinterpret_cast<const char*>(this + 1), size}; }

    Row* previous;
    uint32_t size;
    uint32_t capacity;
    RowKind kind;
  };

  struct Entry {
    Key key;
    Row* last = nullptr;
    Row* spare = nullptr;  // A removed row, whose room the next one may take.
    size_t row_count = 0;
  };

  // Some keys with all their rows, key by key.
  struct Part {
    // Calls `visit(batch, first)` with at most `limit` rows at a time, from the row `first` on.
    template <typename Visit>
    void ForEachBatch(const Type& row_type, const Demand& demand, uint32_t limit, Arena& arena,
                      Host& host, Visit visit) const {
      for (size_t first = 0; first < rows.size(); first += limit) {
        if (first != 0) host.CheckCancelled();
        const auto size = static_cast<uint32_t>(std::min<size_t>(limit, rows.size() - first));
        arena.Reset();
        visit(Decode(first, size, row_type, demand, arena), first);
      }
    }
    // Strings point into the bundle.
    Batch Decode(size_t first, uint32_t size, const Type& row_type, const Demand& demand,
                 Arena& arena) const;

    std::span<Key> keys;
    std::span<std::string_view> rows;
    std::span<RowKind> kinds;
    std::span<uint32_t> groups;  // Of each row, the position of its key.
  };

  // Each key's entry, which lasts until Drain.
  std::span<Entry*> Probe(std::span<const Key> keys, Arena& arena);

  // Keeps a copy of `row`.
  void Append(Entry* entry, RowKind kind, std::string_view row);
  // Requires: the entry has a row.
  static void RemoveLast(Entry* entry) {
    entry->spare = entry->last;
    entry->last = entry->last->previous;
    --entry->row_count;
  }
  // Appends in place of the last row, if there is one. Requires: `row` does not lie in that.
  void ReplaceLast(Entry* entry, RowKind kind, std::string_view row) {
    if (entry->last != nullptr) RemoveLast(entry);
    Append(entry, kind, row);
  }

  size_t key_count() const { return entries_.size(); }

  // Passes on every key that has rows, and forgets all. A part has at most `limit` rows, or one
  // key.
  template <typename Consume>
  void Drain(uint32_t limit, Host& host, Consume consume) {
    for (size_t next = 0; next < entries_.size();) {
      if (next != 0) host.CheckCancelled();
      const Part part = TakePart(next, limit);
      if (!part.keys.empty()) consume(part);
    }
    Clear();
  }

 private:
  // Begins at the entry `next`, and moves that on.
  Part TakePart(size_t& next, uint32_t limit);
  void Clear();

  MemoryPool index_memory_;
  HashIndex index_;
  std::vector<Entry*> entries_;
  Arena memory_;
  Arena part_memory_;
};

}  // namespace millrace
