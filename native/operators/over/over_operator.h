// What the kinds of OVER aggregate share. Each emits every input row that is not late once, with
// its frame's results after its fields.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "operators/over/frames.h"
#include "operators/timed/firing.h"
#include "operators/timed/timed_rows.h"

namespace millrace {

class OverOperator : public Operator {
 public:
  void DeclareState(StateRegistry& state) final;
  void Open(Output& out) final;
  void Process(int input, const Batch& batch, Output& out) final;

 protected:
  static constexpr std::string_view kTimerService = "user-timers";

  struct Arrivals {
    const Batch& batch;
    std::span<const Key> keys;
    std::span<const std::string_view> rows;
  };

  OverOperator(OverSpec spec, OverAggregates aggregates);

  virtual void DeclareTables(StateRegistry& state) = 0;
  virtual void Add(const Arrivals& arrivals, Output& out) = 0;

  // For those that store rows.
  void DeclareRowsAndFrames(StateRegistry& state);

  // Calls `fire(batch)` with the timers that are due at `time`.
  template <typename Fire>
  void OnTimers(TimerTable& timers, int64_t time, Output& out, Fire fire) {
    FireTimers(timers, time, spec_.batch_size, *state_, arena_, out.host(), [&](const Firing& due) {
      fire(due);
      frames_.Flush(out);
    });
  }

  // The rows of one time enter the frame together, and are then emitted.
  void EmitPeers(const Key& key, KeyEntry* rows, int64_t time, std::optional<int64_t> timestamp,
                 Output& out);
  // The row leaves the frame and the state.
  void Retire(const Key& key, KeyEntry* rows, Member* row, Output& out);

  const OverSpec spec_;
  const Type key_type_;
  Frames frames_;
  TimedRows rows_;
  Arena arena_;

 private:
  StateRegistry* state_ = nullptr;
};

}  // namespace millrace
