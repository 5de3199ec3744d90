// The values of one input field that each group has seen. Flink counterpart: the state-backed
// MapView of a DISTINCT aggregate or of a retracting MIN or MAX.
// State: (key, namespace, value) -> longs. A value is the slot that a binary row would give it or,
// if it needs more room, a row of one field. Flink also notes a NULL value under DISTINCT; no
// built-in aggregate reads that, so we leave it out.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "functions/aggregate/aggregate.h"
#include "operators/aggregate/grouped_rows.h"
#include "state/state_registry.h"

namespace millrace {

class ValueView final : public ValueCounts {
 public:
  struct Options {
    std::string name;  // Of Flink's state.
    int field = 0;
    Type type;
    uint32_t users = 1;  // How many aggregates share the view.
    // Holds a count for each of them. Otherwise a bit, which cannot be retracted.
    bool counts = true;
    bool notes_null = false;  // Whether Flink does.
  };

  explicit ValueView(Options options);

  void Declare(StateRegistry& state, const Type& key, bool has_namespace, int64_t ttl);

  // The calls about rows come between these two. `rows` must last until End.
  void Begin(const GroupedRows& rows, Arena& arena);
  void End();

  // Given each user's signs, zeroes all but those that make a value appear or disappear.
  void KeepDistinct(std::span<int8_t* const> signs, Arena& arena);

  int64_t Add(uint32_t row, int64_t amount) override;
  void ForEach(uint32_t row, const Visitor& visit) override;
  std::string_view Keep(std::string_view bytes) override { return batch_arena_->Copy(bytes); }

  void Clear(std::span<const Key> keys, std::span<const int64_t> namespaces, Arena& arena);

 private:
  uint32_t word_count() const;
  std::span<Key> EncodeValues(Column column, uint32_t size, Arena& arena) const;
  // Valid until the next call.
  Column DecodeValues(std::span<Member* const> members);
  // Clears the views of the groups that ended before `row`.
  void CatchUp(uint32_t row);
  // Of up to 64 users, whose bits are in the given word.
  void KeepFirstSightings(std::span<int8_t* const> signs, size_t word, Arena& arena);
  void KeepZeroCrossings(std::span<int8_t* const> signs);

  const Options options_;
  const Type value_row_;
  MapTable* table_ = nullptr;

  std::span<KeyEntry*> maps_;  // Of each row.
  std::span<Key> values_;
  Selection last_rows_;
  Host* host_ = nullptr;
  Arena* batch_arena_ = nullptr;
  Arena walk_arena_;
};

}  // namespace millrace
