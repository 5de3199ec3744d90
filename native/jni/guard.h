// What every JNI entry point uses: the guard against escaping exceptions, handles and text.
#pragma once

#include <jni.h>

#include <concepts>
#include <exception>
#include <string>
#include <string_view>

#include "core/json.h"
#include "jni/handle_order.h"

namespace millrace {

// Leaves an already pending exception in place.
void RaiseInJava(JNIEnv* env, const std::exception_ptr& error) noexcept;

// Runs `body`. A C++ exception becomes a Java one, after unwinding has ended.
template <std::invocable Body>
auto Guarded(JNIEnv* env, Body body) noexcept -> decltype(body()) {
  [[maybe_unused]] const HandleOrder order;
  try {
    return body();
  } catch (...) {
    RaiseInJava(env, std::current_exception());
    return decltype(body())();
  }
}

// Throws HostError if a Java exception is pending.
void CheckJava(JNIEnv* env);

template <typename T>
jlong ToHandle(T* object) {
  HandleOrder::Use(object);
  return reinterpret_cast<jlong>(object);
}

template <typename T>
T& FromHandle(jlong handle) {
  auto* object = reinterpret_cast<T*>(handle);  // NOLINT(performance-no-int-to-ptr)
  HandleOrder::Use(object);
  return *object;
}

// Accepts 0.
template <typename T>
void DeleteHandle(jlong handle) {
  [[maybe_unused]] const HandleOrder order;
  if (handle != 0) delete &FromHandle<T>(handle);
}

// Text crosses as UTF-8 in byte arrays, since JNI's own strings are in a modified UTF-8.
std::string FromJavaBytes(JNIEnv* env, jbyteArray bytes);
// The first `size` of them.
std::string FromJavaBytes(JNIEnv* env, jbyteArray bytes, jsize size);
inline Json FromJavaJson(JNIEnv* env, jbyteArray text) {
  return Json::Parse(FromJavaBytes(env, text));
}
jbyteArray ToJavaBytes(JNIEnv* env, std::string_view bytes);

}  // namespace millrace
