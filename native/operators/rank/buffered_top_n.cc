#include "operators/rank/buffered_top_n.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "core/errors.h"
#include "operators/rank/grouped_ranking.h"

namespace millrace {
namespace {

// A group's list is under the group's sort key, and the header counts all rows.
class BufferedTopN : public GroupedRanking {
 protected:
  using GroupedRanking::GroupedRanking;

  TableSchema BufferState(const std::string& name) const {
    return {.name = name,
            .kind = FlinkStateKind::kMap,
            .key = key_type(),
            .ttl = spec().ttl,
            .mirror = {.is_derived = true}};
  }

  // Makes sure that the change's partition is in the buffer.
  void Enter(const Change& change) {
    if (!started_) started_ = now();
    header_ = counts().Header(change.counts, *started_);
    if (header_ != nullptr) return;
    header_ = counts().Reset(change.counts);
    LoadBuffer(change);
  }
  virtual void LoadBuffer(const Change& change) = 0;
  // The rows of this list are about to leave the buffer.
  virtual void Forget(const Change& /*change*/, Member* /*list*/) {}

  int64_t size() { return counts().Count(header_); }
  Member* ListOf(const Change& change, const Member* group) final {
    return lists().Get(change.lists, Key::Of(counts().SortKey(group)));
  }

  bool Admits(const Change& change) {
    if (size() < (range().end_field ? kAssumedVariableEnd : change.end)) return true;
    return change.ordinal.bytes() < counts().Last(change.counts)->key();
  }

  Member* Count(const Change& change, const Key& ordinal, std::string_view sort_key, int64_t rows) {
    counts().Change(change.counts, header_, rows);
    return counts().Add(change.counts, ordinal, sort_key, rows);
  }
  // Returns the group, whose list now ends with `element`.
  Member* Put(const Change& change, const Key& ordinal, const Key& sort_key,
              std::string_view element) {
    Member* group = Count(change, ordinal, sort_key.bytes(), 1);
    lists().Append(change.lists, ListOf(change, group), sort_key, element);
    return group;
  }
  void Take(const Change& change, Member* group, const ListCursor& at) {
    lists().Remove(change.lists, at);
    counts().Subtract(change.counts, group);
    counts().Change(change.counts, header_, -1);
  }
  // Returns the element.
  std::string_view TakeLast(const Change& change) {
    Member* group = counts().Last(change.counts);
    const ListCursor last = lists().Last(change.lists, ListOf(change, group));
    Take(change, group, last);
    return last.row;
  }

  int64_t RowsBefore(const Change& change, const Member* group) {
    return counts().RowsBefore(change.counts, group, INT64_MAX).value_or(0);
  }

  // For a row that was put into `group`, where changes follow ranks.
  void RankNewRow(const Change& change, Member* group) {
    if (IsFoundBy(group, change.sort_key)) {
      ShiftDown(change, group, RowsBefore(change, group) + counts().Count(group));
    } else {
      LoseRow(change);
    }
    Trim(change);
  }

  // Keeps the groups up to that of the first row beyond the end.
  void Trim(const Change& change) {
    for (Member* last = nullptr; (last = counts().Last(change.counts)) != nullptr;) {
      if (size() - counts().Count(last) <= change.end) return;
      Member* list = ListOf(change, last);
      Forget(change, list);
      lists().Drop(change.lists, list);
      counts().Change(change.counts, header_, -counts().Count(last));
      counts().Remove(change.counts, last);
    }
  }

 private:
  std::optional<int64_t> started_;
  Member* header_ = nullptr;
};

class ExpiringTopN final : public BufferedTopN {
 public:
  ExpiringTopN(RankingSpec spec, const std::vector<SortField>& order, RankRange range)
      : BufferedTopN(std::move(spec), order, range) {}

 private:
  void DeclareTables(StateRegistry& state) override {
    DeclareGroups(state, BufferState("buffered sort keys"), ListsState("data-state-with-append"),
                  spec().ttl);
  }

  // Stock's state may have copies of one list under sort keys that tie. The longest is the latest.
  void LoadBuffer(const Change& change) override {
    std::vector<Member*> all = lists().FindAll(change.lists);
    std::ranges::sort(all, std::greater(), [&](const Member* list) { return lists().Size(list); });
    for (Member* list : all) {
      const Key ordinal = OrdinalOf(lists().First(change.lists, list).row);
      if (counts().Get(change.counts, ordinal) == nullptr) {
        Count(change, ordinal, list->key(), lists().Size(list));
      } else {
        lists().Drop(change.lists, list);
      }
    }
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    for (const Change& change : ReadChanges(batch, keys, Lookups::kFew)) {
      Enter(change);
      if (!Admits(change)) continue;
      Member* group = Put(change, change.ordinal, change.sort_key, change.row);
      if (shifts_ranks()) {
        RankNewRow(change, group);
        continue;
      }
      if (size() > change.end) {
        const std::string_view evicted = TakeLast(change);
        if (evicted == change.row) continue;
        Emit(RowKind::kDelete, evicted, change.cause);
      }
      Emit(RowKind::kInsert, change.row, change.cause);
    }
  }
};

// The buffer's lists hold row keys. A table maps those to the row and its place in its list.
class UpdatableTopN final : public BufferedTopN {
 public:
  UpdatableTopN(RankingSpec ranking, const std::vector<SortField>& order, RankRange range,
                std::vector<int> row_key)
      : BufferedTopN(std::move(ranking), order, range),
        row_key_(std::move(row_key)),
        row_key_type_(spec().row_type.Project(row_key_)) {}

