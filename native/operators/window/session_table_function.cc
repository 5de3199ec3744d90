#include "operators/window/session_table_function.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/row_codec.h"
#include "operators/timed/long_state.h"
#include "operators/window/session_operator.h"
#include "operators/window/window_table_function.h"

namespace millrace {
namespace {

SessionSpec SpecOf(const SessionTableFunctionOptions& options) {
  return {.windows = options.windows,
          .heeds_watermark = options.windows.is_event_time(),
          .merge_order_shows = false,
          .timer_service = "session-window-tvf-timers",
          .batch_size = options.batch_size};
}

class SessionTableFunction final : public SessionOperator {
 public:
  explicit SessionTableFunction(SessionTableFunctionOptions options)
      : SessionOperator(options.input, options.partition, SpecOf(options)),
        options_(std::move(options)) {}

  void DeclareState(StateRegistry& state) override {
    SessionOperator::DeclareState(state);
    counts_.Declare(state, "session-window-tvf-counter", key_type());
    table_ = &state.AddSortedMapTable({.name = "session-window-tvf-acc",
                                       .kind = FlinkStateKind::kMap,
                                       .key = key_type(),
                                       .has_namespace = true,
                                       .map_key = Type::Of(TypeId::kBigInt),
                                       .value = options_.input,
                                       .shape = {.blob_count = 1},
                                       .encoding = "big-endian number -> row",
                                       .mirror = {.map_key = Serializer::OpaqueLong(),
                                                  .value = Serializer::Row(options_.input)}});
  }

  void Open(Output& out) override {
    SessionOperator::Open(out);
    out.host().Count(kNullRowtimeCounter, 0);
  }

  void Process(int /*input*/, const Batch& batch, Output& out) override {
    arena().Reset();
    const Batch timed = WithRowtimes(batch, out.host());
    if (timed.size != 0) Add(timed, out.host());
    state().EndBatch();
  }

 private:
  Batch WithRowtimes(const Batch& batch, Host& host) {
    if (!options_.windows.is_event_time()) return batch;
    const Column& times = batch.columns[options_.windows.field];
    if (NullsIfAny(times.nulls, batch.size) == nullptr) return batch;
    auto* first = arena().Allocate<uint32_t>(batch.size);
    const auto is_timed = [&](uint32_t row) { return !times.IsNull(row); };
    const Selection rows(first, std::ranges::copy_if(AllRows(batch.size), first, is_timed).out);
    host.Count(kNullRowtimeCounter, static_cast<int64_t>(batch.size - rows.size()));
    return batch.Gather(rows, arena());
  }

  void Add(const Batch& batch, Host& host) {
    const std::span<Key> keys = KeysOf(batch);
    const std::span<int64_t> numbers = Number(keys);
    const PlacedRows placed = Place(batch, keys, host);
    const auto rows =
        EncodeRows(options_.input, batch.fields(), batch.size, RowForm::kStored, arena());
    const auto maps = table_->Probe(placed.homes.keys, placed.homes.namespaces, arena());
    for (size_t i = 0; i < maps.size(); ++i) {
      const uint32_t row = placed.rows[i];
      const_cast<char*>(rows[row].data())[0] = static_cast<char>(batch.kind(row));
      Put(maps[i], {reinterpret_cast<const char*>(&numbers[row]), sizeof(uint64_t)}, rows[row]);
    }
    for (size_t i = 0; i < placed.merge_counts.size(); ++i) {
      if (placed.absorbed[i] == placed.homes.namespaces[i]) continue;
      Drain(
          table_->ProbeOne(placed.homes.keys[i], placed.absorbed[i]), host, [] {},
          [&](const Member* member) { Put(maps[i], member->key(), table_->ReadBlob(member)); });
    }
  }

  // Each row's place among those of its key, late ones included, in big-endian bytes.
  std::span<int64_t> Number(std::span<const Key> keys) {
    const std::span<int64_t> numbers = counts_.CountRows(keys, arena());
    for (int64_t& number : numbers) number = static_cast<int64_t>(__builtin_bswap64(number));
    return numbers;
  }

  void Put(KeyEntry* map, std::string_view number, std::string_view row) {
    table_->WriteBlob(map, table_->AddToReplace(map, Key::Of(number)), 0, row);
  }

  // Visits a map's members in order, and clears it. Those that were visited may be dropped from
  // memory after a call of `release`.
  template <typename Release, typename Visit>
  void Drain(KeyEntry* map, Host& host, Release release, Visit visit) {
    for (std::string from;; host.CheckCancelled()) {
      table_->ReadFrom(map, from, kMaxBatchRows, page_);
      std::ranges::for_each(page_, visit);
      const bool has_more = page_.size() == kMaxBatchRows;
      if (has_more) from.assign(page_.back()->key()).push_back('\0');
      if (table_->IsCrowded()) {
        release();
        table_->Shed();
      }
      if (!has_more) break;
    }
    table_->Clear(map);
  }

  void Close(const ClosedSessions& closed, Output& out) override {
    const auto maps = table_->Probe(closed.homes.keys, closed.homes.namespaces, arena());
    for (size_t i = 0; i < maps.size(); ++i) {
      const int64_t time = options_.windows.WindowTime(closed.ends[i]);
      const auto add = [&](const Member* member) {
        rows_.push_back(table_->ReadBlob(member).data());
        starts_.push_back(closed.starts[i]);
        ends_.push_back(closed.ends[i]);
        times_.push_back(time);
        if (rows_.size() == options_.batch_size) Flush(out);
      };
      Drain(
          maps[i], out.host(), [&] { Flush(out); }, add);
    }
    Flush(out);
  }

  void Flush(Output& out) {
    if (rows_.empty()) return;
    output_arena_.Reset();
    const std::span<Column> fields =
        DecodeRows(options_.input, rows_, options_.demand, output_arena_);
    auto* kinds = output_arena_.Allocate<RowKind>(rows_.size());
    std::ranges::transform(rows_, kinds,
                           [](const char* row) { return static_cast<RowKind>(*row); });
    Batch rows = Batch::Of(fields, static_cast<uint32_t>(rows_.size()));
    rows.kinds = kinds;
    out.Emit(WithWindows(rows, {starts_.data(), ends_.data(), times_.data()}, output_arena_));
    rows_.clear();
    starts_.clear();
    ends_.clear();
    times_.clear();
  }

  const SessionTableFunctionOptions options_;
  LongState counts_;
  SortedMapTable* table_ = nullptr;
  std::vector<Member*> page_;

  std::vector<const char*> rows_;
  std::vector<int64_t> starts_;
  std::vector<int64_t> ends_;
  std::vector<int64_t> times_;
  Arena output_arena_;
};

}  // namespace

std::unique_ptr<Operator> MakeSessionTableFunction(SessionTableFunctionOptions options) {
  return std::make_unique<SessionTableFunction>(std::move(options));
}

}  // namespace millrace
