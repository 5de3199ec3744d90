// The native halves of BatchSplitter.java and EdgeSerializer.java.
#include <jni.h>

#include <span>

#include "core/frame.h"
#include "core/json.h"
#include "jni/guard.h"
#include "operators/exchange.h"

namespace millrace {
namespace {

// Flink never closes a serializer, so its memory belongs to the thread. A task sends while it
// processes what it has received, hence two arenas.
struct ThreadFrames {
  Arena sending;
  std::span<const char> encoded;
  Arena receiving;
  Batch decoded;
};

ThreadFrames& Frames() {
  thread_local ThreadFrames frames;
  return frames;
}

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_BatchSplitter_create(
    JNIEnv* env, jclass, jbyteArray type, jbyteArray keys, jint max_parallelism, jint channels,
    jint part_rows) {
  return Guarded(env, [&] {
    return ToHandle(new Exchange(Type::FromJson(FromJavaJson(env, type)),
                                 FromJavaJson(env, keys).AsInts(), max_parallelism, channels,
                                 part_rows));
  });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_BatchSplitter_split(JNIEnv* env, jclass,
                                                                       jlong handle, jlong batch) {
  return Guarded(env, [&] {
    return ToHandle(FromHandle<Exchange>(handle).Split(FromHandle<Batch>(batch)).data());
  });
}

JNIEXPORT jboolean JNICALL Java_millrace_runtime_edge_BatchSplitter_hold(JNIEnv* env, jclass,
                                                                         jlong handle,
                                                                         jlong batch) {
  return Guarded(env, [&] {
    return static_cast<jboolean>(FromHandle<Exchange>(handle).Hold(FromHandle<Batch>(batch)));
  });
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_BatchSplitter_release(JNIEnv* env, jclass,
                                                                         jlong handle) {
  return Guarded(env, [&] { return ToHandle(FromHandle<Exchange>(handle).Release().data()); });
}

JNIEXPORT void JNICALL Java_millrace_runtime_edge_BatchSplitter_destroy(JNIEnv*, jclass,
                                                                        jlong handle) {
  DeleteHandle<Exchange>(handle);
}

JNIEXPORT jint JNICALL Java_millrace_runtime_edge_EdgeSerializer_encode(JNIEnv* env, jclass,
                                                                        jlong batch,
                                                                        jlong selection,
                                                                        jint size) {
  return Guarded(env, [&] {
    const Selection rows =
        selection == 0 ? AllRows(size) : Selection(&FromHandle<uint32_t>(selection), size);
    ThreadFrames& frames = Frames();
    frames.sending.Reset();
    frames.encoded = EncodeFrame(FromHandle<Batch>(batch), rows, frames.sending);
    return static_cast<jint>(frames.encoded.size());
  });
}

JNIEXPORT void JNICALL Java_millrace_runtime_edge_EdgeSerializer_copyEncoded(JNIEnv* env, jclass,
                                                                             jbyteArray into) {
  const std::span<const char> frame = Frames().encoded;
  env->SetByteArrayRegion(into, 0, static_cast<jsize>(frame.size()),
                          reinterpret_cast<const jbyte*>(frame.data()));
}

JNIEXPORT jlong JNICALL Java_millrace_runtime_edge_EdgeSerializer_decode(JNIEnv* env, jclass,
                                                                         jbyteArray frame,
                                                                         jint length) {
  return Guarded(env, [&] {
    ThreadFrames& frames = Frames();
    frames.receiving.Reset();
    const std::span<char> copy(frames.receiving.AllocateAligned(length), length);
    env->GetByteArrayRegion(frame, 0, length, reinterpret_cast<jbyte*>(copy.data()));
    CheckJava(env);
    frames.decoded = DecodeFrame(copy, frames.receiving);
    return ToHandle(&frames.decoded);
  });
}

}  // extern "C"
}  // namespace millrace
