// The native methods of millrace.files.FileDecoder.
// Threading: a handle is used by one thread at a time.
#include <jni.h>

#include <memory>

#include "core/batch.h"
#include "core/json.h"
#include "formats/files/file_decoder.h"
#include "jni/guard.h"

namespace millrace {

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_files_FileDecoder_create(JNIEnv* env, jclass,
                                                               jbyteArray config) {
  return Guarded(env, [&] {
    return ToHandle(std::make_unique<FileDecoder>(FromJavaJson(env, config)).release());
  });
}

JNIEXPORT jlong JNICALL Java_millrace_files_FileDecoder_batch(JNIEnv*, jclass, jlong handle) {
  return ToHandle(&FromHandle<FileDecoder>(handle).batch());
}

JNIEXPORT void JNICALL Java_millrace_files_FileDecoder_beginSplit(JNIEnv* env, jclass, jlong handle,
                                                                  jlong constants) {
  Guarded(env, [&] {
    FromHandle<FileDecoder>(handle).BeginSplit(constants == 0 ? nullptr
                                                              : &FromHandle<Batch>(constants));
  });
}

JNIEXPORT void JNICALL Java_millrace_files_FileDecoder_load(JNIEnv* env, jclass, jlong handle,
                                                            jbyteArray bytes, jint start, jint size,
                                                            jboolean last) {
  Guarded(env, [&] {
    auto& decoder = FromHandle<FileDecoder>(handle);
    env->GetByteArrayRegion(bytes, start, size, reinterpret_cast<jbyte*>(decoder.MakeRoom(size)));
    CheckJava(env);
    decoder.BeginChunk(last != 0);
  });
}

// Returns the rows that were dropped, above a byte that says why it stopped.
JNIEXPORT jint JNICALL Java_millrace_files_FileDecoder_decode(JNIEnv* env, jclass, jlong handle,
                                                              jlong drop) {
  return Guarded(env, [&] {
    const FileDecoder::Result result = FromHandle<FileDecoder>(handle).Decode(drop);
    return static_cast<jint>(result.dropped << 8 | static_cast<uint32_t>(result.stop));
  });
}

JNIEXPORT jbyteArray JNICALL Java_millrace_files_FileDecoder_record(JNIEnv* env, jclass,
                                                                    jlong handle) {
  return Guarded(
      env, [&] { return ToJavaBytes(env, FromHandle<FileDecoder>(handle).cursor().record()); });
}

JNIEXPORT void JNICALL Java_millrace_files_FileDecoder_learn(JNIEnv* env, jclass, jlong handle,
                                                             jbyteArray lesson) {
  Guarded(env, [&] { FromHandle<FileDecoder>(handle).cursor().Learn(FromJavaJson(env, lesson)); });
}

JNIEXPORT void JNICALL Java_millrace_files_FileDecoder_destroy(JNIEnv*, jclass, jlong handle) {
  DeleteHandle<FileDecoder>(handle);
}

}  // extern "C"

}  // namespace millrace
