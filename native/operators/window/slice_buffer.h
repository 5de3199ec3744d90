// A held accumulator per key and slice, gathered between two flushes and never part of a snapshot.
// Flink counterpart: RecordsWindowBuffer, which keeps the rows and combines them when it flushes.
// Combining them as they come gives the same accumulators.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/pick.h"
#include "operators/aggregate/accumulators.h"
#include "operators/numbering.h"
#include "state/hash_index.h"
#include "state/memory_pool.h"

namespace millrace {

// A window operator flushes early when it holds this much, as Flink's does when its memory is full.
inline constexpr size_t kWindowBufferBytes = size_t{32} << 20;

class SliceBuffer {
 public:
  struct Contents {
    std::span<Key> keys;
    std::span<int64_t> slices;
    std::span<const char*> rows;
  };

  // Loads the accumulators of the rows' keys and slices, lets `change(groups)` work on them, given
  // each row's group, and keeps the outcome.
  template <typename Change>
  void Update(std::span<const Key> keys, std::span<const int64_t> slices,
              Accumulators& accumulators, Arena& arena, Change change) {
    const std::span<Entry*> row_entries = Probe(keys, slices, arena);
    const Numbering numbering = Numbering::Of(row_entries, arena);
    const std::span<Entry*> entries = Pick(row_entries, numbering.first_rows, arena);
    accumulators.Start(numbering.count(), arena);
    accumulators.Load(Describe(entries, arena).rows, arena);
    change(Selection(numbering.numbers));
    Keep(entries, accumulators.Encode(AllRows(numbering.count()), arena));
  }

  // Passes on all that it holds, oldest first and at most `limit` at a time, and forgets it.
  // Resets `arena` before each call.
  template <typename Consume>
  void Drain(size_t limit, Accumulators& accumulators, Arena& arena, Consume consume) {
    for (size_t first = 0; first < entries_.size(); first += limit) {
      arena.Reset();
      consume(Describe({&entries_[first], std::min(limit, entries_.size() - first)}, arena));
    }
    Clear();
    accumulators.ReleaseHeld();
  }

  bool is_full(const Accumulators& accumulators) const {
    return bytes_ + accumulators.held_bytes() >= kWindowBufferBytes;
  }

 private:
  struct Entry {
    Key key;
    int64_t slice;
    char* row;
    size_t capacity;
  };

  std::span<Entry*> Probe(std::span<const Key> keys, std::span<const int64_t> slices, Arena& arena);
  static Contents Describe(std::span<Entry* const> entries, Arena& arena);
  void Keep(std::span<Entry* const> entries, std::span<const std::string_view> rows);
  char* Allocate(size_t size);
  void Clear();

  MemoryPool index_memory_;
  HashIndex index_;
  Arena memory_;
  size_t bytes_ = 0;
  std::vector<Entry*> entries_;
};

}  // namespace millrace