 private:
  // Where a row is in the buffer.
  struct Place {
    Member* group;
    ListCursor at;
  };

  void DeclareTables(StateRegistry& state) override {
    DeclareGroups(state, BufferState("buffered sort keys"), BufferState("buffered row keys"), 0);
    rows_ = &state.AddMapTable(
        {.name = "data-state-with-update",
         .kind = FlinkStateKind::kMap,
         .key = key_type(),
         .map_key = row_key_type_,
         .value = Type::Row({spec().row_type, Type::Of(TypeId::kInt)}),
         .shape = {.fixed_size = 4, .blob_count = 1},
         .encoding = "place,row",
         .ttl = ExtendTtl(spec().ttl, spec().ttl + Lease::Margin(spec().ttl)),
         .mirror = {.map_key = Serializer::KeyRow(row_key_type_),
                    .value = Serializer::Tuple(
                        {Serializer::Row(spec().row_type), Serializer::Scalar(TypeId::kInt)})}});
  }

  void LoadBuffer(const Change& change) override {
    lists().Clear(change.lists);
    std::vector<Member*> all;
    rows_->ForEach(map_, [&](Member* member) { all.push_back(member); });
    std::ranges::sort(all, {}, [&](const Member* member) {
      return std::tuple(Load<int32_t>(rows_->Read(member)), rows_->WrittenAt(member),
                        member->key());
    });
    for (Member* member : all) {
      if (HasExpired(rows_->WrittenAt(member), spec().ttl, now())) {
        rows_->Remove(map_, member);
      } else {
        const std::string_view row = rows_->ReadBlob(member);
        Put(change, OrdinalOf(row), SortKeyOf(row), member->key());
      }
    }
  }

  void Forget(const Change& change, Member* list) override {
    for (ListCursor at = lists().First(change.lists, list); at; lists().Advance(change.lists, at)) {
      rows_->Remove(map_, Stored(at.row));
    }
  }

  void EmitStored(RowKind kind, const ListCursor& at, const Change& change, int64_t rank) override {
    Emit(kind, at.member == nullptr ? at.row : rows_->ReadBlob(Stored(at.row)), change.cause, rank);
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    const auto row_keys =
        EncodeKeys(row_key_type_, batch.Project(row_key_, arena()), batch.size, arena());
    const auto maps = rows_->Probe(keys, {}, arena());
    rows_->Prefetch(maps, row_keys);
    for (const Change& change : ReadChanges(batch, keys, Lookups::kFew)) {
      map_ = maps[change.cause];
      Enter(change);
      if (Member* stored = rows_->Get(map_, row_keys[change.cause])) {
        Update(change, stored);
      } else if (Admits(change)) {
        Insert(change, rows_->Add(map_, row_keys[change.cause]));
      }
    }
  }

  void Insert(const Change& change, Member* stored) {
    Member* group = PutRow(change, stored);
    if (shifts_ranks()) return RankNewRow(change, group);
    if (size() > change.end) {
      Member* evicted = Stored(TakeLast(change));
      Emit(RowKind::kDelete, rows_->ReadBlob(evicted), change.cause);
      rows_->Remove(map_, evicted);
    }
    Emit(RowKind::kInsert, change.row, change.cause);
  }

  void Update(const Change& change, Member* stored) {
    const std::string_view old = rows_->ReadBlob(stored);
    const Key old_ordinal = OrdinalOf(old);
    const int order = change.ordinal.bytes().compare(old_ordinal.bytes());
    if (shifts_ranks())
      return UpdateRanks(change, stored, Locate(change, old_ordinal, stored), order);
    if (order == 0 && this->order().SameKey(old.data(), change.row.data())) {
      rows_->WriteBlob(map_, stored, 0, change.row);
    } else {
      Move(change, stored, Locate(change, old_ordinal, stored));
    }
    Emit(RowKind::kUpdateBefore, old, change.cause);
    Emit(RowKind::kUpdateAfter, change.row, change.cause);
  }

