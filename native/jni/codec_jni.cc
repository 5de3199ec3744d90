// The native methods of MessageBuffer, MessageDecoder and MessageEncoder in millrace.formats.
// Threading: a handle is used by one thread at a time.
#include <jni.h>

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "core/json.h"
#include "formats/codec.h"
#include "formats/message_decoder.h"
#include "formats/message_encoder.h"
#include "jni/guard.h"

namespace millrace {
namespace {

// Java reads these in place.
static_assert(offsetof(MessageDecoder::Result, batch) == 0 &&
              offsetof(MessageDecoder::Result, origins) == 32 &&
              offsetof(MessageDecoder::Result, consumed) == 40 &&
              offsetof(MessageDecoder::Result, unsure) == 44);
static_assert(sizeof(MessageEncoder::Message) == 8 && offsetof(MessageEncoder::Message, size) == 4);

// Java writes both.
struct MessageMemory {
  std::vector<std::string_view> views;
  Arena bytes;
};

template <typename Coder>
jlong Create(JNIEnv* env, jbyteArray config) {
  return Guarded(
      env, [&] { return ToHandle(std::make_unique<Coder>(FromJavaJson(env, config)).release()); });
}

template <typename Coder>
jbyteArray Refusal(JNIEnv* env, jbyteArray config) {
  return Guarded(env, [&]() -> jbyteArray {
    try {
      const Coder attempt(FromJavaJson(env, config));
      return nullptr;
    } catch (const CodecRefusal& refusal) {
      return ToJavaBytes(env, refusal.what());
    } catch (const Json::TooDeep&) {
      return ToJavaBytes(env, "a type is nested too deeply");
    }
  });
}

template <typename Coder>
void Learn(JNIEnv* env, jlong handle, jbyteArray lesson) {
  Guarded(env, [&] { FromHandle<Coder>(handle).Learn(FromJavaJson(env, lesson)); });
}

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_formats_MessageBuffer_create(JNIEnv* env, jclass,
                                                                   jint capacity) {
  return Guarded(env, [&] {
    auto memory = std::make_unique<MessageMemory>();
    memory->views.resize(capacity);
    return ToHandle(memory.release());
  });
}

JNIEXPORT jlong JNICALL Java_millrace_formats_MessageBuffer_views(JNIEnv*, jclass, jlong handle) {
  return ToHandle(FromHandle<MessageMemory>(handle).views.data());
}

JNIEXPORT jlong JNICALL Java_millrace_formats_MessageBuffer_allocate(JNIEnv* env, jclass,
                                                                     jlong handle, jlong size) {
  return Guarded(env, [&] {
    Arena& bytes = FromHandle<MessageMemory>(handle).bytes;
    return ToHandle(bytes.Allocate<char>(static_cast<size_t>(size) + kMessagePadding));
  });
}

JNIEXPORT void JNICALL Java_millrace_formats_MessageBuffer_reset(JNIEnv*, jclass, jlong handle) {
  FromHandle<MessageMemory>(handle).bytes.Reset();
}

JNIEXPORT void JNICALL Java_millrace_formats_MessageBuffer_destroy(JNIEnv*, jclass, jlong handle) {
  DeleteHandle<MessageMemory>(handle);
}

JNIEXPORT jbyteArray JNICALL Java_millrace_formats_MessageDecoder_refusal(JNIEnv* env, jclass,
                                                                          jbyteArray config) {
  return Refusal<MessageDecoder>(env, config);
}

JNIEXPORT jlong JNICALL Java_millrace_formats_MessageDecoder_create(JNIEnv* env, jclass,
                                                                    jbyteArray config) {
  return Create<MessageDecoder>(env, config);
}

JNIEXPORT jlong JNICALL Java_millrace_formats_MessageDecoder_decode(JNIEnv* env, jclass,
                                                                    jlong handle, jlong views,
                                                                    jint count) {
  return Guarded(env, [&] {
    const std::span messages(&FromHandle<const std::string_view>(views), count);
    return ToHandle(&FromHandle<MessageDecoder>(handle).Decode(messages));
  });
}

JNIEXPORT void JNICALL Java_millrace_formats_MessageDecoder_learn(JNIEnv* env, jclass, jlong handle,
                                                                  jbyteArray lesson) {
  Learn<MessageDecoder>(env, handle, lesson);
}

JNIEXPORT void JNICALL Java_millrace_formats_MessageDecoder_destroy(JNIEnv*, jclass, jlong handle) {
  DeleteHandle<MessageDecoder>(handle);
}

JNIEXPORT jbyteArray JNICALL Java_millrace_formats_MessageEncoder_refusal(JNIEnv* env, jclass,
                                                                          jbyteArray config) {
  return Refusal<MessageEncoder>(env, config);
}

JNIEXPORT jlong JNICALL Java_millrace_formats_MessageEncoder_create(JNIEnv* env, jclass,
                                                                    jbyteArray config) {
  return Create<MessageEncoder>(env, config);
}

// Fills `addresses` with those of the messages and of their bytes, and returns their number.
JNIEXPORT jint JNICALL Java_millrace_formats_MessageEncoder_encode(JNIEnv* env, jclass,
                                                                   jlong handle, jlong batch,
                                                                   jint first,
                                                                   jlongArray addresses) {
  return Guarded(env, [&] {
    auto& encoder = FromHandle<MessageEncoder>(handle);
    const auto messages = encoder.Encode(FromHandle<Batch>(batch), first);
    const jlong both[] = {ToHandle(messages.data()), ToHandle(encoder.bytes())};
    env->SetLongArrayRegion(addresses, 0, 2, both);
    return static_cast<jint>(messages.size());
  });
}

JNIEXPORT void JNICALL Java_millrace_formats_MessageEncoder_learn(JNIEnv* env, jclass, jlong handle,
                                                                  jbyteArray lesson) {
  Learn<MessageEncoder>(env, handle, lesson);
}

JNIEXPORT void JNICALL Java_millrace_formats_MessageEncoder_destroy(JNIEnv*, jclass, jlong handle) {
  DeleteHandle<MessageEncoder>(handle);
}

}  // extern "C"

}  // namespace millrace
