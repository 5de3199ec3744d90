#include "operators/bundle/mini_batch_assigners.h"

#include <algorithm>
#include <optional>

#include "functions/wrapping.h"
#include "operators/gauges.h"

namespace millrace {
namespace {

class ClockAssigner final : public Operator, public Gauged {
 public:
  explicit ClockAssigner(int64_t interval) : interval_(interval) {}

  void Open(Output& out) override { SetTimer(out.host().Now()); }

  void Process(int /*input*/, const Batch& batch, Output& out) override {
    MarkInterval(out);
    out.Emit(batch);
  }

  void AdvanceWatermark(int64_t time, Output& out) override {
    if (time == kEndOfTime) Advance(time, out);
  }

  std::optional<int64_t> NextClockTime() const override { return timer_; }
  void AdvanceClock(int64_t /*time*/, Output& out) override { SetTimer(MarkInterval(out)); }

  std::vector<Gauge> ReadGauges() const override { return {{"currentBatch", emitted_}}; }

 private:
  // Returns the start of the clock's interval.
  int64_t MarkInterval(Output& out) {
    const int64_t start = out.host().Now() / interval_ * interval_;
    Advance(start, out);
    return start;
  }

  void Advance(int64_t time, Output& out) {
    if (time <= emitted_) return;
    emitted_ = time;
    out.EmitWatermark(time);
  }

  void SetTimer(int64_t from) { timer_ = std::min(from, kEndOfTime - interval_) + interval_; }

  const int64_t interval_;
  int64_t emitted_ = 0;
  std::optional<int64_t> timer_;
};

class RowtimeAssigner final : public Operator {
 public:
  explicit RowtimeAssigner(int64_t interval) : interval_(interval), due_(interval - 1) {}

  void Process(int /*input*/, const Batch& batch, Output& out) override { out.Emit(batch); }

  void AdvanceWatermark(int64_t time, Output& out) override {
    latest_ = std::max(latest_, time);
    if (latest_ < due_) return;
    out.EmitWatermark(latest_);
    if (latest_ == kEndOfTime) return;
    // Near the end of time these sums overflow, as they do in Flink.
    const int64_t start = WrappingSubtract(latest_, WrappingAdd(latest_, interval_) % interval_);
    due_ = WrappingAdd(start, interval_ - 1);
    if (due_ <= latest_) due_ = WrappingAdd(due_, interval_);
  }

  void Finish(Output& out) override { out.EmitWatermark(latest_); }

 private:
  const int64_t interval_;
  int64_t latest_ = 0;
  int64_t due_;
};

}  // namespace

std::unique_ptr<Operator> MakeClockMiniBatchAssigner(int64_t interval) {
  return std::make_unique<ClockAssigner>(interval);
}

std::unique_ptr<Operator> MakeRowtimeMiniBatchAssigner(int64_t interval) {
  return std::make_unique<RowtimeAssigner>(interval);
}

}  // namespace millrace
