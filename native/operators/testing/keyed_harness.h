// Runs a keyed operator as a task would, and can replace it by one restored from a snapshot.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "operators/operator.h"
#include "operators/testing/recording_output.h"
#include "state/state_store.h"

namespace millrace {

class KeyedHarness {
 public:
  using Factory = std::function<std::unique_ptr<Operator>()>;
  using Lines = std::vector<std::string>;

  KeyedHarness(Factory factory, std::vector<Type> inputs, Type output);

  // From now on, and after a restart, the state moves to a tier beyond so many bytes. With 0 it
  // does so after every batch.
  void SpillBeyond(size_t limit);

  // Each returns what the operator emitted, as RecordingOutput writes it.
  // `rows` are one batch, as in text_rows.h.
  Lines Process(const Lines& rows, int input = 0);
  Lines AdvanceWatermark(int64_t time);
  // Sets the clock, and calls the operator if it asked for that.
  Lines AdvanceClock(int64_t time);
  // Takes a snapshot, and goes on with another operator and store that are restored from it.
  Lines Restart();

  Operator& op() { return *op_; }
  RecordingOutput& output() { return output_; }
  bool StateIsEmpty() { return TimedStore().TakeSnapshot()->empty(); }
  const StateStatistics& statistics() const { return store_->statistics(); }

 private:
  void Create();
  // With its time set to the host's.
  StateStore& TimedStore();

  const Factory factory_;
  const std::vector<Type> inputs_;
  RecordingOutput output_;
  std::optional<size_t> memory_limit_;
  std::unique_ptr<StateStore> store_;
  std::unique_ptr<Operator> op_;
};

}  // namespace millrace
