// Derives watermarks from rows, and declares its input idle when none come.
// Flink counterpart: WatermarkAssignerOperator. A watermark follows the very row that puts it more
// than the interval ahead of the last one, so batches are split there. The idle timeout stands
// still under back pressure.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "core/arena.h"
#include "expr/evaluator.h"
#include "operators/operator.h"

namespace millrace {

class WatermarkAssigner : public Operator {
 public:
  struct Options {
    int rowtime_field = 0;
    int64_t interval_millis = 0;      // 0: no timer, and a watermark after each row that raises it.
    int64_t idle_timeout_millis = 0;  // 0: never idle.
  };

  // `watermark` has one projection, a timestamp.
  WatermarkAssigner(Evaluator watermark, const Options& options)
      : evaluator_(std::move(watermark)), options_(options) {}

  void Open(Output& out) override;
  void Process(int input, const Batch& batch, Output& out) override;
  void AdvanceWatermark(int64_t time, Output& out) override;
  void ChangeIdleness(bool idle, Output& out) override;
  std::optional<int64_t> NextClockTime() const override { return next_timer_; }
  void AdvanceClock(int64_t time, Output& out) override;
  void Finish(Output& out) override;

 private:
  void EmitIfAdvanced(Output& out);
  void Activate(Output& out);
  void CheckIdleness(Output& out);
  void SetTimer(int64_t now);

  Evaluator evaluator_;
  Options options_;
  Arena arena_;
  int64_t current_ = 0;
  int64_t emitted_ = 0;
  std::optional<int64_t> next_timer_;
  int64_t last_periodic_time_ = 0;
  int64_t last_activity_time_ = 0;  // Host::ActivityTime at the first timer after the latest row.
  bool active_since_timer_ = true;
  bool idle_ = false;
};

}  // namespace millrace
