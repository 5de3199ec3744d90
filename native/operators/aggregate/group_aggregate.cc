// A batch takes three passes. The first follows only each key's row count, which tells where groups
// begin and end. Then each aggregate runs over all rows and writes its result after every one.
// The last picks the changes from those columns.
#include "operators/aggregate/group_aggregate.h"

#include <algorithm>
#include <utility>

#include "core/pick.h"
#include "operators/aggregate/accumulator_table.h"
#include "operators/numbering.h"

namespace millrace {
namespace {

// What a row does to its group.
enum class Step : uint8_t { kNothing, kBegin, kUpdate, kEnd };

// Where one key stands after the rows so far.
struct KeyProgress {
  int64_t row_count;
  uint32_t group;
  uint32_t result;  // Its latest, as in ResultTrace::previous.
};

struct Steps {
  GroupedRows rows;
  const Step* steps;
  const uint32_t* previous;
  std::span<const KeyProgress> keys;
};

class GroupAggregate final : public Operator {
 public:
  GroupAggregate(GroupAggregateOptions options, Accumulators accumulators)
      : options_(std::move(options)),
        key_type_(options_.input.Project(options_.grouping)),
        accumulators_(std::move(accumulators)) {}

  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    if (const auto& serialized = accumulators_.serialized_rows()) {
      table_.DeclareSerialized(state, *serialized, key_type_, options_.ttl);
    } else {
      table_.Declare(state, "accState", key_type_, false, accumulators_.row_type(), options_.ttl);
    }
    accumulators_.DeclareViews(state, key_type_, false, options_.ttl);
  }

  void Process(int /*input*/, const Batch& batch, Output& out) override {
    if (batch.size <= accumulators_.most_traced_rows()) return Trace(batch, out);
    for (uint32_t first = 0, size = 0; first < batch.size; first += size) {
      if (first != 0) out.host().CheckCancelled();
      size = std::min<size_t>(batch.size - first, accumulators_.most_traced_rows());
      slice_arena_.Reset();
      Trace(batch.Slice(first, size, slice_arena_), out);
    }
  }

 private:
  void Trace(const Batch& batch, Output& out) {
    arena_.Reset();
    const std::span<Key> keys =
        EncodeKeys(key_type_, batch.Project(options_.grouping, arena_), batch.size, arena_);
    const std::span<KeyEntry*> row_entries = table_.Probe(keys, {}, arena_);
    const Numbering numbering = Numbering::Of(row_entries, arena_);
    const std::span<KeyEntry*> entries = Pick(row_entries, numbering.first_rows, arena_);
    const std::span<const char*> stored = table_.Read(entries, arena_);

    Steps steps = FollowRowCounts(batch, keys, numbering, stored);
    if (steps.rows.groups.size() < batch.size) {
      Batch before = batch;
      before.size = static_cast<uint32_t>(steps.rows.groups.size());
      if (before.size != 0) Trace(before, out);
      FailOnRetraction();
    }
    accumulators_.Start(Places{steps.rows.keys}, arena_);
    accumulators_.Load(stored, arena_);
    steps.rows.host = &out.host();
    const bool emits_always = options_.ttl != 0 || accumulators_.always_changes();
    uint8_t* changed = emits_always ? nullptr : arena_.AllocateZeroed<uint8_t>(batch.size);
    AggregateFailure failure;
    const std::span<Column> results = accumulators_.UpdateAndTrace(
        steps.rows, {.previous = steps.previous, .changed = changed, .failure = &failure}, arena_);
    if (failure.error) {
      Batch before = batch;
      before.size = failure.row;
      EmitChanges(before, steps, changed, results, out);
      std::rethrow_exception(failure.error);
    }
    Store(entries, steps.keys);
    EmitChanges(batch, steps, changed, results, out);
    state_->EndBatch();
  }

