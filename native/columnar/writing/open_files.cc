#include "columnar/writing/open_files.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "core/errors.h"

namespace millrace::writing {

OpenFiles::OpenFiles(WriteSpec spec)
    : spec_(std::move(spec)), schema_(MakeFileSchema(spec_)), workspace_(spec_) {}

OpenFiles::File& OpenFiles::Find(int64_t file) {
  const auto found = files_.find(file);
  if (found == files_.end()) {
    throw UserError("java.io.IOException", "An earlier write to this Parquet file has failed.");
  }
  return found->second;
}

template <typename Body>
void OpenFiles::Change(int64_t id, Body body) {
  File& file = Find(id);
  try {
    body(file.writer);
  } catch (...) {
    Abandon(id);
    throw;
  }
  buffer_memory_ -= std::exchange(file.buffer_memory, file.writer.buffer_memory());
  buffer_memory_ += file.buffer_memory;
  fixed_memory_ -= std::exchange(file.fixed_memory, file.writer.fixed_memory());
  fixed_memory_ += file.fixed_memory;
  Charge();
}

int64_t OpenFiles::Open() {
  files_.emplace(next_id_, File{FileWriter(*schema_, workspace_, next_id_)});
  return next_id_++;
}

void OpenFiles::Write(int64_t file, const Batch& batch, Destination& to) {
  Change(file, [&](FileWriter& writer) { writer.Write(batch, to); });
  if (buffers_->MustShrink()) Shrink(to);
}

WrittenFile OpenFiles::Finish(int64_t file, Destination& to) {
  WrittenFile written;
  Change(file, [&](FileWriter& writer) { written = writer.Finish(to); });
  Abandon(file);
  return written;
}

void OpenFiles::Abandon(int64_t file) {
  const auto found = files_.find(file);
  if (found == files_.end()) return;
  buffer_memory_ -= found->second.buffer_memory;
  fixed_memory_ -= found->second.fixed_memory;
  files_.erase(found);
  Charge();
}

// A sink opens before the operators that feed it, so its thread may get a budget only later.
void OpenFiles::Charge() {
  const std::shared_ptr<MemoryBudget>& slot = BudgetOfThisThread();
  if (!buffers_ || (slot != nullptr && slot != buffers_->budget())) {
    const auto budget = slot != nullptr ? slot : std::make_shared<MemoryBudget>(kOwnBudget);
    buffers_.emplace(budget, MemoryAccount::Use::kCache);
    fixed_.emplace(budget, MemoryAccount::Use::kFixed);
  }
  buffers_->Set(buffer_memory_);
  fixed_->Set(fixed_memory_ + workspace_.memory());
}

// Frees an eighth, so that the search is rare and the other row groups go on growing.
void OpenFiles::Shrink(Destination& to) {
  std::vector<std::pair<size_t, int64_t>> by_size;
  by_size.reserve(files_.size());
  for (const auto& [id, file] : files_) by_size.emplace_back(file.buffer_memory, id);
  std::ranges::sort(by_size, std::greater());
  const size_t target = buffer_memory_ - buffer_memory_ / 8;
  for (const auto& [size, id] : by_size) {
    Change(id, [&](FileWriter& writer) { writer.Shrink(to); });
    if (buffer_memory_ <= target) return;
  }
}

}  // namespace millrace::writing
