// All the Parquet files that one sink's writer has open. Their buffers are one cache of the slot's
// budget: when it must shrink, the largest files end their row groups early.
// Threading: one thread at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>

#include "columnar/writing/file_writer.h"
#include "core/memory_budget.h"

namespace millrace::writing {

class OpenFiles {
 public:
  // The budget on a thread that has none.
  static constexpr size_t kOwnBudget = size_t{256} << 20;

  explicit OpenFiles(WriteSpec spec);

  // Returns the number by which the destination will know the file.
  int64_t Open();
  // May also write to other files. One that fails is abandoned, so it never gets a footer, and
  // later calls for it throw.
  void Write(int64_t file, const Batch& batch, Destination& to);
  int64_t SizeOf(int64_t file) { return Find(file).writer.size(); }
  WrittenFile Finish(int64_t file, Destination& to);
  // Does nothing if the file is not open.
  void Abandon(int64_t file);

 private:
  struct File {
    FileWriter writer;
    // As last counted.
    size_t buffer_memory = 0;
    size_t fixed_memory = 0;
  };

  File& Find(int64_t file);
  template <typename Body>
  void Change(int64_t id, Body body);
  void Charge();
  void Shrink(Destination& to);

  const WriteSpec spec_;
  const std::shared_ptr<const FileSchema> schema_;
  Workspace workspace_;
  std::unordered_map<int64_t, File> files_;
  int64_t next_id_ = 0;
  size_t buffer_memory_ = 0;
  size_t fixed_memory_ = 0;
  std::optional<MemoryAccount> buffers_;
  std::optional<MemoryAccount> fixed_;
};

}  // namespace millrace::writing
