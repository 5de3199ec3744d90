#include "operators/over/frames.h"

#include <algorithm>
#include <utility>

#include "core/pick.h"
#include "core/row_codec.h"
#include "operators/numbering.h"

namespace millrace {
namespace {

std::span<Column> Concatenate(std::span<const Column> first, std::span<const Column> second,
                              Arena& arena) {
  const size_t size = first.size() + second.size();
  auto* columns = arena.Allocate<Column>(size);
  std::ranges::copy(second, std::ranges::copy(first, columns).out);
  return {columns, size};
}

// Removes the steps before `end`, and returns them as counted from `first`.
Selection TakeBefore(Selection& steps, uint32_t first, uint32_t end, Arena& arena) {
  const auto count = static_cast<size_t>(std::ranges::lower_bound(steps, end) - steps.begin());
  auto* taken = arena.Allocate<uint32_t>(count);
  for (size_t i = 0; i < count; ++i) taken[i] = steps[i] - first;
  steps = steps.subspan(count);
  return {taken, count};
}

}  // namespace

const Column* OverAggregates::Arguments(const Type& input, std::span<const char* const> rows,
                                        const Demand& demand, Host& host, Arena& arena) {
  const auto fields = DecodeRows(input, rows, demand, arena);
  const Evaluation values =
      constants.Evaluate(Batch::Of(fields, static_cast<uint32_t>(rows.size())), host, arena);
  values.RethrowFailure();
  return Concatenate(fields, values.columns, arena).data();
}

Batch RowsWithResults(const OverSpec& spec, std::span<const char* const> rows,
                      std::span<const Column> results, Selection steps, Arena& arena) {
  const auto fields = DecodeRows(spec.input, Pick(rows, steps, arena), spec.demand, arena);
  const std::span<Column> columns = Concatenate(fields, results, arena);
  for (Column& result : columns.subspan(fields.size())) result = result.Gather(steps, arena);
  return Batch::Of(columns, static_cast<uint32_t>(steps.size()));
}

Frames::Frames(const OverSpec& spec, OverAggregates aggregates)
    : spec_(spec),
      aggregates_(std::move(aggregates)),
      argument_demand_(accumulators_.InputDemand()),
      timestamps_(spec.batch_size) {}

void Frames::Declare(StateRegistry& state, const Type& key, int64_t ttl) {
  table_.Declare(state, "accState", key, false, accumulators_.row_type(), ttl);
  accumulators_.DeclareViews(state, key, false);
}

void Frames::Emit(const Key& key, std::string_view row, bool enters,
                  std::optional<int64_t> timestamp, Output& out) {
  timestamps_.Set(static_cast<uint32_t>(emitting_steps_.size()), timestamp);
  emitting_steps_.push_back(static_cast<uint32_t>(keys_.size()));
  Add(key, row.data(), enters ? 1 : 0, out);
}

void Frames::Forget(const Key& key, Output& out) { Add(key, nullptr, 0, out); }

void Frames::Add(const Key& key, const char* row, int8_t sign, Output& out) {
  keys_.push_back(key);
  rows_.push_back(row);
  signs_.push_back(sign);
  if (keys_.size() < spec_.batch_size) return;
  Flush(out);
  out.host().CheckCancelled();
}

// A key's first group has the key's number, and it gets another each time that it is forgotten.
void Frames::Flush(Output& out) {
  if (keys_.empty()) return;
  arena_.Reset();
  const size_t size = keys_.size();
  const std::span<KeyEntry*> step_entries = table_.Probe(keys_, {}, arena_);
  const Numbering numbering = Numbering::Of(step_entries, arena_);
  const std::span<KeyEntry*> entries = Pick(step_entries, numbering.first_rows, arena_);
  const uint32_t key_count = numbering.count();

  auto* key_groups = arena_.Allocate<uint32_t>(key_count);
  auto* is_forgotten = arena_.Allocate<bool>(key_count);
  auto* group_keys = arena_.Allocate<Key>(key_count + size);
  for (uint32_t key = 0; key < key_count; ++key) {
    key_groups[key] = key;
    group_keys[key] = keys_[numbering.first_rows[key]];
  }
  auto* groups = arena_.Allocate<uint32_t>(size);
  auto* last_steps = arena_.Allocate<uint32_t>(size);
  uint32_t group_count = key_count;
  for (uint32_t step = 0; step < size; ++step) {
    const uint32_t key = numbering.numbers[step];
    groups[step] = key_groups[key];
    is_forgotten[key] = rows_[step] == nullptr;
    if (!is_forgotten[key]) continue;
    last_steps[group_count - key_count] = step;
    group_keys[group_count] = keys_[step];
    key_groups[key] = group_count++;
  }

  accumulators_.Start(Places{{group_keys, group_count}}, arena_);
  accumulators_.Load(table_.Read(entries, arena_), arena_);
  Trace({groups, size}, {last_steps, group_count - key_count}, out);

  size_t kept = 0;
  for (uint32_t key = 0; key < key_count; ++key) {
    if (is_forgotten[key]) {
      table_.Remove(entries[key]);
    } else {
      entries[kept] = entries[key];
      key_groups[kept++] = key_groups[key];
    }
  }
  table_.Write(entries.first(kept), accumulators_.Encode({key_groups, kept}, arena_));
  keys_.clear();
  rows_.clear();
  signs_.clear();
  emitting_steps_.clear();
}

// Where results can be long, a few are emitted at a time.
void Frames::Trace(Selection groups, Selection last_steps, Output& out) {
  // A kernel's accumulators point into its arguments.
  Arena& arena = accumulators_.is_in_jvm() ? trace_arena_ : arena_;
  const auto size = static_cast<uint32_t>(groups.size());
  Selection emitting = emitting_steps_;
  const Column* timestamps = timestamps_.Take(static_cast<uint32_t>(emitting.size()));
  for (uint32_t first = 0, end = 0; first < size; first = end) {
    if (first != 0) out.host().CheckCancelled();
    trace_arena_.Reset();
    const size_t most = accumulators_.most_traced_rows();
    const auto emitted = static_cast<uint32_t>(emitting_steps_.size() - emitting.size());
    end = emitting.size() > most ? emitting[most] : size;
    const Selection wanted = TakeBefore(emitting, first, end, arena);
    const auto rows = std::span(rows_).subspan(first, end - first);
    const std::span<Column> results = accumulators_.UpdateAndTrace(
        {.columns = aggregates_.Arguments(spec_.input, rows, argument_demand_, out.host(), arena),
         .groups = groups.subspan(first, end - first),
         .signs = signs_.data() + first,
         .last_rows = TakeBefore(last_steps, first, end, arena),
         .host = &out.host()},
        {.wanted = wanted}, trace_arena_);
    if (wanted.empty()) continue;
    Batch batch = RowsWithResults(spec_, rows, results, wanted, trace_arena_);
    Column times;
    if (timestamps != nullptr) {
      times = timestamps->Slice(emitted, arena);
      batch.timestamps = &times;
    }
    out.Emit(batch);
  }
}

}  // namespace millrace
