// Counts and lists can disagree: a retraction lowers the count although its row is unknown, and
// each list expires alone. Ranks then follow the counts up to the changed row, and the lists from
// there on, as Flink's do.
#include "operators/rank/retractable_top_n.h"

#include <utility>

#include "operators/rank/grouped_ranking.h"
#include "operators/rank/rank_mirrors.h"

namespace millrace {
namespace {

class RetractableTopN final : public GroupedRanking {
 public:
  RetractableTopN(RankingSpec ranking, const std::vector<SortField>& fields, RankRange range)
      : GroupedRanking(std::move(ranking), fields, range),
        marks_rows_(shifts_ranks() && !spec().emits_rank),
        may_lose_lists_(spec().ttl != 0 || order().has_floats()) {}

 private:
  void DeclareTables(StateRegistry& state) override {
    Type sorted_map = Type::Of(TypeId::kMap);
    sorted_map.children = {sort_key_type(), Type::Of(TypeId::kBigInt)};
    DeclareGroups(state,
                  {.name = "sorted-map",
                   .key = key_type(),
                   .value = sorted_map,
                   .ttl = spec().ttl,
                   .mirror = SortKeyCountsMirror(spec().row_type, sort_fields())},
                  ListsState("data-state"), 0);
  }

  Member* ListOf(const Change& change, const Member* group) override {
    return lists().Find(change.lists, Key::Of(counts().SortKey(group)));
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    for (const Change& change : ReadChanges(batch, keys, Lookups::kAll)) {
      if (spec().ttl != 0) counts().Touch(change.counts);
      if (IsAccumulate(batch.kind(change.cause))) {
        Insert(change);
      } else {
        Retract(change);
      }
    }
  }

  void Insert(const Change& change) {
    Member* group = counts().Add(change.counts, change.ordinal, change.sort_key.bytes());
    is_input_marked_ = false;
    if (const auto before = counts().RowsBefore(change.counts, group, change.end)) {
      const int64_t rank = *before + counts().Count(group);
      if (!IsFoundBy(group, change.sort_key)) {
        if (shifts_ranks()) LoseRow(change);
      } else if (shifts_ranks()) {
        ShiftDown(change, group, rank);
      } else if (rank <= change.end) {
        const ListCursor evicted = FindAfter(change, group, change.end - rank, true);
        if (evicted) Emit(RowKind::kDelete, evicted.row, change.cause);
        Emit(RowKind::kInsert, change.row, change.cause);
      }
    }
    lists().Append(change.lists, lists().Find(change.lists, change.sort_key), change.sort_key,
                   change.row, is_input_marked_);
  }

  void Retract(const Change& change) {
    Member* list = lists().Find(change.lists, change.sort_key);
    const ListCursor match =
        list == nullptr ? ListCursor{} : lists().Search(change.lists, list, change.row);
    if (Member* group = counts().Get(change.counts, change.ordinal)) {
      const auto before = counts().RowsBefore(change.counts, group, change.end);
      // With ranks, Flink also looks at the row just beyond the end.
      const bool is_reached =
          before && (shifts_ranks() || *before < change.end) && IsFoundBy(group, change.sort_key);
      if (is_reached && match) EmitRemoval(change, {group, match}, *before);
      if (is_reached && list == nullptr) {
        counts().Remove(change.counts, group);
      } else {
        counts().Subtract(change.counts, group);
      }
    }
    if (match) {
      lists().Remove(change.lists, match);
    } else if (list != nullptr) {
      lists().Touch(change.lists, list);
    }
  }

  // The walk is at the row that leaves, and `before` rows precede its group.
  void EmitRemoval(const Change& change, Walk walk, int64_t before) {
    int64_t rank = before + 1;
    for (ListCursor at = lists().First(change.lists, walk.at.list);
         rank <= change.end && !at.IsAt(walk.at); lists().Advance(change.lists, at)) {
      counts().CheckCancelled();
      ++rank;
    }
    if (rank > change.end) return;
    if (shifts_ranks()) return ShiftUp(change, walk, rank);

    Emit(RowKind::kDelete, walk.at.row, change.cause);
    for (lists().Advance(change.lists, walk.at); walk.at && rank < change.end; ++rank) {
      counts().CheckCancelled();
      lists().Advance(change.lists, walk.at);
    }
    if (!walk.at) walk.at = FindAfter(change, walk.group, change.end - rank, false);
    if (walk.at) Emit(RowKind::kInsert, walk.at.row, change.cause);
  }

  void ShiftUp(const Change& change, Walk walk, int64_t rank) {
    ListCursor leaving = walk.at;
    for (; rank <= change.end && Step(change, walk); ++rank) {
      EmitRanked(RowKind::kUpdateBefore, leaving, change, rank);
      EmitRanked(RowKind::kUpdateAfter, walk.at, change, rank);
      leaving = walk.at;
    }
    EmitRanked(RowKind::kDelete, leaving, change, rank);
  }

  // The row that has `skip` rows between it and the group, going by the counts. A group whose list
  // is gone is removed if it should have that row, or if `checks_all`.
  ListCursor FindAfter(const Change& change, Member* group, int64_t skip, bool checks_all) {
    for (Member* next = nullptr; (next = counts().Next(change.counts, group)) != nullptr;) {
      counts().CheckCancelled();
      const int64_t count = counts().Count(next);
      if (skip < count || (checks_all && may_lose_lists_)) {
        Member* list = ListOf(change, next);
        if (list == nullptr) {
          counts().Remove(change.counts, next);
          continue;
        }
        if (skip < count) return At(change, list, skip);
      }
      skip -= count;
      group = next;
    }
    return {};
  }

  ListCursor At(const Change& change, Member* list, int64_t index) {
    if (index >= lists().Size(list)) {
      Fail("java.lang.IndexOutOfBoundsException",
           "Top-N counts more rows for a sort key than it holds. Some may have expired.");
    }
    ListCursor at = lists().First(change.lists, list);
    for (; index > 0; --index) {
      counts().CheckCancelled();
      lists().Advance(change.lists, at);
    }
    return at;
  }

  // With an offset and no rank column, Flink sets the kind on the very row that its state holds.
  // Unless that kind is INSERT, no retraction equals the row any more. We mark such rows.
  void EmitStored(RowKind kind, const ListCursor& at, const Change& change, int64_t rank) override {
    Emit(kind, at.row, change.cause, rank);
    if (!marks_rows_) return;
    if (at.member == nullptr) {
      is_input_marked_ = kind != RowKind::kInsert;
    } else {
      lists().Mark(change.lists, at, kind != RowKind::kInsert);
    }
  }

  const bool marks_rows_;
  const bool may_lose_lists_;
  bool is_input_marked_ = false;
};

}  // namespace

std::unique_ptr<Operator> MakeRetractableTopN(RankingSpec spec, const std::vector<SortField>& order,
                                              RankRange range) {
  return std::make_unique<RetractableTopN>(std::move(spec), order, range);
}

}  // namespace millrace
