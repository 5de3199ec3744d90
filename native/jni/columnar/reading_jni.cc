// The native methods of millrace.columnar.NativeReading.
// Threading: a reader or a batch is used by one thread at a time, and keeps its scan alive.
#include <jni.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "columnar/reading/file_reader.h"
#include "columnar/reading/refusal.h"
#include "core/errors.h"
#include "core/json.h"
#include "jni/guard.h"

namespace millrace::reading {
namespace {

using SharedScan = std::shared_ptr<const Scan>;

void AppendLongs(JNIEnv* env, jlongArray from, jsize count, std::vector<int64_t>& to) {
  if (count == 0) return;
  to.resize(to.size() + count);
  env->GetLongArrayRegion(from, 0, count, reinterpret_cast<jlong*>(&to[to.size() - count]));
  CheckJava(env);
}

// Calls an InputCallbacks. What that throws stays pending, and so reaches Java unchanged.
class JavaInput final : public Input {
 public:
  // For the time of one native call.
  void Attach(JNIEnv* env, jobject callbacks) {
    env_ = env;
    callbacks_ = callbacks;
  }

  int64_t Length() override {
    const int64_t length = env_->CallLongMethod(callbacks_, Method("length", "()J"));
    CheckJava(env_);
    return length;
  }

  void Read(int64_t position, std::span<char> to) override {
    constexpr size_t kLargestRead = size_t{1} << 20;
    while (!to.empty()) {
      const auto size = static_cast<jint>(std::min(to.size(), kLargestRead));
      jobject bytes = env_->CallObjectMethod(callbacks_, Method("read", "(JI)[B"),
                                             static_cast<jlong>(position), size);
      CheckJava(env_);
      env_->GetByteArrayRegion(static_cast<jbyteArray>(bytes), 0, size,
                               reinterpret_cast<jbyte*>(to.data()));
      env_->DeleteLocalRef(bytes);
      position += size;
      to = to.subspan(size);
    }
  }

  bool ReadDeleted(std::vector<int64_t>& to) override {
    auto* positions =
        static_cast<jlongArray>(env_->CallObjectMethod(callbacks_, Method("deleted", "()[J")));
    CheckJava(env_);
    const jsize count = env_->GetArrayLength(positions);
    AppendLongs(env_, positions, count, to);
    env_->DeleteLocalRef(positions);
    return count > 0;
  }

 private:
  jmethodID Method(const char* name, const char* signature) {
    CheckJava(env_);
    jclass type = env_->GetObjectClass(callbacks_);
    jmethodID method = env_->GetMethodID(type, name, signature);
    env_->DeleteLocalRef(type);
    CheckJava(env_);
    return method;
  }

  JNIEnv* env_ = nullptr;
  jobject callbacks_ = nullptr;
};

struct OpenFile {
  JavaInput input;
  std::unique_ptr<FileReader> reader;
};

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_columnar_NativeReading_createScan(JNIEnv* env, jclass,
                                                                        jbyteArray config) {
  return Guarded(env, [&] {
    return ToHandle(
        new SharedScan(std::make_shared<Scan>(FromJavaJson(env, config), BudgetOfThisThread())));
  });
}

JNIEXPORT void JNICALL Java_millrace_columnar_NativeReading_destroyScan(JNIEnv*, jclass,
                                                                        jlong scan) {
  DeleteHandle<SharedScan>(scan);
}

JNIEXPORT jlong JNICALL Java_millrace_columnar_NativeReading_createReader(
    JNIEnv* env, jclass, jlong scan, jbyteArray request, jlongArray java_ranges, jlong constants) {
  return Guarded(env, [&] {
    std::vector<int64_t> ranges;
    AppendLongs(env, java_ranges, env->GetArrayLength(java_ranges), ranges);
    auto file = std::make_unique<OpenFile>();
    file->reader = FileReader::Open(FromHandle<SharedScan>(scan), file->input,
                                    FromJavaJson(env, request), std::move(ranges),
                                    constants == 0 ? nullptr : &FromHandle<Batch>(constants));
    return ToHandle(file.release());
  });
}

JNIEXPORT jlong JNICALL Java_millrace_columnar_NativeReading_read(JNIEnv* env, jclass, jlong reader,
                                                                  jobject callbacks, jlong batch) {
  return Guarded(env, [&]() -> jlong {
    auto& file = FromHandle<OpenFile>(reader);
    file.input.Attach(env, callbacks);
    try {
      return file.reader->Read(FromHandle<DecodedBatch>(batch)) ? file.reader->progress() : -1;
    } catch (const Refusal& refusal) {
      throw UserError("millrace.columnar.NativeReading$Refusal", refusal.what());
    }
  });
}

JNIEXPORT void JNICALL Java_millrace_columnar_NativeReading_destroyReader(JNIEnv*, jclass,
                                                                          jlong reader) {
  DeleteHandle<OpenFile>(reader);
}

JNIEXPORT jlong JNICALL Java_millrace_columnar_NativeReading_createBatch(JNIEnv* env, jclass) {
  return Guarded(env, [] { return ToHandle(new DecodedBatch()); });
}

JNIEXPORT jlong JNICALL Java_millrace_columnar_NativeReading_rows(JNIEnv*, jclass, jlong batch) {
  return ToHandle(&FromHandle<DecodedBatch>(batch).batch);
}

JNIEXPORT void JNICALL Java_millrace_columnar_NativeReading_clearBatch(JNIEnv*, jclass,
                                                                       jlong batch) {
  FromHandle<DecodedBatch>(batch).Clear();
}

JNIEXPORT void JNICALL Java_millrace_columnar_NativeReading_destroyBatch(JNIEnv*, jclass,
                                                                         jlong batch) {
  DeleteHandle<DecodedBatch>(batch);
}

}  // extern "C"

}  // namespace millrace::reading
