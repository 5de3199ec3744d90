#include "operators/window/window_aggregate.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "core/pick.h"
#include "operators/aggregate/accumulator_table.h"
#include "operators/numbering.h"
#include "operators/window/held_rows.h"
#include "operators/window/slice_buffer.h"
#include "operators/window/window_rows.h"

namespace millrace {
namespace {

constexpr int64_t kNoWatermark = std::numeric_limits<int64_t>::min();
// Between two looks at whether the task is cancelled.
constexpr uint32_t kStepsPerCheck = 256;

// Lateness, timers and firing. The subclasses differ in how rows reach the state.
class KeyedWindows : public Operator {
 public:
  KeyedWindows(WindowAggregateOptions options, Accumulators accumulators)
      : options_(std::move(options)),
        slicing_(options_.slicing),
        key_type_(options_.input.Project(options_.grouping)),
        accumulators_(std::move(accumulators)),
        schedule_(slicing_, kNoWatermark) {}

  void DeclareState(StateRegistry& state) final {
    state_ = &state;
    table_.Declare(state, "window-aggs", key_type_, true, accumulators_.row_type());
    accumulators_.DeclareViews(state, key_type_, true);
    const TimeDomain domain =
        slicing_.is_event_time() ? TimeDomain::kEventTime : TimeDomain::kProcessingTime;
    timers_ = &state.AddTimers("window-timers", domain, key_type_, true);
  }

  void Open(Output& out) final {
    accumulators_.Open(out.host());
    watermark_ = out.host().CurrentWatermark();
    out.host().Count(kLateRowCounter, 0);
  }

  void Process(int /*input*/, const Batch& batch, Output& out) final {
    arena_.Reset();
    const std::span<int64_t> slices = slicing_.Assign(batch, out.host(), arena_);
    const Selection kept = AdmitLateRows(batch, slices, out.host());
    if (kept.size() == batch.size) {
      Add(batch, slices);
    } else {
      out.host().Count(kLateRowCounter, static_cast<int64_t>(batch.size - kept.size()));
      if (!kept.empty()) Add(batch.Gather(kept, arena_), Pick(slices, kept, arena_));
    }
    state_->EndBatch();
  }

  void AdvanceWatermark(int64_t time, Output& out) final {
    if (time > watermark_ && slicing_.is_event_time()) {
      if (schedule_.Advance(time)) Flush();
      FireUpTo(time, out);
    }
    watermark_ = std::max(watermark_, time);
    out.EmitWatermark(watermark_);
  }

  std::optional<int64_t> NextClockTime() const final {
    return slicing_.is_event_time() ? std::nullopt : timers_->NextTime();
  }

  void AdvanceClock(int64_t time, Output& out) final {
    for (auto next = NextClockTime(); next && *next <= time; next = NextClockTime()) {
      if (schedule_.Advance(*next)) Flush();
      FireUpTo(*next, out);
    }
  }

  void PrepareSnapshot(Output& /*out*/) final { Flush(); }

 protected:
  std::span<Key> KeysOf(const Batch& batch) {
    return EncodeKeys(key_type_, batch.Project(options_.grouping, arena_), batch.size, arena_);
  }

  // Starts an accumulator for each entry, from what it holds.
  void Load(std::span<KeyEntry* const> entries, Places places) {
    accumulators_.Start(places, arena_);
    accumulators_.Load(table_.Read(entries, arena_), arena_);
  }

  void Store(std::span<KeyEntry* const> entries) {
    const Selection groups = AllRows(static_cast<uint32_t>(entries.size()));
    table_.Write(entries, accumulators_.Encode(groups, arena_));
  }

  // For the slices whose own window is still to fire.
  void SetTimers(std::span<const Key> keys, std::span<const int64_t> slices) {
    for (size_t i = 0; i < keys.size(); ++i) {
      if (!HasFired(slices[i])) SetTimer(keys[i], slices[i]);
    }
  }

  void Flush() {
    MoveBufferToState();
    schedule_.NoteFlushed();
  }

  const WindowAggregateOptions options_;
  const Slicing slicing_;
  const Type key_type_;
  Accumulators accumulators_;
  FlushSchedule schedule_;
  StateRegistry* state_ = nullptr;
  AccumulatorTable table_;
  Arena arena_;

 private:
  virtual void Add(const Batch& batch, std::span<const int64_t> slices) = 0;
  virtual void MoveBufferToState() = 0;

  bool HasFired(int64_t window) const {
    return slicing_.is_event_time() && slicing_.HasFired(window, watermark_);
  }

  // Around a change of the zone's offset, a later window can fire first.
  bool AnyHasFired(std::span<const int64_t> windows) const {
    if (slicing_.zone.is_fixed()) return HasFired(std::ranges::min(windows));
    for (size_t i = 0; i < windows.size(); ++i) {
      if ((i == 0 || windows[i] != windows[i - 1]) && HasFired(windows[i])) return true;
    }
    return false;
  }

  void SetTimer(const Key& key, int64_t window) {
    timers_->Register(key, window, slicing_.FiringTime(window));
  }

