#include "columnar/reading/parquet_file.h"

#include <arrow/io/interfaces.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "columnar/reading/footer_weight.h"
#include "columnar/reading/pool_buffer.h"
#include "columnar/reading/refusal.h"
#include "core/unaligned.h"
#include "functions/wrapping.h"

namespace millrace::reading {
namespace {

constexpr int64_t kTailBytes = 64 << 10;
constexpr int64_t kMagicBytes = 4;
constexpr int64_t kTrailerBytes = 8;
// A larger footer is not even fetched.
constexpr size_t kMemoryPerFooterByte = 8;
constexpr int32_t kLargestPageHeader = 4 << 20;
constexpr size_t kSmallestRead = size_t{64} << 10;
constexpr size_t kLargestRead = size_t{1} << 20;

// What it gives is valid until the next call, which is all that a PageReader needs.
class ChunkStream final : public arrow::io::InputStream {
 public:
  ChunkStream(ParquetFile& file, int64_t start, int64_t size, int64_t read_size,
              arrow::MemoryPool* pool)
      : file_(file), next_(start), end_(start + size), read_size_(read_size), window_(pool) {}

  arrow::Result<std::string_view> Peek(int64_t size) override { return Fill(size); }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override {
    return std::make_shared<arrow::Buffer>(Take(size));
  }

  arrow::Result<int64_t> Read(int64_t size, void* to) override {
    const std::string_view bytes = Take(size);
    CopyBytes(to, bytes.data(), bytes.size());
    return static_cast<int64_t>(bytes.size());
  }

  arrow::Status Close() override { return arrow::Status::OK(); }
  arrow::Result<int64_t> Tell() const override { return next_ - std::ssize(held_); }
  bool closed() const override { return false; }

 private:
  // The next `size` bytes, or all that are left.
  std::string_view Fill(int64_t size) {
    const int64_t held = std::ssize(held_);
    if (held < size && next_ < end_) {
      const int64_t more = std::min(end_ - next_, std::max(size - held, read_size_));
      if (held > 0) std::memmove(window_.data(), held_.data(), held);
      char* bytes = window_.Reserve(held + more);
      file_.Read(next_, {bytes + held, static_cast<size_t>(more)});
      next_ += more;
      held_ = {bytes, static_cast<size_t>(held + more)};
    }
    return held_.substr(0, size);
  }

  std::string_view Take(int64_t size) {
    const std::string_view bytes = Fill(size);
    held_.remove_prefix(bytes.size());
    return bytes;
  }

  ParquetFile& file_;
  int64_t next_;
  const int64_t end_;
  const int64_t read_size_;
  PoolBuffer window_;
  std::string_view held_;
};

// The others need classes that few installations have. Delta has no stock connector to agree with.
bool ComesWithParquetJava(parquet::Compression::type codec) {
  using parquet::Compression;
  return codec == Compression::UNCOMPRESSED || codec == Compression::SNAPPY ||
         codec == Compression::GZIP || codec == Compression::ZSTD || codec == Compression::LZ4;
}

}  // namespace

ParquetFile::ParquetFile(const Scan& scan, Input& input)
    : scan_(scan), input_(input), length_(input.Length()) {
  Require(length_ >= kMagicBytes + kTrailerBytes, "it is too short for Parquet");
  tail_.resize(std::min(length_, kTailBytes));
  input.Read(length_ - std::ssize(tail_), tail_);
  Require(tail_.ends_with("PAR1"), "it does not end like a Parquet file that is not encrypted");
  const int64_t size = Load<uint32_t>(&tail_[tail_.size() - kTrailerBytes]);
  Require(size > 0 && size <= length_ - kMagicBytes - kTrailerBytes, "its footer lies outside it");
  Require(size * kMemoryPerFooterByte <= scan.memory_limit, "its footer is too large");

  std::string bytes(size, '\0');
  Read(length_ - kTrailerBytes - size, bytes);
  CheckFooterWeight(bytes, scan.memory_limit);
  parquet::ReaderProperties properties(scan.pool.get());
  properties.set_thrift_string_size_limit(static_cast<int32_t>(size));
  properties.set_thrift_container_size_limit(static_cast<int32_t>(size));
  footer_ = parquet::FileMetaData::Make(bytes.data(), size, properties);
  Require(!footer_->is_encryption_algorithm_set(), "it has encrypted columns");
}

std::unique_ptr<parquet::ColumnChunkMetaData> ParquetFile::Chunk(
    const parquet::RowGroupMetaData& group, int column) const {
  Require(group.num_columns() == footer_->num_columns(), "a row group lacks columns");
  auto chunk = group.ColumnChunk(column);
  const parquet::ColumnDescriptor& leaf = *footer_->schema()->Column(column);
  Require(chunk->type() == leaf.physical_type() && chunk->file_path().empty() &&
              chunk->path_in_schema()->ToDotVector() == leaf.path()->ToDotVector(),
          "a column chunk contradicts the schema");
  Require(leaf.max_repetition_level() > 0 ? chunk->num_values() >= group.num_rows()
                                          : chunk->num_values() == group.num_rows(),
          "a column chunk does not have its row group's rows");
  Require(ComesWithParquetJava(chunk->compression()) || scan_.conventions == Conventions::kDelta,
          "parquet-java needs a plug-in for its codec");
  return chunk;
}

std::unique_ptr<parquet::PageReader> ParquetFile::Pages(const parquet::ColumnChunkMetaData& chunk,
                                                        int column, size_t sharers) {
  int64_t start = chunk.data_page_offset();
  if (chunk.has_dictionary_page() && chunk.dictionary_page_offset() > 0) {
    start = std::min(start, chunk.dictionary_page_offset());
  }
  const int64_t size = chunk.total_compressed_size();
  Require(start >= 0 && size >= 0 && size <= length_ - start, "a column chunk lies outside it");
  const size_t read_size =
      std::clamp(scan_.memory_limit / 8 / sharers, kSmallestRead, kLargestRead);
  parquet::ReaderProperties properties(scan_.pool.get());
  properties.set_thrift_string_size_limit(kLargestPageHeader);
  auto pages = parquet::PageReader::Open(
      std::make_shared<ChunkStream>(*this, start, size, read_size, scan_.pool.get()),
      chunk.num_values(), chunk.compression(), properties, *footer_->schema()->Column(column));
  pages->set_max_page_header_size(kLargestPageHeader);
  return pages;
}

void ParquetFile::Read(int64_t position, std::span<char> to) {
  const int64_t tail_start = length_ - std::ssize(tail_);
  const auto before = static_cast<size_t>(std::clamp<int64_t>(tail_start - position, 0, to.size()));
  if (before > 0) input_.Read(position, to.first(before));
  if (before < to.size())
    tail_.copy(&to[before], to.size() - before, position + before - tail_start);
}

int64_t MiddleOf(const parquet::RowGroupMetaData& group) {
  const auto first = group.ColumnChunk(0);
  int64_t start = first->data_page_offset();
  if (first->has_dictionary_page()) start = std::min(start, first->dictionary_page_offset());
  int64_t size = group.total_compressed_size();
  if (size == 0) {
    for (int column = 0; column < group.num_columns(); ++column) {
      size = WrappingAdd(size, group.ColumnChunk(column)->total_compressed_size());
    }
  }
  return WrappingAdd(start, size / 2);
}

}  // namespace millrace::reading
