#include "operators/testing/keyed_harness.h"

#include <utility>

#include "state/testing/fake_tier.h"
#include "state/testing/stored_snapshot.h"

namespace millrace {
namespace {

constexpr uint32_t kKeyGroups = 8;

}  // namespace

KeyedHarness::KeyedHarness(Factory factory, std::vector<Type> inputs, Type output)
    : factory_(std::move(factory)), inputs_(std::move(inputs)), output_(std::move(output)) {
  Create();
  op_->Open(output_);
}

void KeyedHarness::SpillBeyond(size_t limit) {
  memory_limit_ = limit;
  millrace::SpillBeyond(limit, *store_);
}

KeyedHarness::Lines KeyedHarness::Process(const Lines& rows, int input) {
  Arena arena;
  TimedStore();
  op_->Process(input, ParseRows(inputs_.at(input), rows, arena), output_);
  return output_.Take();
}

KeyedHarness::Lines KeyedHarness::AdvanceWatermark(int64_t time) {
  output_.host().watermark = time;
  TimedStore();
  op_->AdvanceWatermark(time, output_);
  return output_.Take();
}

KeyedHarness::Lines KeyedHarness::AdvanceClock(int64_t time) {
  output_.host().now = time;
  TimedStore();
  if (const auto due = op_->NextClockTime(); due && *due <= time) op_->AdvanceClock(time, output_);
  return output_.Take();
}

KeyedHarness::Lines KeyedHarness::Restart() {
  op_->PrepareSnapshot(output_);
  const StoredSnapshot snapshot = SaveKeyGroups(TimedStore(), 0, kKeyGroups - 1);
  Create();
  RestoreKeyGroups(TimedStore(), snapshot, 0, kKeyGroups - 1);
  op_->Open(output_);
  return output_.Take();
}

void KeyedHarness::Create() {
  op_ = factory_();
  store_ = std::make_unique<StateStore>(0, kKeyGroups - 1, kKeyGroups);
  op_->DeclareState(*store_);
  if (memory_limit_) SpillBeyond(*memory_limit_);
}

StateStore& KeyedHarness::TimedStore() {
  store_->SetTime(output_.host().now);
  return *store_;
}

}  // namespace millrace
