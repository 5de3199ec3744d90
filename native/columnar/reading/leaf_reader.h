// Reads one leaf of a file's schema, chunk after chunk. It decodes ahead into buffers of its own,
// since a batch can be cut only when the sizes of all its leaves' values are known.
#pragma once

#include <parquet/column_reader.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "columnar/reading/conversion.h"
#include "columnar/reading/pool_buffer.h"
#include "columnar/reading/scan.h"
#include "columnar/reading/stripe.h"
#include "columnar/reading/value_decoder.h"

namespace millrace::reading {

// A batch is cut short beyond this, to bound the memory of all that follows.
inline constexpr size_t kFullWeight = size_t{4} << 20;

class LeafReader {
 public:
  // Without a conversion it reads only levels. All must outlive the reader.
  LeafReader(const parquet::ColumnDescriptor& column, const Conversion* conversion,
             arrow::MemoryPool* pool);

  void BeginChunk(std::unique_ptr<parquet::PageReader> pages, int64_t level_count);

  // Makes `rows` rows ready, or fewer if they are heavy, but at least one. Returns how many.
  uint32_t Prepare(uint32_t rows);
  // The first of the rows that are ready. Valid until they are dropped.
  Stripe Peek(uint32_t rows) const;
  // Adds what the ready strings point into.
  void ShareStrings(std::vector<Owner>& to) const;
  // Requires: `stripe` is what Peek gave for `rows`.
  void Drop(uint32_t rows, const Stripe& stripe);

 private:
  struct Strings {
    Owner owner;
    size_t end;  // The values before this one may point into it.
  };

  size_t ready_rows() const;
  void NextPage();
  void BeginPage(const parquet::DataPage& page);
  // Returns their weight.
  size_t DecodeLevels(size_t count);
  void DecodeValues(size_t count);
  size_t CountValues(size_t first_level, size_t levels) const;
  size_t Weigh(size_t levels, size_t first_value, size_t values) const;

  const int16_t max_definition_;
  const int16_t max_repetition_;
  const Conversion* conversion_;
  const size_t width_;
  std::optional<ValueDecoder> decoder_;

  std::unique_ptr<parquet::PageReader> pages_;
  std::shared_ptr<parquet::Page> page_;
  int64_t left_in_chunk_ = 0;
  int64_t left_in_page_ = 0;
  parquet::LevelDecoder definition_decoder_;
  parquet::LevelDecoder repetition_decoder_;

  // What is decoded and not yet dropped.
  PoolBuffer definitions_;
  PoolBuffer repetitions_;
  PoolBuffer values_;
  PoolBuffer nanos_;
  std::vector<Strings> strings_;
  size_t level_count_ = 0;
  size_t value_count_ = 0;
  size_t begun_rows_ = 0;
};

}  // namespace millrace::reading
