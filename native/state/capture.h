// Lets a snapshot copy the tables while the task goes on. Whoever reaches an entry first saves it:
// the task, before the operator gets a handle on it, or the thread that reads the snapshot.
// The lock guards the tables' indexes, the entries that are not saved yet, and the writers.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <utility>

namespace millrace {

class Capture {
 public:
  // Saves a few entries, and returns whether none is left.
  using Step = std::function<bool()>;

  explicit Capture(Step step) : step_(std::move(step)) {}

  // For the task, which goes before the next step. Throws if one has failed.
  std::unique_lock<std::mutex> Lock();

  // Takes the remaining steps. Any thread may.
  void Finish() noexcept;
  bool is_finished() const { return is_finished_; }
  // If a step threw, the snapshot is lost, and so is the store. Requires: it is finished, or
  // locked.
  void RethrowFailure() const;

 private:
  const Step step_;
  std::mutex mutex_;
  std::atomic<bool> task_waits_ = false;
  std::atomic<bool> is_finished_ = false;
  std::exception_ptr failure_;
};

}  // namespace millrace
