#include "operators/rank/grouped_ranking.h"

#include <utility>

#include "operators/rank/rank_mirrors.h"

namespace millrace {

GroupedRanking::GroupedRanking(RankingSpec ranking, const std::vector<SortField>& order,
                               RankRange range)
    : BoundedRanking(std::move(ranking), Updates::kAccept, range),
      sort_fields_(order),
      sort_indexes_(IndexesOf(order)),
      sort_key_type_(spec().row_type.Project(sort_indexes_)),
      order_(spec().row_type, order) {}

void GroupedRanking::DeclareGroups(StateRegistry& state, TableSchema counts, TableSchema lists,
                                   int64_t grace) {
  BoundedRanking::DeclareTables(state);
  counts_.emplace(state, std::move(counts));
  lists_.emplace(state, std::move(lists), grace);
}

TableSchema GroupedRanking::ListsState(const std::string& name) const {
  Type rows = Type::Of(TypeId::kArray);
  rows.children = {spec().row_type};
  return {.name = name,
          .kind = FlinkStateKind::kMap,
          .key = key_type(),
          .map_key = sort_key_type_,
          .value = rows,
          .ttl = spec().ttl,
          .mirror = RowListsMirror(spec().row_type, sort_fields_)};
}

std::span<GroupedRanking::Change> GroupedRanking::ReadChanges(const Batch& batch,
                                                              std::span<const Key> keys,
                                                              Lookups lookups) {
  const int64_t* ends = RankEnds(batch, keys);
  const auto rows = Encode(batch);
  const auto sort_keys =
      EncodeKeys(sort_key_type_, batch.Project(sort_indexes_, arena()), batch.size, arena());
  const auto counts = counts_->Probe(keys, host(), arena());
  const auto lists = lists_->Probe(keys, arena());
  auto* ordinals = arena().Allocate<Key>(batch.size);
  auto* changes = arena().Allocate<Change>(batch.size);
  for (uint32_t i = 0; i < batch.size; ++i) {
    ordinals[i] = OrdinalOf(rows[i]);
    changes[i] = {rows[i], sort_keys[i], ordinals[i], counts[i], lists[i], ends[i], i};
  }
  if (lookups == Lookups::kAll) {
    counts_->Prefetch(counts, {ordinals, batch.size});
    lists_->Prefetch(lists, sort_keys);
  }
  return {changes, batch.size};
}

Key GroupedRanking::OrdinalOf(std::string_view row) {
  ordinal_.clear();
  order_.AppendOrdinal(row.data(), ordinal_);
  return Key::Of(arena().Copy(ordinal_));
}

Key GroupedRanking::SortKeyOf(std::string_view row) {
  const char* start = row.data();
  const Batch fields =
      Batch::Of(DecodeRows(spec().row_type, {&start, 1}, Demand::Everything(), arena()), 1);
  return EncodeKeys(sort_key_type_, fields.Project(sort_indexes_, arena()), 1, arena())[0];
}

bool GroupedRanking::Step(const Change& change, Walk& walk) {
  counts_->CheckCancelled();
  if (walk.at) lists_->Advance(change.lists, walk.at);
  while (!walk.at) {
    Member* group = counts_->Next(change.counts, walk.group);
    if (group == nullptr) return false;
    if (Member* list = ListOf(change, group)) {
      walk = {group, lists_->First(change.lists, list)};
    } else {
      counts_->Remove(change.counts, group);
    }
  }
  return true;
}

void GroupedRanking::ShiftDown(const Change& change, Member* group, int64_t rank) {
  ListCursor moving = {.row = change.row};
  for (Walk walk{group}; rank <= change.end && Step(change, walk); ++rank) {
    EmitRanked(RowKind::kUpdateBefore, walk.at, change, rank);
    EmitRanked(RowKind::kUpdateAfter, moving, change, rank);
    moving = walk.at;
  }
  EmitRanked(RowKind::kInsert, moving, change, rank);
}

void GroupedRanking::LoseRow(const Change& change) {
  int64_t rows = 0;
  for (Member* group = counts_->First(change.counts); group != nullptr && rows <= change.end;
       group = counts_->Next(change.counts, group)) {
    rows += counts_->Count(group);
  }
  if (rows >= range().start && rows <= change.end) FailOnLostRow();
}

}  // namespace millrace
