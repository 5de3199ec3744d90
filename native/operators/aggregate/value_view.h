// The values of one input field that each group has seen. Flink counterpart: the MapView of a
// DISTINCT aggregate or of a retracting MIN or MAX. State: (key, namespace, value) -> longs. A
// value is the slot that a binary row would give it or, if it needs more room, a row of one field.
// Flink also notes a NULL value under DISTINCT; no built-in aggregate reads that, so we leave it
// out.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "functions/aggregate/aggregate.h"
#include "operators/aggregate/accumulator_set.h"

namespace millrace {

// Where some views are: in state, or in the table of those that are held.
struct ViewHomes {
  bool is_held = false;
  Places places = {};
};

// The views that are merged into others, one for each row.
struct ViewSources {
  const Column* serialized = nullptr;
  ViewHomes homes = {};  // Otherwise.
};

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

    uint32_t word_count() const { return counts ? users : users <= 64 ? 1 : users / 64 + 1; }
  };

  explicit ValueView(Options options);

  void Declare(StateRegistry& state, const Type& key, bool has_namespace, int64_t ttl);

  void DeclareHeld(StateRegistry& store, const Type& key);
  // If set, long walks end when the task is cancelled.
  void set_host(Host* host) { host_ = host; }

  // The calls about rows come between these two. `homes` are the groups'. `rows` must last until
  // End. A DISTINCT view gets its `users`' signs, and skips the groups that none of them changes:
  // under Flink's distinct split, each group uses only one of the views.
  void Begin(const GroupedRows& rows, const ViewHomes& homes, std::span<int8_t* const> users,
             Arena& batch_arena, Arena& arena);
  void End();

  // Given each user's signs, zeroes all but those that make a value appear or disappear.
  void KeepDistinct(std::span<int8_t* const> signs, Arena& arena);

  int64_t Add(uint32_t row, int64_t amount) override;
  void ForEach(uint32_t row, const Visitor& visit) override;
  std::string_view Keep(std::string_view bytes) override { return batch_arena_->Copy(bytes); }

  // Row i's source is to be merged into home `groups[i]`. If `is_distinct`, only MergeDistinct
  // follows.
  void BeginMerge(const ViewSources& sources, const ViewHomes& homes, Selection groups,
                  bool is_distinct, Arena& batch_arena, Arena& scratch);
  // Gets some values, the rows that they came from, and each user's signs as KeepDistinct leaves
  // them. Strings last as long as the batch.
  using DistinctVisitor = std::function<void(const Column& values, Selection rows,
                                             int8_t* const* signs, Arena& scratch)>;
  // Merges all rows.
  void MergeDistinct(const DistinctVisitor& visit);
  void Merge(uint32_t row, const ChangeVisitor& visit) override;

  // A RAW value for each home, as in serialized_view.h. Requires: they are held.
  Column Serialize(const ViewHomes& homes, Arena& arena);
  void Clear(const ViewHomes& homes, Arena& arena);

 private:
  // Copies of some of the sources' entries.
  struct Page {
    std::vector<Key> values;
    std::vector<int64_t> words;
    std::vector<uint32_t> rows;
    Arena arena;
  };

  uint32_t word_count() const { return options_.word_count(); }
  TableSchema Schema(const Type& key) const;
  MapTable* TableOf(const ViewHomes& homes) const { return homes.is_held ? held_ : stored_; }
  // Each row's map. It may be nullptr where `is_used`, if given, is 0 for that row.
  std::span<KeyEntry*> ProbeMaps(const Places& places, Selection groups, const int8_t* is_used,
                                 Arena& arena);
  // Calls `visit` with the map's members, some at a time. It may change other maps.
  void Walk(MapTable& table, KeyEntry* map,
            const std::function<void(std::span<Member* const>)>& visit);
  std::span<Key> EncodeValues(Column column, uint32_t size, Arena& arena) const;
  // Replaces the elements of `values`.
  Column DecodeValues(std::span<const char*> values, Arena& arena) const;
  Column DecodeMembers(std::span<Member* const> members, Arena& arena) const;
  int64_t AddCount(KeyEntry* map, const Key& value, int64_t amount);
  // Clears the views of the groups that ended before `row`.
  void CatchUp(uint32_t row);
  // Of up to 64 users, whose bits are in the given word.
  void KeepFirstSightings(std::span<int8_t* const> signs, size_t word, Arena& arena);
  void KeepZeroCrossings(std::span<int8_t* const> signs);

  // In value_view_merge.cc. Adds the row's source to the page, and calls `take` whenever it is
  // full.
  void ReadSource(uint32_t row, const std::function<void()>& take);
  void AddToPage(std::string_view value, const char* words, uint32_t row,
                 const std::function<void()>& take);
  void ClearPage();
  void FindSourceMaps(Arena& arena);
  // Whether each of so many sources may have an entry.
  const int8_t* FilledSources(size_t size, Arena& arena) const;
  // These merge one entry of the page, and return whether they set a user's sign.
  bool MergeBits(size_t entry, int8_t* const* signs);
  bool MergeCounts(size_t entry, int8_t* const* signs);

  const Options options_;
  const Type value_row_;
  MapTable* stored_ = nullptr;
  MapTable* held_ = nullptr;
  Host* host_ = nullptr;

  MapTable* table_ = nullptr;  // The one of those that the rows change.
  std::span<KeyEntry*> maps_;  // Of each row.
  std::span<Key> values_;
  Selection last_rows_;
  Arena* batch_arena_ = nullptr;
  Arena walk_arena_;

  ViewSources sources_;
  std::span<KeyEntry*> source_maps_;
  Page page_;
};

}  // namespace millrace
