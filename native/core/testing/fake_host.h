// A host whose clocks and JVM a test controls.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <string>

#include "core/errors.h"
#include "core/host.h"

namespace millrace {

struct FakeHost : Host {
  const JvmTraits& jvm() const override { return traits; }
  int64_t Now() override { return now; }
  int64_t ActivityTime() override { return now - back_pressured; }
  int64_t CurrentWatermark() const override { return watermark; }
  Batch CallJvm(int call, const Batch& arguments) override { return on_jvm_call(call, arguments); }
  std::string AskJvm(std::string_view topic, std::string_view subject) override {
    return on_question(topic, subject);
  }
  void CallMath(MathFunction function, std::span<double> values, const double* others) override {
    on_math(function, values, others);
  }
  AggregatedRows CallAggregates(const Batch& rows, OpaqueAccess& states) override {
    return on_aggregates(rows, states);
  }
  uint32_t CallTableFunction(const Batch* /*arguments*/, RowCollector& /*collector*/) override {
    throw InternalError("the fake host has no table function");
  }
  void Count(std::string_view counter, int64_t amount) override {
    counters[std::string(counter)] += amount;
  }
  void CheckCancelled() override {
    if (cancelled) throw HostError();
  }

  JvmTraits traits;
  bool cancelled = false;
  int64_t now = 0;
  int64_t back_pressured = 0;
  int64_t watermark = std::numeric_limits<int64_t>::min();
  std::function<Batch(int, const Batch&)> on_jvm_call;
  std::function<std::string(std::string_view, std::string_view)> on_question;
  std::function<void(MathFunction, std::span<double>, const double*)> on_math;
  std::function<AggregatedRows(const Batch&, OpaqueAccess&)> on_aggregates;
  std::map<std::string, int64_t> counters;
};

}  // namespace millrace
