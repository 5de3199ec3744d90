// A Top-N operator that keeps a partition as Flink's do: its sort keys in order with their counts,
// and apart from those a list of rows for each sort key.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "operators/rank/bounded_ranking.h"
#include "operators/rank/row_lists.h"
#include "operators/rank/sort_key_counts.h"
#include "operators/rank/sort_order.h"

namespace millrace {

class GroupedRanking : public BoundedRanking {
 protected:
  // One input row, and the handles on its partition.
  struct Change {
    std::string_view row;
    Key sort_key;
    Key ordinal;
    KeyEntry* counts;
    KeyEntry* lists;
    int64_t end;
    uint32_t cause;
  };

  // A walk over a partition's rows, in the order of their ranks.
  struct Walk {
    Member* group;
    ListCursor at = {};  // If at its end, the walk is after the group's last row.
  };

  // How many changes look up their own group and list.
  enum class Lookups : uint8_t { kFew, kAll };

  GroupedRanking(RankingSpec ranking, const std::vector<SortField>& order, RankRange range);

  // `grace` is as in RowLists.
  void DeclareGroups(StateRegistry& state, TableSchema counts, TableSchema lists, int64_t grace);
  // Flink's map state of this name, from sort key to rows.
  TableSchema ListsState(const std::string& name) const;

  std::span<Change> ReadChanges(const Batch& batch, std::span<const Key> keys, Lookups lookups);
  // Of a stored row. They are valid until the batch ends.
  Key OrdinalOf(std::string_view row);
  Key SortKeyOf(std::string_view row);

  // Whether Flink finds the group by this sort key, which ties with the group's.
  bool IsFoundBy(const Member* group, const Key& sort_key) const {
    return !order_.has_floats() || counts_->SortKey(group) == sort_key.bytes();
  }
  // The group's list, or nullptr if it is gone.
  virtual Member* ListOf(const Change& change, const Member* group) = 0;
  // Moves to the next row, and says whether there is one. Removes groups whose lists are gone.
  bool Step(const Change& change, Walk& walk);
  // Flink has looked for the change's group in vain.
  void LoseRow(const Change& change);

  // The input takes `rank`, as the last row of `group`, and pushes the later ones down.
  void ShiftDown(const Change& change, Member* group, int64_t rank);
  // A cursor without a member stands for a row that is in no list.
  void EmitRanked(RowKind kind, const ListCursor& at, const Change& change, int64_t rank) {
    if (kind == RowKind::kUpdateBefore && !spec().emits_update_before) return;
    if (rank >= range().start && rank <= change.end) EmitStored(kind, at, change, rank);
  }
  virtual void EmitStored(RowKind kind, const ListCursor& at, const Change& change, int64_t rank) {
    Emit(kind, at.row, change.cause, rank);
  }

  const std::vector<SortField>& sort_fields() const { return sort_fields_; }
  const Type& sort_key_type() const { return sort_key_type_; }
  const SortOrder& order() const { return order_; }
  SortKeyCounts& counts() { return *counts_; }
  RowLists& lists() { return *lists_; }

 private:
  const std::vector<SortField> sort_fields_;
  const std::vector<int> sort_indexes_;
  const Type sort_key_type_;
  const SortOrder order_;
  std::optional<SortKeyCounts> counts_;
  std::optional<RowLists> lists_;
  std::string ordinal_;
};

}  // namespace millrace
