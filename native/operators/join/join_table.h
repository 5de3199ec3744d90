// The rows of one input of a join, in a map per state key. With a unique key a row is the value
// under that key. Without one it is a map key itself, whose value is the number of its copies.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "operators/join/join_side.h"

namespace millrace {

// For a table whose value is the row, after its matches if they are counted.
TableSchema WithRowValues(TableSchema schema, const JoinSideSpec& spec, int input);

class JoinTable {
 public:
  // A batch of the input.
  struct Changes {
    const Batch& batch;
    std::span<const std::string_view> rows;  // Without a unique key: the map keys.
    std::span<const Key> unique_keys;        // With one: the map keys.
    std::span<KeyEntry*> maps = {};
  };

  // `schema` lacks only its kind, and all about its values.
  JoinTable(TableSchema schema, const JoinSideSpec& spec, int input, StateRegistry& state);

  // Fills in the maps, and reads together from disk what Apply will need.
  void Probe(std::span<const Key> keys, Changes& changes, Arena& arena);
  // Returns the member of an added row, if its matches are counted.
  Member* Apply(const Changes& changes, uint32_t row);

  // As in MapTable.
  std::span<KeyEntry*> Find(std::span<const Key> keys, Arena& arena) {
    return rows_ != nullptr ? rows_->Find(keys, {}, arena) : copies_->Find(keys, {}, arena);
  }
  bool Has(const KeyEntry* map) const {
    return rows_ != nullptr ? rows_->Has(map) : copies_->Has(map);
  }
  std::span<Member* const> NextPage(KeyEntry* map, MapWalk& walk) {
    return rows_ != nullptr ? rows_->NextPage(map, walk) : copies_->NextPage(map, walk);
  }
  bool IsCrowded() const { return rows_ != nullptr ? rows_->IsCrowded() : copies_->IsCrowded(); }
  void Shed() { rows_ != nullptr ? rows_->Shed() : copies_->Shed(); }
  // These two require a unique key.
  void Prefetch(std::span<KeyEntry* const> maps, std::span<const Key> unique_keys) {
    rows_->Prefetch(maps, unique_keys);
  }
  Member* Get(KeyEntry* map, const Key& unique_key) { return rows_->Get(map, unique_key); }

  // What the member had in Changes::rows, and how many copies it stands for.
  std::pair<std::string_view, uint32_t> Describe(const Member* member) const {
    if (rows_ != nullptr) return {rows_->ReadBlob(member), 1};
    return {member->key(), copies_->Count(member)};
  }

  // Requires: matches are counted.
  int32_t Matches(const Member* member) const {
    return Load<int32_t>(rows_ != nullptr ? rows_->Read(member)
                                          : copies_->Read(member) + kCountSize);
  }
  void SetMatches(KeyEntry* map, Member* member, int32_t matches) {
    Store(rows_ != nullptr ? rows_->Write(map, member) : copies_->Write(map, member) + kCountSize,
          matches);
  }

 private:
  static constexpr uint32_t kCountSize = 4;

  void FetchCopies(const Changes& changes, Arena& arena);

  const bool counts_matches_;
  // One of them, by whether there is a unique key.
  MapTable* rows_ = nullptr;
  MultisetTable* copies_ = nullptr;
};

}  // namespace millrace
