// How this folder gives up on a log batch, which Fluss's own code then reads or fails at.
#pragma once

#include <exception>

namespace millrace::ipc {

struct Unsure : std::exception {};

inline void Require(bool condition) {
  if (!condition) [[unlikely]] {
    throw Unsure();
  }
}

}  // namespace millrace::ipc
