// Rows wait in a queue with the windows that they fire. It is worked off before a row could change
// a result that is still to be computed, so each result is the one just after its row.
#include "operators/window/group_window_aggregate.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "functions/wrapping.h"
#include "operators/timed/long_state.h"
#include "operators/window/result_updates.h"
#include "operators/window/window_accumulators.h"
#include "operators/window/window_rows.h"

namespace millrace {
namespace {

// Between two looks at whether the task is cancelled.
constexpr uint32_t kStepsPerCheck = 4096;

// Keys with a window or a pane each.
struct PlaceList {
  void Add(const Key& key, int64_t name_space) {
    keys.push_back(key);
    namespaces.push_back(name_space);
  }
  void Clear() {
    keys.clear();
    namespaces.clear();
  }
  Places places() const { return {keys, namespaces}; }

  std::vector<Key> keys;
  std::vector<int64_t> namespaces;
};

Slicing PanesOf(Slicing windows) {
  windows.step = std::gcd(windows.size, windows.step);
  return windows;
}

class GroupWindowAggregate final : public Operator {
 public:
  GroupWindowAggregate(GroupWindowOptions options, Accumulators accumulators)
      : options_(std::move(options)),
        spec_(options_.spec),
        windows_(spec_.windows),
        panes_(PanesOf(windows_)),
        key_type_(options_.input.Project(options_.grouping)),
        accumulators_(std::move(accumulators), options_.retracts),
        trigger_(spec_) {}

  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    state.UseNamespaces(FormOfLength(panes_.step));
    accumulators_.Declare(state, key_type_);
    state.UseNamespaces(FormOfLength(windows_.size));
    trigger_.Declare(state, key_type_);
    if (spec_.emits_updates()) updates_.emplace(state, key_type_, options_.output);
    if (spec_.counts_rows) {
      counts_.Declare(state, is_hopping() ? "slide-count-assigner" : "tumble-count-assigner",
                      key_type_);
    }
  }

  void Open(Output& out) override {
    accumulators_.Open(out.host());
    out.host().Count(kLateRowCounter, 0);
  }

  void Process(int /*input*/, const Batch& batch, Output& out) override {
    arena_.Reset();
    const size_t slots = std::bit_ceil(size_t{4} * batch.size);
    Input input{batch,
                EncodeKeys(key_type_, batch.Project(options_.grouping, arena_), batch.size, arena_),
                trigger_.timers(TimeDomain::kProcessingTime) == nullptr ? 0 : out.host().Now(),
                {arena_.AllocateZeroed<uint32_t>(slots), slots},
                out};
    const int64_t dropped = spec_.counts_rows ? AssignByCount(input) : AssignByTime(input);
    WorkOffQueue(input);
    if (dropped != 0) out.host().Count(kLateRowCounter, dropped);
  }

  void AdvanceWatermark(int64_t time, Output& out) override {
    watermark_ = time;
    if (windows_.is_event_time()) FireUpTo(TimeDomain::kEventTime, time, out);
    out.EmitWatermark(time);
  }

  std::optional<int64_t> NextClockTime() const override {
    TimerTable* timers = trigger_.timers(TimeDomain::kProcessingTime);
    return timers == nullptr ? std::nullopt : timers->NextTime();
  }

  void AdvanceClock(int64_t time, Output& out) override {
    FireUpTo(TimeDomain::kProcessingTime, time, out);
  }

 private:
  struct Input {
    uint32_t& LastFiringTurn(uint32_t row) const {
      return firing_turns[keys[row].hash & (firing_turns.size() - 1)];
    }

    const Batch& batch;
    std::span<const Key> keys;
    int64_t now;
    std::span<uint32_t> firing_turns;  // By a key's hash.
    Output& out;
    uint32_t turn = 1;  // Of the queue.
  };

  bool is_hopping() const { return windows_.shape == Slicing::Shape::kHop; }
  bool has_panes() const { return is_hopping() && !spec_.counts_rows; }

