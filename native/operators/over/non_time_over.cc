#include "operators/over/non_time_over.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/errors.h"
#include "core/pick.h"
#include "functions/wrapping.h"
#include "operators/numbering.h"
#include "operators/over/ordered_ids.h"
#include "operators/over/running_totals.h"
#include "operators/timed/idle_timers.h"
#include "operators/timed/long_state.h"

namespace millrace {
namespace {

constexpr std::string_view kMissingIds = "numOfIdsNotFound";
constexpr std::string_view kMissingSortKeys = "numOfSortKeysNotFound";

// After so many steps the state's batch ends, which frees the accumulators that were replaced.
constexpr uint64_t kStepsPerSlice = 1 << 16;

// An id as a map key: alone, or as the one field of a row.
class IdKey {
 public:
  explicit IdKey(int64_t id) : words_{0, id} {}

  std::string_view in_row() const { return {reinterpret_cast<const char*>(words_.data()), 16}; }
  std::string_view alone() const { return in_row().substr(8); }

 private:
  std::array<int64_t, 2> words_;
};

class NonTimeOver final : public Operator {
 public:
  NonTimeOver(OverSpec spec, OverAggregates aggregates, SortField order,
              std::vector<int> field_results)
      : spec_(std::move(spec)),
        sort_fields_{order.index},
        key_type_(spec_.input.Project(spec_.partition)),
        sort_key_type_(spec_.input.Project(sort_fields_)),
        order_(sort_key_type_, {{0, order.ascending, order.nulls_last}}),
        ttl_(spec_.expires_whole_keys ? 0 : spec_.retention),
        idle_(spec_.retention - ttl_, 0),
        totals_(spec_, std::move(aggregates), std::move(field_results)) {}

  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    const Type id = Type::Of(TypeId::kBigInt);
    const Serializer sort_key = Serializer::KeyRow(sort_key_type_);
    next_ids_.Declare(state, "idState", key_type_, ttl_);

    TableSchema list = BlobState("sortedListState", Type::Of(TypeId::kArray));
    list.value.children = {Type::Row({sort_key_type_, id})};
    list.encoding = kOrderedIdsMapping;
    list.mirror = {.value = Serializer::List(
                       Serializer::Tuple({sort_key, Serializer::List(Serializer::Scalar(id))})),
                   .mapping = std::string(kOrderedIdsMapping)};
    lists_ = &state.AddValueTable(std::move(list));

    rows_ = &state.AddMapTable(MapOfRows("valueMapState", Serializer::Scalar(id), spec_.input));
    accumulators_ = &state.AddMapTable(
        MapOfRows("accMapState", spec_.counts_rows ? Serializer::KeyRow(Type::Row({id})) : sort_key,
                  totals_.row_type()));
    totals_.Declare(state, key_type_);
    if (idle_.is_on()) {
      idle_.Declare(state, "NonTimeUnboundedPrecedingOverCleanupTime", "user-timers", key_type_);
    }
  }

  void Open(Output& out) override {
    totals_.Open(out.host());
    out.host().Count(kMissingIds, 0);
    out.host().Count(kMissingSortKeys, 0);
  }

  void Process(int /*input*/, const Batch& batch, Output& out) override {
    arena_.Reset();
    const uint32_t size = batch.size;
    const Input input{batch,
                      EncodeKeys(key_type_, batch.Project(spec_.partition, arena_), size, arena_),
                      EncodeRows(spec_.input, batch.fields(), size, RowForm::kStored, arena_),
                      EncodeRows(sort_key_type_, batch.Project(sort_fields_, arena_), size,
                                 RowForm::kKey, arena_),
                      out};
    idle_.Postpone(input.keys, out.host());
    for (uint32_t row = 0; row < size;) row = ApplySlice(input, row);
  }

  std::optional<int64_t> NextClockTime() const override {
    return idle_.is_on() ? idle_.timers().NextTime() : std::nullopt;
  }

