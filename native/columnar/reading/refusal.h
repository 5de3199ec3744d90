// How the Parquet reader gives a file up. It never decides that a file is bad: the connector's own
// reader goes on from the same row, and fails or not as it would have.
#pragma once

#include <stdexcept>
#include <string>

namespace millrace::reading {

class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void Require(bool condition, const char* reason_if_not) {
  if (!condition) [[unlikely]] {
    throw Refusal(reason_if_not);
  }
}

}  // namespace millrace::reading
