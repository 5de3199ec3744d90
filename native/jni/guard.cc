#include "jni/guard.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <new>

#include "core/errors.h"

namespace millrace {
namespace {

// Runs in a native method of ours, so FindClass searches our jar's class loader. A step that fails
// leaves its own exception pending, and that one is thrown instead.
void Raise(JNIEnv* env, const char* java_class, const char* prefix, const char* message) noexcept {
  jclass errors = env->FindClass("millrace/runtime/NativeErrors");
  if (errors == nullptr) return;
  jmethodID create =
      env->GetStaticMethodID(errors, "create", "(Ljava/lang/String;[B)Ljava/lang/Throwable;");
  if (create == nullptr) return;
  jstring name = env->NewStringUTF(java_class);
  if (name == nullptr) return;
  constexpr size_t kMaxMessage = size_t{1} << 20;
  const auto prefix_size = static_cast<jsize>(std::strlen(prefix));
  const auto message_size = static_cast<jsize>(std::min(std::strlen(message), kMaxMessage));
  jbyteArray text = env->NewByteArray(prefix_size + message_size);
  if (text == nullptr) return;
  env->SetByteArrayRegion(text, 0, prefix_size, reinterpret_cast<const jbyte*>(prefix));
  env->SetByteArrayRegion(text, prefix_size, message_size, reinterpret_cast<const jbyte*>(message));
  jobject error = env->CallStaticObjectMethod(errors, create, name, text);
  if (env->ExceptionCheck() == JNI_FALSE) env->Throw(static_cast<jthrowable>(error));
}

}  // namespace

void RaiseInJava(JNIEnv* env, const std::exception_ptr& error) noexcept {
  if (env->ExceptionCheck() == JNI_TRUE) return;
  constexpr const char* kIllegalState = "java.lang.IllegalStateException";
  try {
    std::rethrow_exception(error);
  } catch (const UserError& e) {
    Raise(env, e.java_class(), "", e.what());
  } catch (const HostError& e) {
    Raise(env, "millrace.runtime.NativeErrors$CallbackFailed", "", e.what());
  } catch (const std::bad_alloc&) {
    // Not an OutOfMemoryError, on which Flink may halt the TaskManager.
    Raise(env, kIllegalState, "Millrace is out of native memory.",
          " Give the TaskManager more memory, or the job a higher parallelism.");
  } catch (const std::exception& e) {
    Raise(env, kIllegalState, "Millrace: ", e.what());
  } catch (...) {
    Raise(env, kIllegalState, "Millrace: ", "an unknown native error");
  }
}

void CheckJava(JNIEnv* env) {
  if (env->ExceptionCheck() == JNI_TRUE) throw HostError();
}

std::string FromJavaBytes(JNIEnv* env, jbyteArray bytes) {
  return FromJavaBytes(env, bytes, env->GetArrayLength(bytes));
}

std::string FromJavaBytes(JNIEnv* env, jbyteArray bytes, jsize size) {
  std::string copy(size, '\0');
  if (size == 0) return copy;
  env->GetByteArrayRegion(bytes, 0, size, reinterpret_cast<jbyte*>(copy.data()));
  CheckJava(env);
  return copy;
}

jbyteArray ToJavaBytes(JNIEnv* env, std::string_view bytes) {
  MILLRACE_CHECK(bytes.size() <= std::numeric_limits<jsize>::max(), "too many bytes for an array");
  const auto size = static_cast<jsize>(bytes.size());
  jbyteArray copy = env->NewByteArray(size);
  CheckJava(env);
  env->SetByteArrayRegion(copy, 0, size, reinterpret_cast<const jbyte*>(bytes.data()));
  return copy;
}

}  // namespace millrace