  void AdvanceClock(int64_t time, Output& out) override {
    if (!idle_.is_on()) return;
    const auto fire = [&](const Firing& due) {
      idle_.ForEachIdle(due, [&](size_t timer) { Forget(due.keys[timer]); });
    };
    FireTimers(idle_.timers(), time, spec_.batch_size, *state_, arena_, out.host(), fire);
  }

 private:
  struct Input {
    const Batch& batch;
    std::span<const Key> keys;
    std::span<const std::string_view> rows;
    std::span<const std::string_view> sort_keys;
    Output& out;
  };

  struct Partition {
    KeyEntry* list = nullptr;
    KeyEntry* next_id = nullptr;
    KeyEntry* rows = nullptr;
    KeyEntry* accumulators = nullptr;
    OrderedIds ids = {};
    bool has_changed = false;
    RunningTotals::Mark end = {};  // Of its last walk, which like each went to the last row.
  };

  TableSchema BlobState(std::string name, Type value) const {
    return {.name = std::move(name),
            .key = key_type_,
            .value = std::move(value),
            .shape = {.blob_count = 1},
            .encoding = "row",
            .ttl = ttl_};
  }

  TableSchema MapOfRows(std::string name, const Serializer& map_key, const Type& row) const {
    TableSchema schema = BlobState(std::move(name), row);
    schema.kind = FlinkStateKind::kMap;
    schema.map_key = map_key.type;
    schema.mirror = {.map_key = map_key, .value = Serializer::Row(row)};
    return schema;
  }

  void Forget(const Key& key) {
    next_ids_.Clear(next_ids_.ProbeOne(key));
    if (KeyEntry* list = lists_->ProbeOne(key); lists_->Has(list)) lists_->Remove(list);
    rows_->Clear(rows_->ProbeOne(key));
    accumulators_->Clear(accumulators_->ProbeOne(key));
  }

  // Applies one or more rows from `first` on, and returns the next.
  uint32_t ApplySlice(const Input& input, uint32_t first) {
    slice_arena_.Reset();
    const auto lists = lists_->Probe(input.keys.subspan(first), {}, slice_arena_);
    const Numbering numbering = Numbering::Of(lists, slice_arena_);
    const auto keys = Pick(input.keys.subspan(first), numbering.first_rows, slice_arena_);
    const auto next_ids = next_ids_.Probe(keys, slice_arena_);
    const auto rows = rows_->Probe(keys, {}, slice_arena_);
    const auto accumulators = accumulators_->Probe(keys, {}, slice_arena_);

    const uint64_t limit = totals_.work() + kStepsPerSlice;
    const size_t bytes_before = state_->touched_bytes();
    uint32_t row = first;
    do {
      const uint32_t key = numbering.numbers[row - first];
      if (key == partitions_.size()) {
        partitions_.push_back({lists[row - first], next_ids[key], rows[key], accumulators[key]});
        partitions_.back().ids.Unpack(lists_->ReadBlob(lists[row - first]));
      }
      if (IsAccumulate(input.batch.kind(row))) {
        Insert(partitions_[key], input, row);
      } else {
        Retract(partitions_[key], input, row);
      }
    } while (++row < input.batch.size && totals_.work() < limit &&
             !state_->HasOutgrown(bytes_before));

    totals_.Flush();
    for (const Partition& partition : partitions_) {
      if (!partition.has_changed) continue;
      packed_.clear();
      partition.ids.Pack(packed_);
      lists_->WriteBlob(partition.list, 0, packed_);
    }
    partitions_.clear();
    state_->EndBatch();
    return row;
  }

