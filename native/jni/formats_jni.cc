// The native methods of millrace.files.JsonLinesDecoder and millrace.files.CsvEncoder.
// Threading: a handle is used by one thread at a time.
#include <jni.h>

#include <cstring>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/batch.h"
#include "core/demand.h"
#include "core/errors.h"
#include "core/json.h"
#include "formats/csv/encoder.h"
#include "formats/json/lines_decoder.h"
#include "formats/partition_groups.h"
#include "jni/guard.h"

namespace millrace {
namespace {

Json ParseJson(JNIEnv* env, jbyteArray text) { return Json::Parse(FromJavaBytes(env, text)); }

jbyteArray ToJava(JNIEnv* env, const std::optional<std::string>& text) {
  return text ? ToJavaBytes(env, *text) : nullptr;
}

// A copy of a chunk of a file, and the last batch from it.
class JsonChunkDecoder {
 public:
  explicit JsonChunkDecoder(const Json& config)
      : decoder_(Type::FromJson(config["type"]), Demand::FromJson(config["demand"]),
                 {.iso_timestamps = config["isoTimestamps"].AsBool(),
                  .fail_on_missing_field = config["failOnMissingField"].AsBool()},
                 config["batchSize"].AsInt()) {}

  void Load(JNIEnv* env, jbyteArray bytes, jint size) {
    text_ = {};
    arena_.Reset();
    char* text = arena_.Allocate<char>(static_cast<size_t>(size) + json::kScanPadding);
    env->GetByteArrayRegion(bytes, 0, size, reinterpret_cast<jbyte*>(text));
    CheckJava(env);
    std::memset(text + size, 0, json::kScanPadding);
    text_ = {text, static_cast<size_t>(size)};
  }

  // Returns where it stopped, as its complement if the line there is one for Flink.
  jint Decode(jint offset, jint max_rows) {
    const auto result = decoder_.Decode(text_.substr(offset), max_rows);
    batch_ = result.batch;
    batch_.timestamps = &timestamps_;
    const jint end = offset + static_cast<jint>(result.consumed);
    return result.unsure ? ~end : end;
  }

  Batch* batch() { return &batch_; }

 private:
  json::LinesDecoder decoder_;
  Arena arena_;
  std::string_view text_;
  Batch batch_;
  // Flink's sources stamp a record that has no time with the smallest long.
  std::vector<int64_t> no_times_ =
      std::vector<int64_t>(kMaxBatchRows, std::numeric_limits<int64_t>::min());
  const Column timestamps_{.values = no_times_.data(), .layout = Layout::kBits64};
};

// The lines of the last batch, by partition.
class CsvBatchEncoder {
 public:
  explicit CsvBatchEncoder(const Json& config)
      : type_(Type::FromJson(config["type"])),
        fields_(config["fields"].AsInts()),
        partition_fields_(config["partitionFields"].AsInts()),
        options_{.delimiter = static_cast<char>(config["delimiter"].AsInt()),
                 .quote = std::nullopt,
                 .null_literal = config["nullLiteral"].AsString()} {
    if (!config["quote"].is_null()) options_.quote = static_cast<char>(config["quote"].AsInt());
  }

  // Fills the arrays, and returns the number of groups, or -1 if the batch is one for Flink.
  jint Encode(JNIEnv* env, const Batch& batch, jintArray rows, jintArray line_ends,
              jintArray group_ends) {
    MILLRACE_CHECK(batch.column_count == fields_.size() + partition_fields_.size(),
                   "a batch does not have the sink's arity");
    text_ = {};
    arena_.Reset();
    const PartitionGroups groups =
        GroupByPartition(batch.Project(partition_fields_, arena_), batch.size, arena_);
    const auto lines =
        csv::Encode(type_, batch.Project(fields_, arena_), groups.rows, options_, arena_);
    if (!lines) return -1;
    text_ = lines->text;
    Fill(env, rows, groups.rows);
    Fill(env, line_ends, lines->ends);
    Fill(env, group_ends, groups.ends);
    return static_cast<jint>(groups.ends.size());
  }

