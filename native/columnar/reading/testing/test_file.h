// Parquet files that Parquet C++ writes from explicit levels, and what our reader makes of them.
#pragma once

#include <parquet/schema.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "columnar/reading/scan.h"

namespace millrace::reading {

struct TestColumn {
  std::vector<int16_t> definitions{};
  std::vector<int16_t> repetitions{};
  std::vector<int64_t> numbers{};  // Of INT32 and INT64.
  std::vector<std::string> strings{};
};

struct TestFile {
  std::string Write() const;

  parquet::schema::NodeVector fields;
  std::vector<TestColumn> columns;  // By leaf.
  parquet::Encoding::type encoding = parquet::Encoding::RLE_DICTIONARY;
  parquet::Compression::type codec = parquet::Compression::UNCOMPRESSED;
  bool version2_pages = false;
  int64_t page_levels = 1000;
};

struct TestResult {
  std::vector<std::string> rows;  // As core/testing/text_rows.h writes them.
  std::vector<uint32_t> batch_sizes;
  std::string refusal;
  size_t peak_memory = 0;
  size_t bytes_read = 0;
};

struct TestRead {
  static constexpr size_t kBudget = size_t{64} << 20;

  TestResult Of(const std::string& file) const;

  std::string fields;  // The JSON of each one's type.
  // The JSON of each one's FieldMatch.
  std::string matches = R"({"name": "a"})";
  std::string demand = "true";
  std::string filter = "null";
  Conventions conventions = Conventions::kDelta;
  int batch_size = 1024;
  bool keeps_rows = true;
};

}  // namespace millrace::reading