  void Insert(Partition& partition, const Input& input, uint32_t row) {
    OrderedIds& ids = partition.ids;
    const std::string_view sort_key = input.sort_keys[row];
    const size_t first = ids.Find(sort_key, order_);
    const bool has_peers =
        first < ids.size() && order_.Compare(ids.sort_key(first).data(), sort_key.data()) == 0;
    const size_t place = has_peers ? ids.EndOfPeers(first) : first;
    const bool has_start = Begin(partition, spec_.counts_rows ? place : first, input, row);
    if (has_peers && spec_.counts_rows && !has_start) FailOnExpiry();

    const int64_t id = next_ids_.Get(partition.next_id).value_or(INT64_MIN);
    next_ids_.Set(partition.next_id, WrappingAdd<int64_t>(id, 1));
    ids.Insert(first, place, id, sort_key);
    rows_->WriteBlob(partition.rows,
                     rows_->AddToReplace(partition.rows, Key::Of(IdKey(id).alone())), 0,
                     input.rows[row]);

    const bool revises_peers = has_peers && !spec_.counts_rows;
    if (revises_peers) {
      EnterAll(partition, first, place + 1);
      Revise(partition, first, place, Read(AccumulatorAt(partition, first)));
    }
    totals_.Emit(input.batch.kind(row), input.rows[row], !revises_peers);
    const IdKey id_key(id);
    Store(partition, accumulators_->AddToReplace(partition.accumulators,
                                                 Key::Of(AccumulatorKey(ids, place, id_key))));
    Finish(partition, place + 1);
  }

  void Retract(Partition& partition, const Input& input, uint32_t row) {
    OrderedIds& ids = partition.ids;
    const size_t first = ids.Find(input.sort_keys[row], order_);
    if (first == ids.size()) return input.out.host().Count(kMissingSortKeys, 1);
    const size_t end = ids.EndOfPeers(first);
    // ROWS takes the first equal row, and RANGE the last.
    size_t place = end;
    for (size_t peer = first; peer < end && (place == end || !spec_.counts_rows); ++peer) {
      if (RowAt(partition, peer) == input.rows[row]) place = peer;
    }
    if (place == end) return input.out.host().Count(kMissingIds, 1);

    // The rows that share the accumulator.
    const size_t from = spec_.counts_rows ? place : first;
    const size_t to = spec_.counts_rows ? place + 1 : end;
    Begin(partition, from, input, row);
    for (size_t peer = from; peer < to; ++peer) {
      // As in Flink, the copies that stay are left out too, until the next walk passes them.
      const std::string_view stored = RowAt(partition, peer);
      if (stored != input.rows[row]) totals_.Enter(stored);
    }
    Member* accumulator = AccumulatorAt(partition, place);
    const char* before = Read(accumulator);
    Revise(partition, from, place, before);
    totals_.EmitWith(RowKind::kDelete, input.rows[row], before);
    Revise(partition, place + 1, to, before);
    if (to - from == 1) {
      accumulators_->Remove(partition.accumulators, accumulator);
    } else {
      Store(partition, accumulator);
    }
    rows_->Remove(partition.rows, FindRow(partition, place));
    ids.Erase(place);
    Finish(partition, to - 1);
  }

  // Starts a walk with the accumulator of the rows before `position`, and returns whether there is
  // one.
  bool Begin(Partition& partition, size_t position, const Input& input, uint32_t row) {
    const bool is_pending = totals_.IsPending(partition.end);
    const bool appends = is_pending && partition.end.group && position == partition.ids.size();
    if (is_pending && !appends) totals_.Flush();
    Prefetch(partition, position);
    const char* start = nullptr;
    if (position != 0 && !appends) {
      const Member* previous = FindAccumulator(partition, position - 1);
      if (previous != nullptr) start = Read(previous);
    }
    totals_.Begin(input.keys[row], start, TimestampOf(input.batch, row), input.out);
    if (appends) totals_.ContinueFrom(partition.end);
    return appends || start != nullptr;
  }

  // Updates the rows from `position` on.
  void Finish(Partition& partition, size_t position) {
    while (position < partition.ids.size()) {
      const size_t end = spec_.counts_rows ? position + 1 : partition.ids.EndOfPeers(position);
      // Flink asks for the result before once the rows have entered, and views would show that.
      const bool is_alone = end == position + 1 && !totals_.has_views();
      if (!is_alone) EnterAll(partition, position, end);
      Member* accumulator = AccumulatorAt(partition, position);
      Revise(partition, position, end, Read(accumulator), is_alone);
      Store(partition, accumulator);
      position = end;
    }
    partition.has_changed = true;
    partition.end = totals_.mark();
    if (totals_.has_views()) totals_.ClearViews();
  }

