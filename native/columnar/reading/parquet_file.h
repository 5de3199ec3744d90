// A Parquet file's footer, and the pages of its column chunks. Parquet C++ parses and decompresses
// them; this bounds what they may claim, and reads the input in large pieces.
#pragma once

#include <parquet/column_reader.h>
#include <parquet/metadata.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "columnar/reading/input.h"
#include "columnar/reading/scan.h"

namespace millrace::reading {

class ParquetFile {
 public:
  // Both must outlive the file.
  ParquetFile(const Scan& scan, Input& input);

  const parquet::FileMetaData& footer() const { return *footer_; }

  // Refuses a chunk that contradicts the schema or its row group, or that stock may lack the codec
  // for.
  std::unique_ptr<parquet::ColumnChunkMetaData> Chunk(const parquet::RowGroupMetaData& group,
                                                      int column) const;
  // A page is valid until the next is asked for. `sharers` chunks are open at once.
  std::unique_ptr<parquet::PageReader> Pages(const parquet::ColumnChunkMetaData& chunk, int column,
                                             size_t sharers);

  void Read(int64_t position, std::span<char> to);

 private:
  const Scan& scan_;
  Input& input_;
  int64_t length_;
  std::string tail_;  // The file's last bytes, which are all of a small one.
  std::shared_ptr<parquet::FileMetaData> footer_;
};

// The byte that decides which split a row group belongs to.
// parquet-java counterpart: ParquetMetadataConverter.filterFileMetaDataByMidpoint.
int64_t MiddleOf(const parquet::RowGroupMetaData& group);

}  // namespace millrace::reading
