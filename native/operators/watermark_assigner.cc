#include "operators/watermark_assigner.h"

#include <algorithm>

#include "core/errors.h"
#include "functions/vector.h"

namespace millrace {
namespace {

// One timer serves both periods, to within a fifth of either.
int64_t TimerPeriod(int64_t interval, int64_t idle_timeout) {
  const auto [shorter, longer] = std::minmax(interval, idle_timeout);
  if (shorter <= 0) return longer;
  return std::max<int64_t>(Int128{shorter} * 5 < longer ? shorter : shorter / 5, 1);
}

}  // namespace

void WatermarkAssigner::Open(Output& out) {
  last_periodic_time_ = out.host().Now();
  SetTimer(last_periodic_time_);
}

void WatermarkAssigner::Process(int /*input*/, const Batch& batch, Output& out) {
  arena_.Reset();
  active_since_timer_ = true;
  Activate(out);

  Batch timed = batch;
  timed.size = FirstNull(batch.columns[options_.rowtime_field], batch.size);
  const Evaluation result = evaluator_.Evaluate(timed, out.host(), arena_);
  const Column candidates = result.columns[0];
  const int64_t interval = options_.interval_millis;
  for (uint32_t first = 0, row = 0; first < result.end; first = row) {
    int64_t current = current_;
    const int64_t emitted = emitted_;
    bool due = false;
    for (; row < result.end && !due; ++row) {
      if (!candidates.IsNull(row)) current = std::max(current, candidates.data<int64_t>()[row]);
      due = current - emitted > interval;
    }
    current_ = current;
    out.Emit(batch.Slice(first, row - first, arena_));
    if (due) EmitIfAdvanced(out);
  }
  result.RethrowFailure();
  if (timed.size < batch.size) {
    throw UserError(
        "java.lang.RuntimeException",
        "RowTime field should not be null, please convert it to a non-null long value.");
  }
}

void WatermarkAssigner::AdvanceWatermark(int64_t time, Output& out) {
  if (time != kEndOfTime || current_ == kEndOfTime) return;
  Activate(out);
  current_ = kEndOfTime;
  out.EmitWatermark(kEndOfTime);
}

void WatermarkAssigner::ChangeIdleness(bool idle, Output& out) {
  idle_ = idle;
  out.EmitIdleness(idle);
}

void WatermarkAssigner::AdvanceClock(int64_t /*time*/, Output& out) {
  const int64_t now = out.host().Now();
  if (options_.interval_millis > 0 && now - last_periodic_time_ >= options_.interval_millis) {
    last_periodic_time_ = now;
    EmitIfAdvanced(out);
  }
  if (options_.idle_timeout_millis > 0) CheckIdleness(out);
  SetTimer(now);
}

void WatermarkAssigner::Finish(Output& out) { AdvanceWatermark(kEndOfTime, out); }

void WatermarkAssigner::EmitIfAdvanced(Output& out) {
  if (current_ <= emitted_) return;
  emitted_ = current_;
  out.EmitWatermark(current_);
}

void WatermarkAssigner::Activate(Output& out) {
  if (idle_ && options_.idle_timeout_millis > 0) ChangeIdleness(false, out);
}

void WatermarkAssigner::CheckIdleness(Output& out) {
  const int64_t time = out.host().ActivityTime();
  if (std::exchange(active_since_timer_, false)) last_activity_time_ = time;
  if (!idle_ && time - last_activity_time_ >= options_.idle_timeout_millis) {
    ChangeIdleness(true, out);
  }
}

void WatermarkAssigner::SetTimer(int64_t now) {
  const int64_t period = TimerPeriod(options_.interval_millis, options_.idle_timeout_millis);
  if (period > 0) next_timer_ = std::min(now, kEndOfTime - period) + period;
}

}  // namespace millrace
