// Lays encoded row groups out in a file. Parquet C++ writes all that is Thrift.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "columnar/writing/chunk_writer.h"
#include "columnar/writing/footer.h"

namespace millrace::writing {

// Where the bytes of a sink's files go. It fails by throwing.
class Destination {
 public:
  virtual ~Destination() = default;
  // Says which file the next bytes are for. Those of any other have been flushed, or it has failed.
  virtual void Select(int64_t file) = 0;
  virtual void Write(std::string_view bytes) = 0;
  virtual void Flush() = 0;
};

std::shared_ptr<const FileSchema> MakeFileSchema(const WriteSpec& spec);

class FileOutput {
 public:
  FileOutput(const FileSchema& schema, int64_t id) : schema_(schema), id_(id) {}

  // A row group is a chunk for each leaf, and then its end.
  void WriteChunk(EncodedChunk chunk, Destination& to);
  // Unless `always_index`, a row group with one page in each chunk gets no page index.
  void EndRowGroup(int64_t rows, bool always_index, Destination& to);
  Footers Finish(Destination& to);

  int64_t size() const { return size_; }
  // What it keeps for the footer.
  size_t memory() const { return memory_; }

 private:
  class Stream;

  const FileSchema& schema_;
  const int64_t id_;
  int64_t size_ = 0;
  size_t memory_ = 0;
  RowGroupRecord open_;
  std::vector<std::shared_ptr<parquet::BlockSplitBloomFilter>> bloom_filters_;
  std::vector<RowGroupRecord> row_groups_;
};

}  // namespace millrace::writing
