// The native methods of NativePlanner.java and NativeOperator.java, shared by all operators.
#include <jni.h>

#include "jni/guard.h"
#include "jni/hosted_operator.h"
#include "operators/bundle/bundle_operator.h"
#include "operators/gauges.h"
#include "plan/common_gaps.h"
#include "plan/plan_report.h"

namespace millrace {
namespace {

template <typename Body>
jlong Call(JNIEnv* env, jobject self, jlong handle, Body body) {
  return Guarded(env, [&] { return FromHandle<HostedOperator>(handle).Call(env, self, body); });
}

}  // namespace

extern "C" {

JNIEXPORT jbyteArray JNICALL Java_millrace_runtime_operator_NativePlanner_plan(JNIEnv* env, jclass,
                                                                               jbyteArray node) {
  return Guarded(env, [&] {
    try {
      return ToJavaBytes(env, ReportPlan(Plan(PlanNode::Parse(FromJavaBytes(env, node)))));
    } catch (const Json::TooDeep& error) {
      return ToJavaBytes(env, ReportPlan(Refuse(kDeepPlan, error.what())));
    }
  });
}

JNIEXPORT jbyteArray JNICALL Java_millrace_runtime_operator_NativePlanner_joinDemands(
    JNIEnv* env, jclass, jbyteArray first, jbyteArray second) {
  return Guarded(env, [&] {
    Demand demand = Demand::FromJson(FromJavaJson(env, first));
    demand.Add(Demand::FromJson(FromJavaJson(env, second)));
    return ToJavaBytes(env, demand.ToJson());
  });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_operator_NativeOperator_create(
    JNIEnv* env, jobject self, jbyteArray node, jint jvm_version, jboolean plain_ascii_case) {
  return Guarded(env, [&] {
    const JvmTraits jvm{jvm_version, plain_ascii_case != JNI_FALSE};
    return ToHandle(new HostedOperator(env, self, FromJavaBytes(env, node), jvm));
  });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_operator_NativeOperator_createState(
    JNIEnv* env, jclass, jlong handle, jint first, jint last, jint max_parallelism) {
  return Guarded(env, [&] {
    return ToHandle(&FromHandle<HostedOperator>(handle).CreateState(first, last, max_parallelism));
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_operator_NativeOperator_destroy(JNIEnv*, jclass,
                                                                             jlong handle) {
  DeleteHandle<HostedOperator>(handle);
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_operator_NativeOperator_open(JNIEnv* env,
                                                                           jobject self,
                                                                           jlong handle,
                                                                           jlong watermark) {
  FromHandle<HostedOperator>(handle).set_watermark(watermark);
  return Call(env, self, handle, [](Operator& op, Output& out) { op.Open(out); });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_operator_NativeOperator_process(
    JNIEnv* env, jobject self, jlong handle, jint input, jlong batch) {
  return Call(env, self, handle, [&](Operator& op, Output& out) {
    const Batch& rows = FromHandle<Batch>(batch);
    if (rows.size != 0) op.Process(input, rows, out);
  });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_operator_NativeOperator_advanceWatermark(JNIEnv* env,
                                                                                       jobject self,
                                                                                       jlong handle,
                                                                                       jlong time) {
  FromHandle<HostedOperator>(handle).set_watermark(time);
  return Call(env, self, handle,
              [&](Operator& op, Output& out) { op.AdvanceWatermark(time, out); });
}

JNIEXPORT jboolean JNICALL Java_millrace_runtime_operator_NativeOperator_holdsBundles(
    JNIEnv* env, jobject self, jlong handle) {
  bool holds = false;
  Call(env, self, handle,
       [&](Operator& op, Output&) { holds = dynamic_cast<BundleOperator*>(&op) != nullptr; });
  return holds ? JNI_TRUE : JNI_FALSE;
}

JNIEXPORT jbyteArray JNICALL
Java_millrace_runtime_operator_NativeOperator_readGauges(JNIEnv* env, jobject self, jlong handle) {
  jbyteArray json = nullptr;
  Call(env, self, handle, [&](Operator& op, Output&) {
    const auto* gauged = dynamic_cast<const Gauged*>(&op);
    json = ToJavaBytes(env, gauged == nullptr ? "{}" : GaugesToJson(gauged->ReadGauges()));
  });
  return json;
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_operator_NativeOperator_endBundle(JNIEnv* env,
                                                                                jobject self,
                                                                                jlong handle) {
  return Call(env, self, handle,
              [](Operator& op, Output& out) { dynamic_cast<BundleOperator&>(op).EndBundle(out); });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_operator_NativeOperator_changeIdleness(
    JNIEnv* env, jobject self, jlong handle, jboolean idle) {
  return Call(env, self, handle,
              [&](Operator& op, Output& out) { op.ChangeIdleness(idle != JNI_FALSE, out); });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_operator_NativeOperator_advanceClock(JNIEnv* env,
                                                                                   jobject self,
                                                                                   jlong handle,
                                                                                   jlong time) {
  return Call(env, self, handle, [&](Operator& op, Output& out) { op.AdvanceClock(time, out); });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_operator_NativeOperator_prepareSnapshot(
    JNIEnv* env, jobject self, jlong handle) {
  return Call(env, self, handle, [](Operator& op, Output& out) { op.PrepareSnapshot(out); });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_operator_NativeOperator_finish(JNIEnv* env,
                                                                             jobject self,
                                                                             jlong handle) {
  return Call(env, self, handle, [](Operator& op, Output& out) { op.Finish(out); });
}

}  // extern "C"
}  // namespace millrace
