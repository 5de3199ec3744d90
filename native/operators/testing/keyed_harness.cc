#include "operators/testing/keyed_harness.h"

#include <utility>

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

KeyedHarness::Lines KeyedHarness::Process(const Lines& rows, int input) {
  Arena arena;
  op_->Process(input, ParseRows(inputs_.at(input), rows, arena), output_);
  return output_.Take();
}

KeyedHarness::Lines KeyedHarness::AdvanceWatermark(int64_t time) {
  output_.host().watermark = time;
  op_->AdvanceWatermark(time, output_);
  return output_.Take();
}

KeyedHarness::Lines KeyedHarness::AdvanceClock(int64_t time) {
  output_.host().now = time;
  if (const auto due = op_->NextClockTime(); due && *due <= time) op_->AdvanceClock(time, output_);
  return output_.Take();
}

KeyedHarness::Lines KeyedHarness::Restart() {
  op_->PrepareSnapshot(output_);
  const StoredSnapshot snapshot = SaveKeyGroups(*store_, 0, kKeyGroups - 1);
  Create();
  RestoreKeyGroups(*store_, snapshot, 0, kKeyGroups - 1);
  op_->Open(output_);
  return output_.Take();
}

void KeyedHarness::Create() {
  op_ = factory_();
  store_ = std::make_unique<StateStore>(0, kKeyGroups - 1, kKeyGroups);
  op_->DeclareState(*store_);
}

}  // namespace millrace