  void CopyText(JNIEnv* env, jbyteArray to) const {
    env->SetByteArrayRegion(to, 0, static_cast<jsize>(text_.size()),
                            reinterpret_cast<const jbyte*>(text_.data()));
  }

 private:
  static void Fill(JNIEnv* env, jintArray to, std::span<const uint32_t> values) {
    env->SetIntArrayRegion(to, 0, static_cast<jsize>(values.size()),
                           reinterpret_cast<const jint*>(values.data()));
    CheckJava(env);
  }

  const Type type_;
  const std::vector<int> fields_;
  const std::vector<int> partition_fields_;
  csv::EncodeOptions options_;
  Arena arena_;
  std::string_view text_;
};

}  // namespace

extern "C" {

JNIEXPORT jbyteArray JNICALL Java_millrace_files_JsonLinesDecoder_refusal(JNIEnv* env, jclass,
                                                                          jbyteArray type) {
  return Guarded(env, [&] {
    return ToJava(env, json::FieldDecoder::Refusal(Type::FromJson(ParseJson(env, type))));
  });
}

JNIEXPORT jlong JNICALL Java_millrace_files_JsonLinesDecoder_create(JNIEnv* env, jclass,
                                                                    jbyteArray config) {
  return Guarded(env, [&] {
    return ToHandle(std::make_unique<JsonChunkDecoder>(ParseJson(env, config)).release());
  });
}

JNIEXPORT jlong JNICALL Java_millrace_files_JsonLinesDecoder_batch(JNIEnv*, jclass, jlong handle) {
  return ToHandle(FromHandle<JsonChunkDecoder>(handle).batch());
}

JNIEXPORT void JNICALL Java_millrace_files_JsonLinesDecoder_load(JNIEnv* env, jclass, jlong handle,
                                                                 jbyteArray bytes, jint size) {
  Guarded(env, [&] { FromHandle<JsonChunkDecoder>(handle).Load(env, bytes, size); });
}

JNIEXPORT jint JNICALL Java_millrace_files_JsonLinesDecoder_decode(JNIEnv* env, jclass,
                                                                   jlong handle, jint offset,
                                                                   jint max_rows) {
  return Guarded(env,
                 [&] { return FromHandle<JsonChunkDecoder>(handle).Decode(offset, max_rows); });
}

JNIEXPORT void JNICALL Java_millrace_files_JsonLinesDecoder_destroy(JNIEnv*, jclass, jlong handle) {
  delete &FromHandle<JsonChunkDecoder>(handle);
}

JNIEXPORT jbyteArray JNICALL Java_millrace_files_CsvEncoder_refusal(JNIEnv* env, jclass,
                                                                    jbyteArray type) {
  return Guarded(env,
                 [&] { return ToJava(env, csv::Refusal(Type::FromJson(ParseJson(env, type)))); });
}

JNIEXPORT jlong JNICALL Java_millrace_files_CsvEncoder_create(JNIEnv* env, jclass,
                                                              jbyteArray config) {
  return Guarded(env, [&] {
    return ToHandle(std::make_unique<CsvBatchEncoder>(ParseJson(env, config)).release());
  });
}

JNIEXPORT jint JNICALL Java_millrace_files_CsvEncoder_encode(JNIEnv* env, jclass, jlong handle,
                                                             jlong batch, jintArray rows,
                                                             jintArray line_ends,
                                                             jintArray group_ends) {
  return Guarded(env, [&] {
    return FromHandle<CsvBatchEncoder>(handle).Encode(env, FromHandle<Batch>(batch), rows,
                                                      line_ends, group_ends);
  });
}

JNIEXPORT void JNICALL Java_millrace_files_CsvEncoder_copyText(JNIEnv* env, jclass, jlong handle,
                                                               jbyteArray to) {
  FromHandle<CsvBatchEncoder>(handle).CopyText(env, to);
}

JNIEXPORT void JNICALL Java_millrace_files_CsvEncoder_destroy(JNIEnv*, jclass, jlong handle) {
  delete &FromHandle<CsvBatchEncoder>(handle);
}

}  // extern "C"

}  // namespace millrace
