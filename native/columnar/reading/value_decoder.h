// The values of one column's pages, in our form. Parquet C++ undoes the encodings. A dictionary is
// converted once, and its strings are shared; other strings are copied out of their page.
#pragma once

#include <parquet/column_page.h>
#include <parquet/encoding.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "columnar/reading/conversion.h"
#include "columnar/reading/pool_buffer.h"
#include "columnar/reading/scan.h"

namespace millrace::reading {

class ValueDecoder {
 public:
  static constexpr size_t kMaxCount = kMaxBatchRows;

  // All must outlive the decoder.
  ValueDecoder(const parquet::ColumnDescriptor& column, const Conversion& conversion,
               arrow::MemoryPool* pool);

  void ForgetDictionary();
  void SetDictionary(const parquet::DictionaryPage& page);
  // `bytes` must stay until the page's last value is decoded.
  void SetPage(const parquet::DataPage& page, std::span<const uint8_t> bytes);

  // The page's next values. Returns what their strings point into. Requires: 0 < count <=
  // kMaxCount.
  Owner Decode(size_t count, DenseValues to);

 private:
  void Start(parquet::Encoding::type encoding, int count, std::span<const uint8_t> bytes);
  Owner DecodeValues(size_t count, DenseValues to);
  void DecodeIndexes(size_t count, DenseValues to);

  const parquet::ColumnDescriptor& column_;
  const Conversion& conversion_;
  arrow::MemoryPool* pool_;

  // The page, until its first value is asked for. One of NULLs may lack even an encoding's header.
  const parquet::DataPage* waiting_page_ = nullptr;
  std::span<const uint8_t> waiting_bytes_;
  bool by_dictionary_ = false;
  std::unique_ptr<parquet::Decoder> values_;
  std::unique_ptr<parquet::DictDecoder<parquet::Int32Type>> indexes_;

  uint32_t dictionary_size_ = 0;
  PoolBuffer dictionary_values_;
  PoolBuffer dictionary_nanos_;
  std::shared_ptr<std::vector<Owner>> dictionary_strings_;  // Null until there is a dictionary.
};

}  // namespace millrace::reading
