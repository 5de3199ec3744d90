// The entry points of millrace.runtime.state.NativeSnapshots.

#include <jni.h>

#include <memory>

#include "jni/guard.h"
#include "jni/java_source.h"
#include "state/state_store.h"

namespace millrace {

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_runtime_state_NativeSnapshots_take(JNIEnv* env, jclass,
                                                                         jlong store) {
  return Guarded(env, [&]() -> jlong {
    std::unique_ptr<Snapshot> snapshot = FromHandle<StateStore>(store).TakeSnapshot();
    return snapshot->empty() ? 0 : ToHandle(snapshot.release());
  });
}

JNIEXPORT jint JNICALL Java_millrace_runtime_state_NativeSnapshots_read(JNIEnv* env, jclass,
                                                                        jlong handle,
                                                                        jint key_group,
                                                                        jbyteArray buffer) {
  return Guarded(env, [&] {
    auto& snapshot = FromHandle<Snapshot>(handle);
    const jint capacity = env->GetArrayLength(buffer);
    jint filled = 0;
    while (filled < capacity) {
      const std::string_view piece = snapshot.Read(key_group, capacity - filled);
      if (piece.empty()) break;
      const auto size = static_cast<jint>(piece.size());
      env->SetByteArrayRegion(buffer, filled, size, reinterpret_cast<const jbyte*>(piece.data()));
      filled += size;
    }
    return filled;
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_NativeSnapshots_free(JNIEnv*, jclass,
                                                                        jlong handle) {
  DeleteHandle<Snapshot>(handle);
}

JNIEXPORT void JNICALL Java_millrace_runtime_state_NativeSnapshots_restore(
    JNIEnv* env, jclass, jlong store, jint key_group, jobject source, jbyteArray buffer) {
  Guarded(env, [&] {
    JavaSource bytes(env, source, buffer);
    FromHandle<StateStore>(store).RestoreKeyGroup(key_group, bytes);
  });
}

}  // extern "C"
}  // namespace millrace