  // A key's first group has the key's number. Stops at a retraction that must fail.
  Steps FollowRowCounts(const Batch& batch, std::span<const Key> keys, const Numbering& numbering,
                        std::span<const char* const> stored) {
    const uint32_t size = batch.size;
    uint32_t group_count = numbering.count();
    auto* progress = arena_.Allocate<KeyProgress>(group_count);
    auto* group_keys = arena_.Allocate<Key>(group_count + size);
    for (uint32_t key = 0; key < group_count; ++key) {
      const int64_t row_count = stored[key] == nullptr ? 0
                                : options_.retracts    ? accumulators_.RowCount(stored[key])
                                                       : 1;
      progress[key] = {row_count, key, size + key};
      group_keys[key] = keys[numbering.first_rows[key]];
    }

    int8_t* signs = SignsOf(batch, arena_);
    auto* groups = arena_.Allocate<uint32_t>(size);
    auto* steps = arena_.Allocate<Step>(size);
    auto* previous = arena_.Allocate<uint32_t>(size);
    auto* last_rows = arena_.Allocate<uint32_t>(size);
    uint32_t row = 0;
    for (; row < size; ++row) {
      KeyProgress& key = progress[numbering.numbers[row]];
      groups[row] = key.group;
      previous[row] = std::exchange(key.result, row);
      if (signs[row] > 0) {
        steps[row] = key.row_count++ == 0 ? Step::kBegin : Step::kUpdate;
      } else if (key.row_count == 0) {
        steps[row] = Step::kNothing;
        signs[row] = 0;
      } else if (!options_.retracts) {
        break;
      } else if (--key.row_count != 0) {
        steps[row] = Step::kUpdate;
      } else {
        steps[row] = Step::kEnd;
        last_rows[group_count - numbering.count()] = row;
        group_keys[group_count] = keys[row];
        key.group = group_count++;
      }
    }
    return {.rows = {.columns = batch.columns,
                     .groups = {groups, row},
                     .signs = signs,
                     .keys = {group_keys, group_count},
                     .last_rows = {last_rows, group_count - numbering.count()}},
            .steps = steps,
            .previous = previous,
            .keys = {progress, numbering.count()}};
  }

  void Store(std::span<KeyEntry* const> entries, std::span<const KeyProgress> keys) {
    auto* kept = arena_.Allocate<KeyEntry*>(keys.size());
    auto* groups = arena_.Allocate<uint32_t>(keys.size());
    size_t count = 0;
    for (size_t key = 0; key < keys.size(); ++key) {
      if (keys[key].row_count != 0) {
        kept[count] = entries[key];
        groups[count++] = keys[key].group;
      } else {
        table_.Remove(entries[key]);
      }
    }
    table_.Write({kept, count}, accumulators_.Encode({groups, count}, arena_));
  }

  void EmitChanges(const Batch& batch, const Steps& steps, const uint8_t* changed,
                   std::span<const Column> results, Output& out) {
    auto* kinds = arena_.Allocate<RowKind>(2 * batch.size);
    auto* input_rows = arena_.Allocate<uint32_t>(2 * batch.size);
    auto* result_rows = arena_.Allocate<uint32_t>(2 * batch.size);
    size_t count = 0;
    const bool emits_update_before = options_.emits_update_before;
    for (uint32_t row = 0, size = batch.size; row < size; ++row) {
      const auto add = [&](RowKind kind, uint32_t result) {
        input_rows[count] = row;
        result_rows[count] = result;
        kinds[count++] = kind;
      };
      const Step step = steps.steps[row];
      if (step == Step::kUpdate) {
        if (changed != nullptr && changed[row] == 0) continue;
        if (emits_update_before) add(RowKind::kUpdateBefore, steps.previous[row]);
        add(RowKind::kUpdateAfter, row);
      } else if (step == Step::kBegin) {
        add(RowKind::kInsert, row);
      } else if (step == Step::kEnd) {
        add(RowKind::kDelete, steps.previous[row]);
      }
    }
    for (size_t first = 0; first < count; first += options_.batch_size) {
      const size_t size = std::min<size_t>(options_.batch_size, count - first);
      Batch changes =
          Gather(batch, {input_rows + first, size}, results, {result_rows + first, size});
      changes.kinds = kinds + first;
      out.Emit(changes);
    }
  }

  Batch Gather(const Batch& batch, Selection input_rows, std::span<const Column> results,
               Selection result_rows) {
    output_arena_.Reset();
    const size_t key_size = options_.grouping.size();
    const std::span columns(output_arena_.Allocate<Column>(key_size + results.size()),
                            key_size + results.size());
    for (size_t i = 0; i < columns.size(); ++i) {
      if (options_.demand.field(i).is_nothing()) {
        columns[i] = Column::Absent(options_.output.children[i], output_arena_);
      } else if (i < key_size) {
        columns[i] = batch.columns[options_.grouping[i]].Gather(input_rows, output_arena_);
      } else {
        columns[i] = results[i - key_size].Gather(result_rows, output_arena_);
      }
    }
    Batch changes = Batch::Of(columns, static_cast<uint32_t>(input_rows.size()));
    changes.timestamps = GatherTimestamps(batch, input_rows, output_arena_);
    return changes;
  }

  const GroupAggregateOptions options_;
  const Type key_type_;
  Accumulators accumulators_;
  StateRegistry* state_ = nullptr;
  AccumulatorTable table_;
  Arena arena_;
  Arena slice_arena_;
  Arena output_arena_;
};

}  // namespace

std::unique_ptr<Operator> MakeGroupAggregate(GroupAggregateOptions options,
                                             Accumulators accumulators) {
  return std::make_unique<GroupAggregate>(std::move(options), std::move(accumulators));
}

}  // namespace millrace
