// Java orders the calls that use one handle, with locks that ThreadSanitizer cannot see. This tells
// it so. Calls on two handles stay unordered, such as those on a store and on its snapshot.
#pragma once

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>

#include <vector>
#endif

namespace millrace {

// Spans a call from Java.
class HandleOrder {
#ifdef __SANITIZE_THREAD__
 public:
  ~HandleOrder() {
    for (; Used().size() > first_; Used().pop_back()) __tsan_release(Used().back());
  }

  static void Use(const void* object) {
    if (object == nullptr) return;
    Used().push_back(const_cast<void*>(object));
    __tsan_acquire(Used().back());
  }

 private:
  static std::vector<void*>& Used() {
    thread_local std::vector<void*> used;
    return used;
  }

  const size_t first_ = Used().size();
#else
 public:
  static void Use(const void* /*object*/) {}
#endif
};

}  // namespace millrace
