#include "columnar/reading/testing/test_file.h"

#include <arrow/io/memory.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <memory>

#include "columnar/reading/file_reader.h"
#include "columnar/reading/refusal.h"
#include "core/errors.h"
#include "core/testing/text_rows.h"

namespace millrace::reading {
namespace {

class StringInput final : public Input {
 public:
  explicit StringInput(const std::string& bytes) : bytes_(bytes) {}

  int64_t Length() override { return std::ssize(bytes_); }
  void Read(int64_t position, std::span<char> to) override {
    if (position < 0 || position + to.size() > bytes_.size()) throw HostError();
    bytes_read += bytes_.copy(to.data(), to.size(), position);
  }
  bool ReadDeleted(std::vector<int64_t>&) override { return false; }

  size_t bytes_read = 0;

 private:
  const std::string& bytes_;
};

template <typename Writer, typename Values>
void WriteAs(parquet::ColumnWriter* writer, const TestColumn& column, const Values& given) {
  const std::vector<typename Writer::T> values(given.begin(), given.end());
  static_cast<Writer*>(writer)->WriteBatch(
      static_cast<int64_t>(std::max(column.definitions.size(), values.size())),
      column.definitions.data(), column.repetitions.data(), values.data());
}

}  // namespace

std::string TestFile::Write() const {
  parquet::WriterProperties::Builder properties;
  properties.compression(codec)->write_batch_size(page_levels)->data_pagesize(1);
  properties.max_rows_per_page(page_levels)->disable_write_page_index();
  if (encoding != parquet::Encoding::RLE_DICTIONARY) {
    properties.disable_dictionary()->encoding(encoding);
  }
  if (version2_pages) properties.data_page_version(parquet::ParquetDataPageVersion::V2);
  const auto out = arrow::io::BufferOutputStream::Create().ValueOrDie();
  const auto file = parquet::ParquetFileWriter::Open(
      out,
      std::static_pointer_cast<parquet::schema::GroupNode>(
          parquet::schema::GroupNode::Make("file", parquet::Repetition::REQUIRED, fields)),
      properties.build());
  parquet::RowGroupWriter* group = file->AppendRowGroup();
  for (const TestColumn& column : columns) {
    parquet::ColumnWriter* writer = group->NextColumn();
    if (writer->type() == parquet::Type::INT32) {
      WriteAs<parquet::Int32Writer>(writer, column, column.numbers);
    } else if (writer->type() == parquet::Type::INT64) {
      WriteAs<parquet::Int64Writer>(writer, column, column.numbers);
    } else {
      WriteAs<parquet::ByteArrayWriter>(writer, column, column.strings);
    }
  }
  file->Close();
  return out->Finish().ValueOrDie()->ToString();
}

TestResult TestRead::Of(const std::string& file) const {
  const auto budget = std::make_shared<MemoryBudget>(kBudget);
  const auto scan = std::make_shared<Scan>(
      Json::Parse(R"({"type": {"type": "ROW", "children": [)" + fields + R"(]}, "demand": )" +
                  demand + R"(, "batchSize": )" + std::to_string(batch_size) +
                  R"(, "conventions": )" + std::to_string(static_cast<int>(conventions)) + "}"),
      budget);
  StringInput input(file);
  const auto reader = FileReader::Open(
      scan, input,
      Json::Parse(R"({"start": 0, "length": 9223372036854775807, "skip": 0, "hint": false,)"
                  R"( "children": [)" +
                  matches + R"(], "filter": )" + filter + "}"),
      {0, std::numeric_limits<int64_t>::max()}, nullptr);
  TestResult result;
  try {
    for (DecodedBatch decoded; reader->Read(decoded);) {
      result.batch_sizes.push_back(decoded.batch.size);
      decoded.batch.timestamps = nullptr;
      if (!keeps_rows) continue;
      std::ranges::move(FormatRows(scan->type, decoded.batch), std::back_inserter(result.rows));
    }
  } catch (const Refusal& refusal) {
    result.refusal = refusal.what();
  }
  result.peak_memory = budget->peak();
  result.bytes_read = input.bytes_read;
  return result;
}

}  // namespace millrace::reading
