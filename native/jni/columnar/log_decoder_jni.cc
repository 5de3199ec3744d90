// The native methods of millrace.columnar.LogDecoder.
// Threading: a handle is used by one thread at a time.
#include <jni.h>

#include <memory>

#include "columnar/ipc/log_decoder.h"
#include "core/json.h"
#include "jni/guard.h"

namespace millrace {
namespace {

using ipc::LogDecoder;

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_columnar_LogDecoder_create(JNIEnv* env, jclass,
                                                                 jbyteArray type,
                                                                 jbyteArray demand) {
  return Guarded(env, [&] {
    return ToHandle(std::make_unique<LogDecoder>(Type::FromJson(FromJavaJson(env, type)),
                                                 Demand::FromJson(FromJavaJson(env, demand)))
                        .release());
  });
}

JNIEXPORT jint JNICALL Java_millrace_columnar_LogDecoder_addSchema(JNIEnv* env, jclass,
                                                                   jlong handle, jbyteArray type,
                                                                   jbyteArray origins) {
  return Guarded(env, [&] {
    return static_cast<jint>(FromHandle<LogDecoder>(handle).AddSchema(
        Type::FromJson(FromJavaJson(env, type)), FromJavaJson(env, origins).AsInts()));
  });
}

JNIEXPORT void JNICALL Java_millrace_columnar_LogDecoder_begin(JNIEnv* env, jclass, jlong handle,
                                                               jboolean continued) {
  Guarded(env, [&] { FromHandle<LogDecoder>(handle).Begin(continued != 0); });
}

JNIEXPORT void JNICALL Java_millrace_columnar_LogDecoder_load(JNIEnv* env, jclass, jlong handle,
                                                              jint schema, jint rows,
                                                              jboolean has_changes,
                                                              jbyteArray bytes, jint start,
                                                              jint size) {
  Guarded(env, [&] {
    char* room = FromHandle<LogDecoder>(handle).Load({.schema = static_cast<size_t>(schema),
                                                      .rows = static_cast<uint32_t>(rows),
                                                      .has_changes = has_changes != 0,
                                                      .bytes = static_cast<uint32_t>(size)});
    env->GetByteArrayRegion(bytes, start, size, reinterpret_cast<jbyte*>(room));
    CheckJava(env);
  });
}

JNIEXPORT jboolean JNICALL Java_millrace_columnar_LogDecoder_append(JNIEnv* env, jclass,
                                                                    jlong handle, jint first,
                                                                    jint count, jlong timestamp) {
  return Guarded(env, [&]() -> jboolean {
    return FromHandle<LogDecoder>(handle).Append(first, count, timestamp) ? JNI_TRUE : JNI_FALSE;
  });
}

JNIEXPORT jlong JNICALL Java_millrace_columnar_LogDecoder_finish(JNIEnv* env, jclass,
                                                                 jlong handle) {
  return Guarded(env, [&] { return ToHandle(&FromHandle<LogDecoder>(handle).Finish()); });
}

JNIEXPORT void JNICALL Java_millrace_columnar_LogDecoder_destroy(JNIEnv*, jclass, jlong handle) {
  DeleteHandle<LogDecoder>(handle);
}

}  // extern "C"

}  // namespace millrace