  // The rows that have a window left. Those that missed some get a timer for the first that they
  // did not miss, and the slice in which it will look for them.
  Selection AdmitLateRows(const Batch& batch, std::span<int64_t> slices, Host& host) {
    if (!AnyHasFired(slices)) return AllRows(batch.size);
    const std::span<Key> keys = KeysOf(batch);
    auto* kept = arena_.Allocate<uint32_t>(batch.size);
    size_t count = 0;
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (int64_t window = slices[row]; HasFired(window)) {
        if (HasFired(slicing_.LastWindow(window))) continue;
        if (slicing_.shape == Slicing::Shape::kCumulate) slices[row] = slicing_.FirstSlice(window);
        for (; HasFired(window); Step(host)) window = slicing_.Next(window);
        SetTimer(keys[row], window);
      }
      kept[count++] = row;
    }
    return {kept, count};
  }

  // Timers of one window. Those of the others in a skipped hour, which have the same time, stay.
  DueTimers PopWindow(int64_t time) {
    const DueTimers due = timers_->PopDue(time, options_.batch_size, arena_);
    if (due.keys.empty() || slicing_.zone.is_fixed()) return due;
    const int64_t window = std::ranges::min(due.namespaces);
    size_t count = 0;
    for (size_t i = 0; i < due.keys.size(); ++i) {
      if (due.namespaces[i] == window) {
        due.keys[count++] = due.keys[i];
      } else {
        timers_->Register(due.keys[i], due.namespaces[i], due.time);
      }
    }
    return {due.time, due.keys.first(count), Repeat(window, count, arena_)};
  }

  void FireUpTo(int64_t time, Output& out) {
    while (true) {
      arena_.Reset();
      const DueTimers due = PopWindow(time);
      if (due.keys.empty()) break;
      Step(out.host());
      const int64_t window = due.namespaces[0];
      const Selection groups = !slicing_.shares_slices() ? CloseAlone(due)
                               : slicing_.shape == Slicing::Shape::kHop
                                   ? CloseHopping(due.keys, window, out.host())
                                   : CloseCumulating(due.keys, window);
      EmitResults(due.keys, groups, window, out);
      ClearExpiredViews(due.keys);
      state_->EndBatch();
    }
  }

  // Each of these leaves the window's accumulators for the keys, expires what no later window
  // reads, and returns the keys that have a result.
  Selection CloseAlone(const DueTimers& due) {
    const std::span<KeyEntry*> entries = table_.Find(due.keys, due.namespaces, arena_);
    Load(entries, {due.keys, due.namespaces});
    Expire(entries, due.namespaces[0]);
    return NotEmpty(due.keys);
  }

  Selection CloseHopping(std::span<const Key> keys, int64_t window, Host& host) {
    accumulators_.Start(static_cast<uint32_t>(keys.size()), arena_);
    const int64_t first = slicing_.FirstSlice(window);
    for (int64_t slice = window; slice != first; slice = slicing_.Previous(slice)) {
      Step(host);
      MergeSlice(keys, slice);
    }
    Expire(MergeSlice(keys, first), first);
    const Selection groups = NotEmpty(keys);
    for (const uint32_t group : groups) SetTimer(keys[group], slicing_.Next(window));
    return groups;
  }

  // The first slice gathers all that have fired.
  Selection CloseCumulating(std::span<const Key> keys, int64_t window) {
    const int64_t first = slicing_.FirstSlice(window);
    const std::span<int64_t> slices = Repeat(first, keys.size(), arena_);
    const std::span<KeyEntry*> entries = table_.Probe(keys, slices, arena_);
    Load(entries, {keys, slices});
    if (window != first) Expire(MergeSlice(keys, window), window);
    if (window == slicing_.LastWindow(window)) {
      Expire(entries, first);
    } else {
      Store(entries);
      for (const Key& key : keys) SetTimer(key, slicing_.Next(window));
    }
    return NotEmpty(keys);
  }

  // Returns the slice's entries, which last until the next call.
  std::span<KeyEntry*> MergeSlice(std::span<const Key> keys, int64_t slice) {
    slice_arena_.Reset();
    const std::span<int64_t> slices = Repeat(slice, keys.size(), slice_arena_);
    const std::span<KeyEntry*> entries = table_.Find(keys, slices, slice_arena_);
    accumulators_.MergeStored(table_.Read(entries, slice_arena_), {keys, slices}, slice_arena_);
    return entries;
  }

  // The slice's views stay until the results are out, which may read them.
  void Expire(std::span<KeyEntry* const> entries, int64_t slice) {
    for (KeyEntry* entry : entries) table_.Remove(entry);
    if (accumulators_.has_views()) expired_slices_.push_back(slice);
  }

  void ClearExpiredViews(std::span<const Key> keys) {
    for (const int64_t slice : expired_slices_) {
      accumulators_.ClearViews(keys, Repeat(slice, keys.size(), arena_), arena_);
    }
    expired_slices_.clear();
  }

  Selection NotEmpty(std::span<const Key> keys) {
    return accumulators_.NotEmpty(AllRows(static_cast<uint32_t>(keys.size())), arena_);
  }

