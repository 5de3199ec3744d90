// The native half of one Flink operator. Operators know nothing of JNI, so they are tested and
// profiled without a JVM. Threading: one call at a time, not always from the same thread.
// After a call has thrown, the operator is only destroyed.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/batch.h"
#include "core/host.h"

namespace millrace {

class StateRegistry;

// Flink's name for it, for Host::Count.
inline constexpr std::string_view kLateRowCounter = "numLateRecordsDropped";

// The watermark at the end of input.
inline constexpr int64_t kEndOfTime = INT64_MAX;

// Where an operator's results go. The chained operators run inside these calls, and if they fail,
// the calls throw.
class Output {
 public:
  virtual ~Output() = default;

  // `batch` must stay valid until this returns. An empty one is ignored.
  virtual void Emit(const Batch& batch) = 0;
  virtual void EmitWatermark(int64_t time) = 0;
  // Flink's WatermarkStatus.
  virtual void EmitIdleness(bool idle) = 0;
  virtual Host& host() = 0;
};

class Operator {
 public:
  virtual ~Operator() = default;

  // Declares the tables and timers, and the Flink state that each mirrors. The state layer alone
  // snapshots and restores them. Called first, and only on operators planned as keyed.
  virtual void DeclareState(StateRegistry& /*state*/) {}
  // Called once, after the state is restored and before any input. An operator that is planned to
  // keep its watermark finds the restored one in Host::CurrentWatermark.
  virtual void Open(Output& /*out*/) {}

  // Applies the batch's changes in row order, and emits their results before it returns. Where
  // batches are cut never changes the result. If a row fails, the results of the rows before it
  // are emitted first. Requires: `batch` is not empty.
  virtual void Process(int input, const Batch& batch, Output& out) = 0;

  // The least watermark of the inputs has advanced.
  virtual void AdvanceWatermark(int64_t time, Output& out) { out.EmitWatermark(time); }
  // All inputs have become idle, or one is active again.
  virtual void ChangeIdleness(bool idle, Output& out) { out.EmitIdleness(idle); }

  // When AdvanceClock should next be called. Asked after every call.
  virtual std::optional<int64_t> NextClockTime() const { return std::nullopt; }
  // Processing time has passed `time`.
  virtual void AdvanceClock(int64_t /*time*/, Output& /*out*/) {}

  // A checkpoint barrier follows: emit or store all that is held outside the declared state.
  virtual void PrepareSnapshot(Output& /*out*/) {}
  // All input has ended. Its last watermark came before; a last checkpoint may follow.
  virtual void Finish(Output& /*out*/) {}
};

}  // namespace millrace
