// A Java stream as a ByteSource.
#pragma once

#include <jni.h>

#include <algorithm>

#include "jni/guard.h"
#include "state/snapshot.h"

namespace millrace {

// Reads through a Java object's `boolean fill(int size)`, which fills the start of `buffer`.
class JavaSource final : public ByteSource {
 public:
  JavaSource(JNIEnv* env, jobject source, jbyteArray buffer)
      : env_(env),
        source_(source),
        buffer_(buffer),
        capacity_(env->GetArrayLength(buffer)),
        fill_(env->GetMethodID(env->GetObjectClass(source), "fill", "(I)Z")) {
    CheckJava(env);
  }

  bool Read(std::span<char> to) override {
    while (!to.empty()) {
      const auto size = static_cast<jint>(std::min(to.size(), capacity_));
      const bool filled = env_->CallBooleanMethod(source_, fill_, size) == JNI_TRUE;
      CheckJava(env_);
      if (!filled) return false;
      env_->GetByteArrayRegion(buffer_, 0, size, reinterpret_cast<jbyte*>(to.data()));
      to = to.subspan(size);
    }
    return true;
  }

 private:
  JNIEnv* const env_;
  jobject source_;
  jbyteArray buffer_;
  const size_t capacity_;
  jmethodID fill_;
};

}  // namespace millrace
