#include "state/capture.h"

#include <thread>

namespace millrace {

std::unique_lock<std::mutex> Capture::Lock() {
  task_waits_ = true;
  std::unique_lock lock(mutex_);
  task_waits_ = false;
  RethrowFailure();
  return lock;
}

void Capture::Finish() noexcept {
  while (!is_finished_) {
    while (task_waits_) std::this_thread::yield();
    const std::lock_guard lock(mutex_);
    try {
      if (!is_finished_) is_finished_ = step_();
    } catch (...) {
      failure_ = std::current_exception();
      is_finished_ = true;
    }
  }
}

void Capture::RethrowFailure() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace millrace