  // `order` is negative if the row improves.
  void UpdateRanks(const Change& change, Member* stored, const Place& from, int order) {
    const ListCursor old = {.row = rows_->ReadBlob(stored)};
    const ListCursor input = {.row = change.row};
    if (this->order().has_floats()) {
      RequireFound(from.group, order == 0 ? change.sort_key : SortKeyOf(old.row));
    }
    const int64_t old_rank = RankOf(change, from);
    if (order == 0) {
      rows_->WriteBlob(map_, stored, 0, change.row);
      EmitRanked(RowKind::kUpdateBefore, old, change, old_rank);
      return EmitRanked(RowKind::kUpdateAfter, input, change, old_rank);
    }
    Member* group = Move(change, stored, from);
    const int64_t rank = RowsBefore(change, group) + counts().Count(group);
    if (order < 0) return Promote(change, group, rank, old, old_rank);

    // The plan rules this out, but it happens when state before this operator has expired.
    RequireFound(group, change.sort_key);
    EmitRanked(RowKind::kUpdateBefore, old, change, old_rank);
    Walk walk{counts().First(change.counts)};
    walk.at = lists().First(change.lists, ListOf(change, walk.group));
    for (int64_t passed = 1; passed < rank; ++passed, Step(change, walk)) {
      if (passed < old_rank) continue;
      EmitRanked(RowKind::kUpdateBefore, walk.at, change, passed + 1);
      EmitRanked(RowKind::kUpdateAfter, walk.at, change, passed);
    }
    EmitRanked(RowKind::kUpdateAfter, input, change, rank);
  }

  // The old row is retracted before the new one appears, since they have one key.
  void Promote(const Change& change, Member* group, int64_t rank, const ListCursor& old,
               int64_t old_rank) {
    if (!IsFoundBy(group, change.sort_key)) {
      if (size() > change.end) return Trim(change);
      if (size() != old_rank) FailOnLostRow("java.lang.IllegalArgumentException");
      EmitRanked(RowKind::kUpdateBefore, old, change, old_rank);
      return LoseRow(change);
    }
    ListCursor moving = {.row = change.row};
    for (Walk walk{group}; rank <= std::min(old_rank, change.end); ++rank) {
      if (rank < old_rank && Step(change, walk)) {
        EmitRanked(RowKind::kUpdateBefore, walk.at, change, rank);
      }
      if (moving.member == nullptr) EmitRanked(RowKind::kUpdateBefore, old, change, old_rank);
      EmitRanked(RowKind::kUpdateAfter, moving, change, rank);
      moving = walk.at;
    }
    if (old_rank > change.end) Trim(change);
  }

  Member* Stored(std::string_view row_key) {
    Member* stored = rows_->Get(map_, Key::Of(row_key));
    MILLRACE_CHECK(stored != nullptr, "a buffered row is not stored");
    return stored;
  }

  Place Locate(const Change& change, const Key& ordinal, const Member* stored) {
    Member* group = counts().Get(change.counts, ordinal);
    MILLRACE_CHECK(group != nullptr, "a stored row is not buffered");
    return {group, lists().Search(change.lists, ListOf(change, group), stored->key())};
  }

  int64_t RankOf(const Change& change, const Place& place) {
    int64_t rank = RowsBefore(change, place.group) + 1;
    for (ListCursor at = lists().First(change.lists, place.at.list); !at.IsAt(place.at); ++rank) {
      lists().Advance(change.lists, at);
    }
    return rank;
  }

  void RequireFound(const Member* group, const Key& sort_key) {
    if (!IsFoundBy(group, sort_key)) FailOnLostRow("java.lang.RuntimeException");
  }

  Member* PutRow(const Change& change, Member* stored) {
    Member* group = Put(change, change.ordinal, change.sort_key, stored->key());
    rows_->WriteBlob(map_, stored, 0, change.row);
    Store(rows_->Write(map_, stored), static_cast<int32_t>(counts().Count(group)));
    return group;
  }

  // To the end of the group that the change gives it, which is returned.
  Member* Move(const Change& change, Member* stored, const Place& from) {
    const bool leaves_others = counts().Count(from.group) > 1;
    Take(change, from.group, from.at);
    Member* group = PutRow(change, stored);
    if (!leaves_others) return group;
    int32_t place = 1;
    for (ListCursor at = lists().First(change.lists, from.at.list); at; ++place) {
      Member* other = Stored(at.row);
      if (Load<int32_t>(rows_->Read(other)) != place) Store(rows_->Write(map_, other), place);
      lists().Advance(change.lists, at);
    }
    return group;
  }

  const std::vector<int> row_key_;
  const Type row_key_type_;
  MapTable* rows_ = nullptr;
  KeyEntry* map_ = nullptr;  // The current change's partition in `rows_`.
};

}  // namespace

std::unique_ptr<Operator> MakeExpiringTopN(RankingSpec spec, const std::vector<SortField>& order,
                                           RankRange range) {
  return std::make_unique<ExpiringTopN>(std::move(spec), order, range);
}

std::unique_ptr<Operator> MakeUpdatableTopN(RankingSpec spec, const std::vector<SortField>& order,
                                            RankRange range, std::vector<int> row_key) {
  return std::make_unique<UpdatableTopN>(std::move(spec), order, range, std::move(row_key));
}

}  // namespace millrace
