#include "jni/hosted_operator.h"

#include <utility>

#include "core/errors.h"
#include "core/wall_clock.h"
#include "jni/delivery.h"
#include "jni/guard.h"
#include "plan/plan_node.h"

namespace millrace {
namespace {

jmethodID FindMethod(JNIEnv* env, jobject object, const char* name, const char* signature) {
  jmethodID method = env->GetMethodID(env->GetObjectClass(object), name, signature);
  CheckJava(env);
  return method;
}

std::unique_ptr<Operator> PlanAgain(std::string_view node_json) {
  Refusable<PlannedOperator> plan = Plan(PlanNode::Parse(node_json));
  MILLRACE_CHECK(std::holds_alternative<PlannedOperator>(plan),
                 "a planned node was refused: " + std::get<Refusal>(plan).reason);
  return std::move(std::get<PlannedOperator>(plan).op);
}

}  // namespace

HostedOperator::HostedOperator(JNIEnv* env, jobject java, std::string_view node_json, JvmTraits jvm)
    : jvm_(jvm),
      operator_(PlanAgain(node_json)),
      on_emit_(FindMethod(env, java, "onEmit", "(J)Z")),
      on_watermark_(FindMethod(env, java, "onWatermark", "(J)Z")),
      on_idleness_(FindMethod(env, java, "onIdleness", "(Z)Z")),
      on_activity_time_(FindMethod(env, java, "onActivityTime", "()J")),
      on_jvm_call_(FindMethod(env, java, "onJvmCall", "(IJ)J")),
      on_question_(FindMethod(env, java, "onQuestion", "([B[B)[B")),
      on_math_(FindMethod(env, java, "onMath", "(IJJI)Z")),
      on_aggregate_(FindMethod(env, java, "onAggregate", "(JJ)I")),
      on_aggregated_changes_(FindMethod(env, java, "onAggregatedChanges", "()J")),
      on_table_function_(FindMethod(env, java, "onTableFunction", "(JJ)I")),
      on_count_(FindMethod(env, java, "onCount", "([BJ)Z")),
      on_check_cancelled_(FindMethod(env, java, "onCheckCancelled", "()Z")) {}

StateStore& HostedOperator::CreateState(int first_key_group, int last_key_group,
                                        int max_parallelism) {
  state_ = std::make_unique<StateStore>(first_key_group, last_key_group, max_parallelism);
  state_->SetTime(Now());
  operator_->DeclareState(*state_);
  return *state_;
}

void HostedOperator::Require(bool callback_succeeded) const {
  CheckJava(env_);
  if (!callback_succeeded) throw HostError();
}

const Batch& HostedOperator::RequireBatch(jlong handle) const {
  CheckJava(env_);
  // Not through Require: clang-tidy would take the handle for a possible null.
  if (handle == 0) throw HostError();
  return FromHandle<Batch>(handle);
}

void HostedOperator::Emit(const Batch& batch) {
  if (batch.size == 0) return;
  MILLRACE_CHECK(batch.size <= kMaxBatchRows, "a batch is too long");
  Require(env_->CallBooleanMethod(java_, on_emit_, ToHandle(&batch)) != JNI_FALSE);
}

void HostedOperator::EmitWatermark(int64_t time) {
  Require(env_->CallBooleanMethod(java_, on_watermark_, jlong{time}) != JNI_FALSE);
}

void HostedOperator::EmitIdleness(bool idle) {
  Require(env_->CallBooleanMethod(java_, on_idleness_, idle ? JNI_TRUE : JNI_FALSE) != JNI_FALSE);
}

// The clock behind Flink's timers.
int64_t HostedOperator::Now() { return WallClockMillis(); }

int64_t HostedOperator::ActivityTime() {
  const jlong time = env_->CallLongMethod(java_, on_activity_time_);
  Require(time != 0);
  return time;
}

Batch HostedOperator::CallJvm(int call, const Batch& arguments) {
  return RequireBatch(env_->CallLongMethod(java_, on_jvm_call_, call, ToHandle(&arguments)));
}

std::string HostedOperator::AskJvm(std::string_view topic, std::string_view subject) {
  jbyteArray java_topic = ToJavaBytes(env_, topic);
  jbyteArray java_subject = ToJavaBytes(env_, subject);
  auto* java_answer = static_cast<jbyteArray>(
      env_->CallObjectMethod(java_, on_question_, java_topic, java_subject));
  env_->DeleteLocalRef(java_topic);
  env_->DeleteLocalRef(java_subject);
  Require(java_answer != nullptr);
  std::string answer = FromJavaBytes(env_, java_answer);
  env_->DeleteLocalRef(java_answer);
  return answer;
}

void HostedOperator::CallMath(MathFunction function, std::span<double> values,
                              const double* others) {
  Require(env_->CallBooleanMethod(java_, on_math_, static_cast<jint>(function),
                                  ToHandle(values.data()), ToHandle(others),
                                  static_cast<jint>(values.size())) != JNI_FALSE);
}

AggregatedRows HostedOperator::CallAggregates(const Batch& rows, OpaqueAccess& states) {
  const jint count = env_->CallIntMethod(java_, on_aggregate_, ToHandle(&rows), ToHandle(&states));
  CheckJava(env_);
  const Batch& changes = RequireBatch(env_->CallLongMethod(java_, on_aggregated_changes_));
  return {changes, static_cast<uint32_t>(count)};
}

uint32_t HostedOperator::CallTableFunction(const Batch* arguments, RowCollector& collector) {
  Delivery delivery{collector};
  const jint count =
      env_->CallIntMethod(java_, on_table_function_, ToHandle(arguments), ToHandle(&delivery));
  CheckJava(env_);
  if (delivery.failure) std::rethrow_exception(delivery.failure);
  Require(count >= 0);
  return count;
}

void HostedOperator::Count(std::string_view counter, int64_t amount) {
  jbyteArray name = ToJavaBytes(env_, counter);
  const bool counted = env_->CallBooleanMethod(java_, on_count_, name, jlong{amount}) != JNI_FALSE;
  env_->DeleteLocalRef(name);
  Require(counted);
}

void HostedOperator::CheckCancelled() {
  Require(env_->CallBooleanMethod(java_, on_check_cancelled_) != JNI_FALSE);
}

}  // namespace millrace
