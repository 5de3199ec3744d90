// The stored rows of one input of a multi-way join, by the key that all inputs have in common.
// Flink counterpart: MultiJoinStateViews. Unlike a regular join's, each layout is a map, and its
// keys start with the input's own join key.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/batch.h"
#include "core/host.h"
#include "core/row_codec.h"
#include "operators/join/join_table.h"

namespace millrace {

class MultiJoinSide {
 public:
  // A batch of this side's input.
  struct Changes {
    std::span<const std::string_view> rows;
    JoinTable::Changes stored;
    uint32_t applied = 0;
  };

  // The spec's key is the join key, of which the first input has none. Requires: it outlives this.
  MultiJoinSide(const JoinSideSpec& spec, const Type& common_key, int input, StateRegistry& state);

  Changes Prepare(const Batch& batch, std::span<const Key> keys,
                  std::span<const std::string_view> rows, Arena& arena);
  void ApplyBefore(uint32_t end, Changes& changes);

  // What is stored for each common key, or nullptr.
  std::span<KeyEntry*> Find(std::span<const Key> keys, Arena& arena) {
    return table_.Find(keys, arena);
  }
  // Of rows that have the types of the join key's fields.
  std::span<Key> EncodeJoinKeys(std::span<const Column> fields, uint32_t size, Arena& arena) const;
  // Announces calls of ForEach.
  void Prefetch(std::span<KeyEntry* const> maps, std::span<const Key> join_keys);

  // Calls `visit(row)` for each copy of the rows with this join key, until that returns false. If
  // too many were read from disk, it calls `make_room`, and then ends the life of this side's rows.
  template <typename Visit, typename MakeRoom>
  void ForEach(KeyEntry* map, const Key& join_key, Host& host, Visit visit, MakeRoom make_room) {
    if (!table_.Has(map)) return;
    if (is_by_join_key_) {
      if (const Member* member = table_.Get(map, join_key)) VisitCopies(member, visit);
      return;
    }
    walk_.Restart();
    while (true) {
      if (table_.IsCrowded()) {
        make_room();
        table_.Shed();
      }
      const std::span<Member* const> page = table_.NextPage(map, walk_);
      if (page.empty()) return;
      for (const Member* member : page) {
        if (++steps_ == 0) host.CheckCancelled();
        const bool is_skipped =
            is_paired_ &&
            !SameBytes(ReadBytesField(member->key().data(), kPair.slot(0)), join_key.bytes());
        if (!is_skipped && !VisitCopies(member, visit)) return;
      }
    }
  }

 private:
  static constexpr RowShape kPair{2};

  template <typename Visit>
  bool VisitCopies(const Member* member, Visit& visit) const {
    auto [row, copies] = table_.Describe(member);
    if (is_paired_ && !spec_.unique_key) row = ReadBytesField(row.data(), kPair.slot(1));
    for (; copies > 0; --copies) {
      if (!visit(row.data())) return false;
    }
    return true;
  }

  Type MapKeyType() const;
  TableSchema Schema(const Type& common_key, int input) const;
  std::span<std::string_view> EncodePairs(const Batch& batch, Arena& arena) const;

  const JoinSideSpec& spec_;
  const Type join_key_type_;
  // A map key is the join key, or what identifies a row, or a pair of both.
  const bool is_by_join_key_;
  const bool is_paired_;
  const Type map_key_type_;
  JoinTable table_;
  MapWalk walk_;
  uint16_t steps_ = 0;
};

}  // namespace millrace
