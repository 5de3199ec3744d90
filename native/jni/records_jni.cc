// The native methods of millrace.kafka.RecordAssembler.
// Threading: a handle is used by one thread at a time.
#include <jni.h>

#include <cstddef>
#include <memory>
#include <vector>

#include "core/json.h"
#include "formats/message_decoder.h"
#include "formats/records/record_assembler.h"
#include "jni/guard.h"

namespace millrace {
namespace {

// Java reads these in place.
static_assert(offsetof(RecordAssembler::Result, batch) == 0 &&
              offsetof(RecordAssembler::Result, row_ends) == 32 &&
              offsetof(RecordAssembler::Result, end) == 40);

// An assembler, and copies of Java's arrays for it.
struct LoadedAssembler {
  explicit LoadedAssembler(const Json& config) : assembler(config) {}

  RecordAssembler assembler;
  std::vector<int64_t> timestamps = std::vector<int64_t>(kMaxBatchRows);
  std::vector<uint32_t> value_positions = std::vector<uint32_t>(kMaxBatchRows + 1);
  RecordAssembler::Records records;
};

RecordAssembler::Decoded LastResult(jlong decoder, jint first) {
  return {.result = decoder == 0 ? nullptr : &FromHandle<MessageDecoder>(decoder).last_result(),
          .first = static_cast<uint32_t>(first)};
}

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_kafka_RecordAssembler_create(JNIEnv* env, jclass,
                                                                   jbyteArray config) {
  return Guarded(env, [&] {
    return ToHandle(std::make_unique<LoadedAssembler>(FromJavaJson(env, config)).release());
  });
}

JNIEXPORT void JNICALL Java_millrace_kafka_RecordAssembler_load(JNIEnv* env, jclass, jlong handle,
                                                                jint count, jlongArray timestamps,
                                                                jintArray value_positions,
                                                                jlong metadata) {
  Guarded(env, [&] {
    auto& loaded = FromHandle<LoadedAssembler>(handle);
    const auto size = static_cast<size_t>(count);
    env->GetLongArrayRegion(timestamps, 0, count,
                            reinterpret_cast<jlong*>(loaded.timestamps.data()));
    CheckJava(env);
    env->GetIntArrayRegion(value_positions, 0, count + 1,
                           reinterpret_cast<jint*>(loaded.value_positions.data()));
    CheckJava(env);
    loaded.records = {.timestamps = {loaded.timestamps.data(), size},
                      .value_positions = {loaded.value_positions.data(), size + 1},
                      .metadata = metadata == 0 ? nullptr : &FromHandle<Batch>(metadata)};
  });
}

JNIEXPORT jlong JNICALL Java_millrace_kafka_RecordAssembler_assemble(JNIEnv* env, jclass,
                                                                     jlong handle, jint first,
                                                                     jlong keys, jint first_key,
                                                                     jlong values,
                                                                     jint first_value) {
  return Guarded(env, [&] {
    auto& loaded = FromHandle<LoadedAssembler>(handle);
    return ToHandle(&loaded.assembler.Assemble(loaded.records, first, LastResult(keys, first_key),
                                               LastResult(values, first_value)));
  });
}

JNIEXPORT void JNICALL Java_millrace_kafka_RecordAssembler_destroy(JNIEnv*, jclass, jlong handle) {
  DeleteHandle<LoadedAssembler>(handle);
}

}  // extern "C"

}  // namespace millrace