  void EnterAll(Partition& partition, size_t first, size_t end) {
    for (; first < end; ++first) totals_.Enter(RowAt(partition, first));
  }

  void Revise(Partition& partition, size_t first, size_t end, const char* before,
              bool enter = false) {
    for (; first < end; ++first) {
      const std::string_view row = RowAt(partition, first);
      totals_.EmitWith(RowKind::kUpdateBefore, row, before);
      totals_.Emit(RowKind::kUpdateAfter, row, enter);
    }
  }

  void Store(Partition& partition, Member* accumulator) {
    totals_.Store(*accumulators_, partition.accumulators, accumulator);
  }

  // Reads from disk together what a walk from `position` needs.
  void Prefetch(Partition& partition, size_t position) {
    if (rows_->is_whole() && accumulators_->is_whole()) return;
    for (const OrderedIds& ids = partition.ids; position < ids.size();) {
      const size_t count = std::min<size_t>(ids.size() - position, kMaxBatchRows);
      std::vector<IdKey> id_keys;
      id_keys.reserve(count);
      std::vector<Key> row_keys;
      std::vector<Key> accumulator_keys;
      for (; id_keys.size() < count; ++position) {
        const IdKey& id = id_keys.emplace_back(ids.id(position));
        row_keys.push_back(Key::Of(id.alone()));
        accumulator_keys.push_back(Key::Of(AccumulatorKey(ids, position, id)));
      }
      rows_->Prefetch(std::vector(count, partition.rows), row_keys);
      accumulators_->Prefetch(std::vector(count, partition.accumulators), accumulator_keys);
    }
  }

  std::string_view AccumulatorKey(const OrderedIds& ids, size_t position, const IdKey& id) const {
    return spec_.counts_rows ? id.in_row() : ids.sort_key(position);
  }

  // Or nullptr, also for one that this walk has added and not yet written.
  Member* FindAccumulator(Partition& partition, size_t position) {
    const IdKey id(partition.ids.id(position));
    Member* member = accumulators_->Get(partition.accumulators,
                                        Key::Of(AccumulatorKey(partition.ids, position, id)));
    return member != nullptr && !accumulators_->ReadBlob(member).empty() ? member : nullptr;
  }
  Member* AccumulatorAt(Partition& partition, size_t position) {
    return Require(FindAccumulator(partition, position));
  }
  const char* Read(const Member* accumulator) const {
    return accumulators_->ReadBlob(accumulator).data();
  }

  Member* FindRow(Partition& partition, size_t position) {
    return Require(rows_->Get(partition.rows, Key::Of(IdKey(partition.ids.id(position)).alone())));
  }
  std::string_view RowAt(Partition& partition, size_t position) {
    return rows_->ReadBlob(FindRow(partition, position));
  }

  Member* Require(Member* member) {
    if (member == nullptr) FailOnExpiry();
    return member;
  }

  // Rows and accumulators expire one by one, while each change renews the list of their ids.
  [[noreturn]] void FailOnExpiry() {
    totals_.Flush();
    throw UserError("java.lang.NullPointerException",
                    "An OVER window needs a row or an accumulator that is no longer in its state. "
                    "If it has expired, raise table.exec.state.ttl.");
  }

  const OverSpec spec_;
  const std::vector<int> sort_fields_;
  const Type key_type_;
  const Type sort_key_type_;
  const SortOrder order_;
  const int64_t ttl_;
  IdleTimers idle_;
  RunningTotals totals_;

  StateRegistry* state_ = nullptr;
  LongState next_ids_;
  ValueTable* lists_ = nullptr;
  MapTable* rows_ = nullptr;
  MapTable* accumulators_ = nullptr;

  Arena arena_;
  Arena slice_arena_;
  std::vector<Partition> partitions_;  // Of the slice.
  std::string packed_;
};

}  // namespace

std::unique_ptr<Operator> MakeNonTimeOver(OverSpec spec, OverAggregates aggregates, SortField order,
                                          std::vector<int> field_results) {
  return std::make_unique<NonTimeOver>(std::move(spec), std::move(aggregates), order,
                                       std::move(field_results));
}

}  // namespace millrace