  // Where slices are shared, Flink asks for an empty window's result too, and that may fail.
  std::span<Column> Results(size_t key_count, Selection groups) {
    const size_t count = accumulators_.result_count();
    const std::span results(arena_.Allocate<Column>(count), count);
    if (!accumulators_.is_in_jvm() || !slicing_.shares_slices()) {
      accumulators_.Results(groups, results.data(), arena_);
      return results;
    }
    accumulators_.Results(AllRows(static_cast<uint32_t>(key_count)), results.data(), arena_);
    for (Column& result : results) result = result.Gather(groups, arena_);
    return results;
  }

  void EmitResults(std::span<const Key> keys, Selection groups, int64_t window, Output& out) {
    const std::span<Column> results = Results(keys.size(), groups);
    if (groups.empty()) return;
    const WindowBounds bounds{Repeat(slicing_.WindowStart(window), groups.size(), arena_),
                              Repeat(window, groups.size(), arena_)};
    out.Emit(WindowRows(key_type_, Pick(keys, groups, arena_), results, options_.properties, bounds,
                        slicing_, arena_));
  }

  void Step(Host& host) {
    if (++steps_ % kStepsPerCheck == 0) host.CheckCancelled();
  }

  static std::span<int64_t> Repeat(int64_t time, size_t count, Arena& arena) {
    const std::span times(arena.Allocate<int64_t>(count), count);
    std::ranges::fill(times, time);
    return times;
  }

  TimerTable* timers_ = nullptr;
  int64_t watermark_ = kNoWatermark;
  uint32_t steps_ = 0;
  Arena slice_arena_;
  std::vector<int64_t> expired_slices_;
};

// Flink adds buffered rows to the stored accumulator one by one. So the buffer shows only where it
// is flushed too late, and elsewhere rows go straight to the state.
class WindowAggregate final : public KeyedWindows {
 public:
  using KeyedWindows::KeyedWindows;

 private:
  void Add(const Batch& batch, std::span<const int64_t> slices) override {
    if (!options_.retracts) RejectRetractions(batch);
    schedule_.NoteBuffered(slices);
    holds_rows_ = holds_rows_ || !schedule_.IsPunctual(slices);
    if (!holds_rows_) return AddToState(batch, slices);
    if (!slicing_.is_event_time()) SetTimers(KeysOf(batch), slices);
    held_.Add(batch, slices, arena_);
    if (held_.is_full()) Flush();
  }

  void MoveBufferToState() override {
    held_.Drain(options_.batch_size, arena_, [&](const Batch& batch, auto slices) {
      AddToState(batch, slices);
      state_->EndBatch();
    });
    holds_rows_ = false;
  }

  void AddToState(const Batch& batch, std::span<const int64_t> slices) {
    const std::span<Key> keys = KeysOf(batch);
    const std::span<KeyEntry*> row_entries = table_.Probe(keys, slices, arena_);
    const Numbering numbering = Numbering::Of(row_entries, arena_);
    const std::span<KeyEntry*> entries = Pick(row_entries, numbering.first_rows, arena_);
    const Places places{Pick(keys, numbering.first_rows, arena_),
                        Pick(slices, numbering.first_rows, arena_)};
    Load(entries, places);
    accumulators_.Update({batch.columns, numbering.numbers, SignsOf(batch, arena_)}, arena_);
    Store(entries);
    // By the clock, a row sets its timer when it arrives.
    if (slicing_.is_event_time() || !holds_rows_) SetTimers(places.keys, places.namespaces);
  }

  HeldRows held_{options_.input};
  bool holds_rows_ = false;
};

// As in Flink, the partial accumulators since the last flush are merged with each other before they
// are merged into the state. Sums of floats depend on that.
class GlobalWindowAggregate final : public KeyedWindows {
 public:
  using KeyedWindows::KeyedWindows;

 private:
  void Add(const Batch& batch, std::span<const int64_t> slices) override {
    buffer_.Update(KeysOf(batch), slices, accumulators_, arena_, [&](Selection groups) {
      accumulators_.Merge(batch.columns + options_.grouping.size(), groups);
    });
    schedule_.NoteBuffered(slices);
    if (buffer_.is_full(accumulators_)) Flush();
  }

  void MoveBufferToState() override {
    buffer_.Drain(
        options_.batch_size, accumulators_, arena_, [&](const SliceBuffer::Contents& contents) {
          const std::span<KeyEntry*> entries = table_.Probe(contents.keys, contents.slices, arena_);
          Load(entries, {contents.keys, contents.slices});
          accumulators_.Merge(contents.rows, arena_);
          Store(entries);
          SetTimers(contents.keys, contents.slices);
          state_->EndBatch();
        });
  }

  SliceBuffer buffer_;
};

}  // namespace

std::unique_ptr<Operator> MakeWindowAggregate(WindowAggregateOptions options,
                                              Accumulators accumulators) {
  return std::make_unique<WindowAggregate>(std::move(options), std::move(accumulators));
}

std::unique_ptr<Operator> MakeGlobalWindowAggregate(WindowAggregateOptions options,
                                                    Accumulators accumulators) {
  return std::make_unique<GlobalWindowAggregate>(std::move(options), std::move(accumulators));
}

}  // namespace millrace
