// Records what an operator emits as lines: rows as in text_rows.h, "watermark 5", "idle", "active".
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "core/testing/fake_host.h"
#include "core/testing/text_rows.h"
#include "operators/operator.h"

namespace millrace {

class RecordingOutput : public Output {
 public:
  explicit RecordingOutput(Type row_type) : row_type_(std::move(row_type)) {}

  void Emit(const Batch& batch) override {
    largest_batch_ = std::max(largest_batch_, batch.size);
    for (std::string& row : FormatRows(row_type_, batch)) lines_.push_back(std::move(row));
  }
  void EmitWatermark(int64_t time) override {
    lines_.push_back("watermark " + std::to_string(time));
  }
  void EmitIdleness(bool idle) override { lines_.emplace_back(idle ? "idle" : "active"); }
  FakeHost& host() override { return host_; }

  // The lines since the last call.
  std::vector<std::string> Take() { return std::exchange(lines_, {}); }
  uint32_t largest_batch() const { return largest_batch_; }

 private:
  Type row_type_;
  FakeHost host_;
  std::vector<std::string> lines_;
  uint32_t largest_batch_ = 0;
};

}  // namespace millrace
