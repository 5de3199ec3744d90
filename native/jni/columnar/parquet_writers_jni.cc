// The native half of ParquetWriters.java.
#include <jni.h>

#include <algorithm>

#include "columnar/writing/open_files.h"
#include "core/json.h"
#include "jni/guard.h"

namespace millrace::writing {
namespace {

// Fills `buffer`, and has the Java object's `drain(long file, int size)` empty it.
class JavaDestination final : public Destination {
 public:
  JavaDestination(JNIEnv* env, jobject writers, jbyteArray buffer)
      : env_(env), writers_(writers), buffer_(buffer) {}

  void Select(int64_t file) override { file_ = file; }

  void Write(std::string_view bytes) override {
    const size_t capacity = env_->GetArrayLength(buffer_);
    while (!bytes.empty()) {
      const auto count = static_cast<jint>(std::min(bytes.size(), capacity - size_));
      env_->SetByteArrayRegion(buffer_, size_, count, reinterpret_cast<const jbyte*>(bytes.data()));
      bytes.remove_prefix(count);
      size_ += count;
      if (!bytes.empty()) Flush();
    }
  }

  void Flush() override {
    if (drain_ == nullptr) {
      drain_ = env_->GetMethodID(env_->GetObjectClass(writers_), "drain", "(JI)V");
      CheckJava(env_);
    }
    env_->CallVoidMethod(writers_, drain_, file_, size_);
    CheckJava(env_);
    size_ = 0;
  }

 private:
  JNIEnv* const env_;
  jobject writers_;
  jbyteArray buffer_;
  jmethodID drain_ = nullptr;
  jlong file_ = 0;
  jint size_ = 0;
};

jlongArray ToJavaLongs(JNIEnv* env, const WrittenFile& file, int64_t FloatSummary::*member) {
  jlongArray array = env->NewLongArray(static_cast<jsize>(file.floats.size()));
  CheckJava(env);
  for (jsize i = 0; i < std::ssize(file.floats); ++i) {
    const jlong count = file.floats[i].*member;
    env->SetLongArrayRegion(array, i, 1, &count);
  }
  return array;
}

jdoubleArray ToJavaDoubles(JNIEnv* env, const WrittenFile& file, double FloatSummary::*member) {
  jdoubleArray array = env->NewDoubleArray(static_cast<jsize>(file.floats.size()));
  CheckJava(env);
  for (jsize i = 0; i < std::ssize(file.floats); ++i) {
    env->SetDoubleArrayRegion(array, i, 1, &(file.floats[i].*member));
  }
  return array;
}

jobject ToJava(JNIEnv* env, const WrittenFile& file) {
  jbyteArray footer = ToJavaBytes(env, file.footers.written);
  jbyteArray unabridged =
      file.footers.unabridged.empty() ? footer : ToJavaBytes(env, file.footers.unabridged);
  jlongArray nans = ToJavaLongs(env, file, &FloatSummary::nans);
  jlongArray nulls = ToJavaLongs(env, file, &FloatSummary::nulls);
  jlongArray absent = ToJavaLongs(env, file, &FloatSummary::absent);
  jdoubleArray minima = ToJavaDoubles(env, file, &FloatSummary::min);
  jdoubleArray maxima = ToJavaDoubles(env, file, &FloatSummary::max);
  jclass type = env->FindClass("millrace/columnar/WrittenFile");
  CheckJava(env);
  jmethodID create = env->GetMethodID(type, "<init>", "(JJ[B[B[J[J[J[D[D)V");
  CheckJava(env);
  return env->NewObject(type, create, jlong{file.rows}, jlong{file.bytes}, footer, unabridged, nans,
                        nulls, absent, minima, maxima);
}

}  // namespace

extern "C" {

JNIEXPORT jlong JNICALL Java_millrace_columnar_ParquetWriters_create(JNIEnv* env, jclass,
                                                                     jbyteArray spec) {
  return Guarded(
      env, [&] { return ToHandle(new OpenFiles(WriteSpec::FromJson(FromJavaJson(env, spec)))); });
}

JNIEXPORT jlong JNICALL Java_millrace_columnar_ParquetWriters_openFile(JNIEnv* env, jclass,
                                                                       jlong handle) {
  return Guarded(env, [&]() -> jlong { return FromHandle<OpenFiles>(handle).Open(); });
}

JNIEXPORT void JNICALL Java_millrace_columnar_ParquetWriters_writeBatch(JNIEnv* env, jobject self,
                                                                        jlong handle, jlong file,
                                                                        jlong batch,
                                                                        jbyteArray buffer) {
  Guarded(env, [&] {
    JavaDestination destination(env, self, buffer);
    FromHandle<OpenFiles>(handle).Write(file, FromHandle<Batch>(batch), destination);
  });
}

JNIEXPORT jlong JNICALL Java_millrace_columnar_ParquetWriters_fileSize(JNIEnv* env, jclass,
                                                                       jlong handle, jlong file) {
  return Guarded(env, [&]() -> jlong { return FromHandle<OpenFiles>(handle).SizeOf(file); });
}

JNIEXPORT jobject JNICALL Java_millrace_columnar_ParquetWriters_finishFile(JNIEnv* env,
                                                                           jobject self,
                                                                           jlong handle, jlong file,
                                                                           jbyteArray buffer) {
  return Guarded(env, [&] {
    JavaDestination destination(env, self, buffer);
    return ToJava(env, FromHandle<OpenFiles>(handle).Finish(file, destination));
  });
}

JNIEXPORT void JNICALL Java_millrace_columnar_ParquetWriters_abandonFile(JNIEnv* env, jclass,
                                                                         jlong handle, jlong file) {
  Guarded(env, [&] { FromHandle<OpenFiles>(handle).Abandon(file); });
}

JNIEXPORT void JNICALL Java_millrace_columnar_ParquetWriters_destroy(JNIEnv*, jclass,
                                                                     jlong handle) {
  DeleteHandle<OpenFiles>(handle);
}

}  // extern "C"
}  // namespace millrace::writing
