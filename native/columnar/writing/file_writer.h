// Writes batches into one Parquet file, and decides where its pages and row groups end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "columnar/writing/chunk_writer.h"
#include "columnar/writing/file_output.h"
#include "core/batch.h"

namespace millrace::writing {

struct WrittenFile {
  int64_t rows = 0;
  int64_t bytes = 0;
  Footers footers;
  std::vector<FloatSummary> floats;  // For each leaf.
};

// Requires: no call after one that has thrown.
class FileWriter {
 public:
  FileWriter(const FileSchema& schema, Workspace& workspace, int64_t id);

  void Write(const Batch& batch, Destination& to);
  // Ends the row group early, which frees all of buffer_memory.
  void Shrink(Destination& to) { EndRowGroup(false, to); }
  WrittenFile Finish(Destination& to);

  // The bytes that are written, and an estimate of those that are held.
  int64_t size() const;
  size_t buffer_memory() const;
  size_t fixed_memory() const;

 private:
  size_t held_size() const;
  size_t RowsThatFit() const;
  void EndRowGroup(bool always_index, Destination& to);

  Workspace& workspace_;
  FileOutput output_;
  std::vector<ChunkWriter> chunks_;
  int64_t rows_ = 0;
  int64_t held_rows_ = 0;
};

}  // namespace millrace::writing
