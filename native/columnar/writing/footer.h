// The end of a Parquet file: its page indexes and its FileMetaData. What they need of each row
// group is kept in our own form until then, since Thrift's takes several times the memory.
#pragma once

#include <arrow/io/type_fwd.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "columnar/writing/bounds.h"

namespace millrace::writing {

struct FileSchema;

struct PageRecord {
  int64_t offset = 0;
  int64_t first_row = 0;
  int32_t size = 0;
  int32_t nulls = 0;
  std::optional<Bounds> bounds;
};

struct ChunkRecord {
  int64_t offset = 0;
  int64_t data_offset = 0;  // Beyond `offset` if there is a dictionary.
  int64_t size = 0;
  int64_t raw_size = 0;
  int64_t entries = 0;
  int64_t nulls = 0;
  int64_t bloom_offset = 0;
  int32_t bloom_size = 0;
  int32_t indexed_pages = 0;
  int32_t plain_pages = 0;
  std::optional<Bounds> bounds;
  std::vector<PageRecord> pages;  // Empty for no page index.
};

struct RowGroupRecord {
  size_t memory() const;

  int64_t rows = 0;
  std::vector<ChunkRecord> chunks;
};

// FileMetaData in Thrift's bytes.
struct Footers {
  std::string written;
  // With the statistics that the file cuts or omits for their size. Empty if there are none.
  std::string unabridged;
};

Footers WriteFooter(const FileSchema& schema, const std::vector<RowGroupRecord>& row_groups,
                    arrow::io::OutputStream& out);

}  // namespace millrace::writing
