#include "jni/delivery.h"

#include <jni.h>

#include <array>

#include "jni/guard.h"

namespace millrace {

extern "C" JNIEXPORT jboolean JNICALL Java_millrace_runtime_operator_JvmTableFunction_deliver(
    JNIEnv* env, jclass, jlong handle, jlong batch, jintArray java_causes) {
  auto& delivery = FromHandle<Delivery>(handle);
  if (delivery.failure) return JNI_FALSE;
  try {
    const auto& rows = FromHandle<Batch>(batch);
    std::array<uint32_t, kMaxBatchRows> causes;
    env->GetIntArrayRegion(java_causes, 0, static_cast<jsize>(rows.size),
                           reinterpret_cast<jint*>(causes.data()));
    CheckJava(env);
    delivery.collector.Collect(rows, {causes.data(), rows.size});
    return JNI_TRUE;
  } catch (...) {
    delivery.failure = std::current_exception();
    return JNI_FALSE;
  }
}

}  // namespace millrace
