// The ways in which native code fails. Each becomes a Java exception at the JNI boundary.
#pragma once

#include <exception>
#include <stdexcept>
#include <string>
#include <string_view>

namespace millrace {

// A failure that stock Flink would have too. The job fails with an exception of `java_class`,
// which needs a public constructor from a String.
class UserError : public std::runtime_error {
 public:
  // Requires: `java_class` is a literal, such as "java.lang.ArithmeticException".
  UserError(const char* java_class, const std::string& message)
      : std::runtime_error(message), java_class_(java_class) {}

  const char* java_class() const { return java_class_; }

 private:
  const char* java_class_;
};

// Java code that we called has thrown. The host holds that exception, and rethrows it unchanged
// once this one has unwound the native frames.
class HostError : public std::exception {
 public:
  const char* what() const noexcept override { return "a call into the JVM failed"; }
};

// A bug of ours, or a plan that breaks our assumptions.
class InternalError : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

[[noreturn]] void FailCheck(const char* file, int line, std::string_view message);

}  // namespace millrace

// Throws InternalError unless `condition` holds. `message` is evaluated only then.
#define MILLRACE_CHECK(condition, message) \
  (__builtin_expect(!!(condition), 1) ? void() : ::millrace::FailCheck(__FILE__, __LINE__, message))
