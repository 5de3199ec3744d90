// The native methods of OpaqueStates.java, which run inside Host::CallAggregates.
#include <jni.h>

#include <optional>
#include <string>

#include "core/opaque_access.h"
#include "jni/guard.h"

namespace millrace {
namespace {

OpaqueAccess::Place PlaceOf(jint state, jint group) {
  return {static_cast<uint32_t>(state), static_cast<uint32_t>(group)};
}

}  // namespace

extern "C" {

JNIEXPORT jbyteArray JNICALL Java_millrace_runtime_aggregate_OpaqueStates_get(
    JNIEnv* env, jclass, jlong handle, jint state, jint group, jbyteArray key, jint size) {
  return Guarded(env, [&] {
    const std::optional<std::string_view> value =
        FromHandle<OpaqueAccess>(handle).Get(PlaceOf(state, group), FromJavaBytes(env, key, size));
    return value ? ToJavaBytes(env, *value) : nullptr;
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_aggregate_OpaqueStates_put(JNIEnv* env, jclass,
                                                                        jlong handle, jint state,
                                                                        jint group,
                                                                        jbyteArray entry, jint size,
                                                                        jint key_size) {
  Guarded(env, [&] {
    const std::string copy = FromJavaBytes(env, entry, size);
    const std::string_view bytes = copy;
    FromHandle<OpaqueAccess>(handle).Put(PlaceOf(state, group), bytes.substr(0, key_size),
                                         bytes.substr(key_size));
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_aggregate_OpaqueStates_remove(
    JNIEnv* env, jclass, jlong handle, jint state, jint group, jbyteArray key, jint size) {
  Guarded(env, [&] {
    FromHandle<OpaqueAccess>(handle).Remove(PlaceOf(state, group), FromJavaBytes(env, key, size));
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_aggregate_OpaqueStates_clear(JNIEnv* env, jclass,
                                                                          jlong handle, jint state,
                                                                          jint group) {
  Guarded(env, [&] { FromHandle<OpaqueAccess>(handle).Clear(PlaceOf(state, group)); });
}

JNIEXPORT jbyteArray JNICALL Java_millrace_runtime_aggregate_OpaqueStates_page(
    JNIEnv* env, jclass, jlong handle, jint state, jint group, jbyteArray after, jint limit) {
  return Guarded(env, [&] {
    std::optional<std::string> key;
    if (after != nullptr) key = FromJavaBytes(env, after);
    return ToJavaBytes(env, FromHandle<OpaqueAccess>(handle).Page(PlaceOf(state, group), key,
                                                                  static_cast<uint32_t>(limit)));
  });
}

}  // extern "C"
}  // namespace millrace