  NamespaceForm FormOfLength(int64_t millis) const {
    return spec_.counts_rows ? NamespaceForm{NamespaceForm::Kind::kCountWindow}
                             : NamespaceForm{NamespaceForm::Kind::kTimeWindow, millis};
  }

  bool IsLate(int64_t window) const {
    return windows_.is_event_time() && spec_.CleanupTime(window) <= watermark_;
  }

  // These two return how many rows were dropped.
  int64_t AssignByCount(Input& input) {
    const std::span<int64_t> counts = counts_.CountRows(input.keys, arena_);
    int64_t dropped = 0;
    for (uint32_t row = 0; row < input.batch.size; ++row) {
      const int64_t count = counts[row];
      if (!spec_.fires_when_full()) AwaitFirings(input, row);
      const int64_t last = count / windows_.step;
      int64_t window = last;
      for (; window >= 0 && count - window * windows_.step < windows_.size; --window) {
        Queue(input, row, window);
        Trigger(input, row, window);
      }
      dropped += window == last;
    }
    return dropped;
  }

  int64_t AssignByTime(Input& input) {
    const std::span<int64_t> times = windows_.WallTimes(input.batch, input.now, arena_);
    // By hash, 1 more than a row that fired nothing. Another of its key and pane only repeats that.
    const size_t mask = input.firing_turns.size() - 1;
    auto* quiet_rows = arena_.AllocateZeroed<uint32_t>(mask + 1);
    auto* panes = arena_.Allocate<int64_t>(input.batch.size);
    int64_t dropped = 0;
    for (uint32_t row = 0; row < input.batch.size; ++row) {
      const Key& key = input.keys[row];
      const int64_t pane = panes[row] = panes_.Next(panes_.SliceStart(times[row]));
      AwaitFirings(input, row);
      uint32_t& quiet = quiet_rows[MixHash(key.hash, pane) & mask];
      if (quiet != 0 && panes[quiet - 1] == pane &&
          SameBytes(input.keys[quiet - 1].bytes(), key.bytes())) {
        Queue(input, row, pane);
        continue;
      }
      int64_t start = windows_.SliceStart(times[row]);
      const bool is_stored = !IsLate(WrappingAdd(start, windows_.size));
      if (is_stored) Queue(input, row, pane);
      bool has_window = false;
      bool has_fired = false;
      for (; WrappingSubtract(times[row], start) < windows_.size;
           start = windows_.Previous(start)) {
        const int64_t window = WrappingAdd(start, windows_.size);
        if (IsLate(window)) continue;
        has_window = true;
        has_fired |= Trigger(input, row, window);
      }
      if (is_stored && !has_fired) quiet = row + 1;
      dropped += !is_stored && !has_window;
    }
    return dropped;
  }

  void AwaitFirings(Input& input, uint32_t row) {
    if (input.LastFiringTurn(row) == input.turn) WorkOffQueue(input);
  }

  void Queue(Input& input, uint32_t row, int64_t pane) {
    if (queued_rows_.size() == options_.batch_size) WorkOffQueue(input);
    queued_rows_.push_back(row);
    queued_.Add(input.keys[row], pane);
  }

  bool Trigger(Input& input, uint32_t row, int64_t window) {
    Step(input.out.host());
    if (!trigger_.OnRow(input.keys[row], window, watermark_, input.now)) return false;
    if (firing_.keys.size() == options_.batch_size) WorkOffQueue(input);
    firing_.Add(input.keys[row], window);
    input.LastFiringTurn(row) = input.turn;
    return true;
  }

  // Ends the state's batch, which frees the accumulators and results that this turn replaced.
  void WorkOffQueue(Input& input) {
    ++input.turn;
    turn_arena_.Reset();
    accumulators_.Add(input.batch, queued_rows_, queued_.places(), turn_arena_);
    queued_rows_.clear();
    queued_.Clear();
    Fire(input.out);
    state_->EndBatch();
  }

