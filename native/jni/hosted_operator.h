// An operator with its state, whose output and host are a NativeOperator.java.
#pragma once

#include <jni.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>

#include "core/host.h"
#include "operators/operator.h"
#include "state/state_store.h"

namespace millrace {

class HostedOperator final : Output, public Host {
 public:
  HostedOperator(JNIEnv* env, jobject java, std::string_view node_json, JvmTraits jvm);

  StateStore& CreateState(int first_key_group, int last_key_group, int max_parallelism);

  // Runs `body(Operator&, Output&)` for a native method of `java`, and returns the operator's next
  // clock time. No reference to a Java object outlives the call.
  template <typename Body>
  int64_t Call(JNIEnv* env, jobject java, Body body) {
    env_ = env;
    java_ = java;
    if (state_) state_->SetTime(Now());
    body(*operator_, static_cast<Output&>(*this));
    return operator_->NextClockTime().value_or(std::numeric_limits<int64_t>::max());
  }

  void set_watermark(int64_t time) { watermark_ = time; }

 private:
  void Emit(const Batch& batch) override;
  void EmitWatermark(int64_t time) override;
  void EmitIdleness(bool idle) override;
  Host& host() override { return *this; }

  const JvmTraits& jvm() const override { return jvm_; }
  int64_t Now() override;
  int64_t ActivityTime() override;
  int64_t CurrentWatermark() const override { return watermark_; }
  Batch CallJvm(int call, const Batch& arguments) override;
  std::string AskJvm(std::string_view topic, std::string_view subject) override;
  void CallMath(MathFunction function, std::span<double> values, const double* others) override;
  AggregatedRows CallAggregates(const Batch& rows, OpaqueAccess& states) override;
  uint32_t CallTableFunction(const Batch* arguments, RowCollector& collector) override;
  void Count(std::string_view counter, int64_t amount) override;
  void CheckCancelled() override;

  void Require(bool callback_succeeded) const;
  const Batch& RequireBatch(jlong handle) const;

  const JvmTraits jvm_;
  int64_t watermark_ = std::numeric_limits<int64_t>::min();
  std::unique_ptr<StateStore> state_;  // Outlives the operator, which holds its tables.
  std::unique_ptr<Operator> operator_;

  JNIEnv* env_ = nullptr;
  jobject java_ = nullptr;
  jmethodID on_emit_;
  jmethodID on_watermark_;
  jmethodID on_idleness_;
  jmethodID on_activity_time_;
  jmethodID on_jvm_call_;
  jmethodID on_question_;
  jmethodID on_math_;
  jmethodID on_aggregate_;
  jmethodID on_aggregated_changes_;
  jmethodID on_table_function_;
  jmethodID on_count_;
  jmethodID on_check_cancelled_;
};

}  // namespace millrace
