// What the operators over SESSION windows do with watermarks and the clock.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "operators/operator.h"
#include "operators/window/sessions.h"

namespace millrace {

class SessionOperator : public Operator {
 public:
  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    sessions_->Declare(state, key_type_);
  }

  void Open(Output& out) override {
    watermark_ = out.host().CurrentWatermark();
    out.host().Count(kLateRowCounter, 0);
  }

  void AdvanceWatermark(int64_t time, Output& out) final {
    if (time > watermark_) {
      watermark_ = time;
      if (is_event_time_) CloseUpTo(time, out);
    }
    out.EmitWatermark(watermark_);
  }

  std::optional<int64_t> NextClockTime() const final { return sessions_->NextClockTime(); }
  void AdvanceClock(int64_t time, Output& out) final { CloseUpTo(time, out); }

 protected:
  SessionOperator(const Type& input, std::vector<int> partition, SessionSpec spec)
      : partition_(std::move(partition)),
        key_type_(input.Project(partition_)),
        is_event_time_(spec.windows.is_event_time()),
        sessions_(spec.windows.source == Slicing::Source::kWindowEnd
                      ? MakeNamedSessions(std::move(spec))
                      : MakeMergingSessions(std::move(spec))) {}

  const Type& key_type() const { return key_type_; }
  StateRegistry& state() { return *state_; }
  Arena& arena() { return arena_; }

  std::span<Key> KeysOf(const Batch& batch) {
    return EncodeKeys(key_type_, batch.Project(partition_, arena_), batch.size, arena_);
  }

  // Counts the late rows.
  PlacedRows Place(const Batch& batch, std::span<const Key> keys, Host& host) {
    const PlacedRows placed = sessions_->Place(batch, keys, watermark_, host, arena_);
    const size_t late = batch.size - placed.rows.size();
    if (late != 0) host.Count(kLateRowCounter, static_cast<int64_t>(late));
    return placed;
  }

 private:
  // Emits what is at the sessions' homes, and removes it.
  virtual void Close(const ClosedSessions& closed, Output& out) = 0;

  void CloseUpTo(int64_t time, Output& out) {
    sessions_->CloseUpTo(time, out.host(), arena_,
                         [&](const ClosedSessions& closed) { Close(closed, out); });
  }

  const std::vector<int> partition_;
  const Type key_type_;
  const bool is_event_time_;
  const std::unique_ptr<Sessions> sessions_;
  StateRegistry* state_ = nullptr;
  int64_t watermark_ = 0;
  Arena arena_;
};

}  // namespace millrace