  void FireUpTo(TimeDomain domain, int64_t time, Output& out) {
    while (true) {
      arena_.Reset();
      const DueTimers due = trigger_.timers(domain)->PopDue(time, options_.batch_size, arena_);
      if (due.keys.empty()) return;
      for (size_t i = 0; i < due.keys.size(); ++i) {
        Step(out.host());
        const int64_t window = due.namespaces[i];
        if (trigger_.OnTimer(domain, due.keys[i], window, due.time)) {
          firing_.Add(due.keys[i], window);
        }
        if (domain == trigger_.window_domain() && due.time == spec_.CleanupTime(window)) {
          trigger_.Clear(due.keys[i], window, due.time);
          expired_.Add(due.keys[i], window);
        }
      }
      turn_arena_.Reset();
      Fire(out);
      DropExpired(out.host());
      state_->EndBatch();
    }
  }

  void Fire(Output& out) {
    if (firing_.keys.empty()) return;
    const Places windows = firing_.places();
    if (has_panes()) {
      accumulators_.StartEmpty(static_cast<uint32_t>(windows.keys.size()), turn_arena_);
      ForEachPane(windows, windows_.size, out.host(),
                  [&](Places panes) { accumulators_.MergeIn(panes, pane_arena_); });
    } else {
      accumulators_.Load(windows, turn_arena_);
    }
    const WindowBounds bounds{Shifted(windows.namespaces, -windows_.size, turn_arena_),
                              windows.namespaces};
    const Batch rows = WindowRows(key_type_, windows.keys, accumulators_.Results(turn_arena_),
                                  options_.properties, bounds, windows_, turn_arena_);
    const Selection kept = accumulators_.NotEmpty(turn_arena_);
    if (updates_ && !options_.packed) {
      updates_->Emit(windows, rows, kept, options_.batch_size, turn_arena_, out);
    } else {
      EmitWindows(rows, kept, options_.packed, out);
    }
    // Flink keeps a full window for ever, but never reads it again.
    if (spec_.fires_when_full()) accumulators_.Clear(windows, turn_arena_);
    firing_.Clear();
  }

  // With each window go the panes that no later one has.
  void DropExpired(Host& host) {
    if (expired_.keys.empty()) return;
    ForEachPane(expired_.places(), std::min(windows_.size, windows_.step), host,
                [&](Places panes) { accumulators_.Clear(panes, pane_arena_); });
    if (updates_) updates_->Clear(expired_.places(), turn_arena_);
    expired_.Clear();
  }

  // Those in the first so many milliseconds of each window, in order.
  template <typename Visit>
  void ForEachPane(Places windows, int64_t millis, Host& host, Visit visit) {
    for (int64_t pane = 1; pane <= millis / panes_.step; ++pane) {
      Step(host);
      pane_arena_.Reset();
      visit(Places{windows.keys,
                   Shifted(windows.namespaces, pane * panes_.step - windows_.size, pane_arena_)});
    }
  }

  static std::span<int64_t> Shifted(std::span<const int64_t> times, int64_t by, Arena& arena) {
    const std::span shifted(arena.Allocate<int64_t>(times.size()), times.size());
    std::ranges::transform(times, shifted.begin(),
                           [by](int64_t time) { return WrappingAdd(time, by); });
    return shifted;
  }

  void Step(Host& host) {
    if (++steps_ % kStepsPerCheck == 0) host.CheckCancelled();
  }

  const GroupWindowOptions options_;
  const GroupWindowSpec& spec_;
  const Slicing& windows_;
  const Slicing panes_;
  const Type key_type_;
  WindowAccumulators accumulators_;
  WindowTrigger trigger_;
  std::optional<ResultUpdates> updates_;
  LongState counts_;
  StateRegistry* state_ = nullptr;
  int64_t watermark_ = std::numeric_limits<int64_t>::min();
  uint32_t steps_ = 0;

  std::vector<uint32_t> queued_rows_;
  PlaceList queued_;
  PlaceList firing_;
  PlaceList expired_;
  Arena arena_;
  Arena turn_arena_;
  Arena pane_arena_;
};

}  // namespace

std::unique_ptr<Operator> MakeGroupWindowAggregate(GroupWindowOptions options,
                                                   Accumulators accumulators) {
  return std::make_unique<GroupWindowAggregate>(std::move(options), std::move(accumulators));
}

}  // namespace millrace
