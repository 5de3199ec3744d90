#include "columnar/writing/file_output.h"

#include <arrow/io/interfaces.h>
#include <parquet/bloom_filter.h>
#include <parquet/column_page.h>
#include <parquet/column_writer.h>

#include <algorithm>
#include <utility>

#include "columnar/writing/file_schema.h"

namespace millrace::writing {
namespace {

using parquet::Encoding;

// Returns its size before compression, with its header.
int64_t WritePage(const FileSchema& schema, const EncodedPage& page, parquet::PageWriter& to) {
  const auto bytes = std::make_shared<arrow::Buffer>(page.bytes.view());
  const Encoding::type encoding = page.indexed ? schema.index_encoding : Encoding::PLAIN;
  if (!schema.spec.version2_pages) {
    return to.WriteDataPage(parquet::DataPageV1(bytes, page.entries, encoding, Encoding::RLE,
                                                Encoding::RLE, page.raw_size));
  }
  const bool compressed =
      to.has_compressor() && page.raw_size > page.repetition_size + page.definition_size;
  return to.WriteDataPage(parquet::DataPageV2(bytes, page.entries, page.nulls, page.rows, encoding,
                                              page.definition_size, page.repetition_size,
                                              page.raw_size, compressed));
}

}  // namespace

// What the destination throws passes through Parquet C++ unchanged.
class FileOutput::Stream final : public arrow::io::OutputStream {
 public:
  Stream(FileOutput& file, Destination& to) : size_(file.size_), to_(to) {
    to.Select(file.id_);
    if (size_ > 0) return;
    to.Write("PAR1");
    size_ = 4;
  }

  arrow::Status Write(const void* data, int64_t size) override {
    to_.Write({static_cast<const char*>(data), static_cast<size_t>(size)});
    size_ += size;
    return arrow::Status::OK();
  }
  arrow::Result<int64_t> Tell() const override { return size_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

 private:
  int64_t& size_;
  Destination& to_;
};

std::shared_ptr<const FileSchema> MakeFileSchema(const WriteSpec& spec) {
  return std::make_shared<FileSchema>(spec);
}

void FileOutput::WriteChunk(EncodedChunk chunk, Destination& to) {
  const WriteSpec& spec = schema_.spec;
  // It is never closed, which would only describe the chunk in Thrift.
  const auto writer = parquet::PageWriter::Open(
      std::make_shared<Stream>(*this, to), ArrowCodec(spec.codec), /*metadata=*/nullptr, -1, -1,
      arrow::default_memory_pool(), /*buffered_row_group=*/false, nullptr, nullptr,
      spec.page_checksums, nullptr, nullptr, arrow::util::CodecOptions(CodecLevel(spec)));
  open_.chunks.reserve(spec.leaves.size());
  ChunkRecord& record = open_.chunks.emplace_back();
  record.offset = size_;
  if (chunk.dictionary.size() > 0) {
    record.raw_size = writer->WriteDictionaryPage(
        parquet::DictionaryPage(std::make_shared<arrow::Buffer>(chunk.dictionary.plain()),
                                chunk.dictionary.size(), schema_.dictionary_encoding));
  }
  record.data_offset = size_;
  record.pages.reserve(chunk.pages.size());
  int64_t rows = 0;
  for (EncodedPage& page : chunk.pages) {
    const int64_t start = size_;
    record.raw_size += WritePage(schema_, page, *writer);
    record.pages.push_back(
        {start, rows, static_cast<int32_t>(size_ - start), page.nulls, std::move(page.bounds)});
    record.entries += page.entries;
    record.nulls += page.nulls;
    ++(page.indexed ? record.indexed_pages : record.plain_pages);
    rows += page.rows;
  }
  record.size = size_ - record.offset;
  record.bounds = std::move(chunk.bounds);
  bloom_filters_.push_back(std::move(chunk.bloom_filter));
}

void FileOutput::EndRowGroup(int64_t rows, bool always_index, Destination& to) {
  Stream stream(*this, to);
  const auto filters = std::exchange(bloom_filters_, {});
  for (size_t i = 0; i < filters.size(); ++i) {
    if (filters[i] == nullptr) continue;
    ChunkRecord& chunk = open_.chunks[i];
    chunk.bloom_offset = size_;
    filters[i]->WriteTo(&stream);
    chunk.bloom_size = static_cast<int32_t>(size_ - chunk.bloom_offset);
  }
  to.Flush();
  const auto has_one_page = [](const ChunkRecord& chunk) { return chunk.pages.size() == 1; };
  if (!always_index && std::ranges::all_of(open_.chunks, has_one_page)) {
    for (ChunkRecord& chunk : open_.chunks) chunk.pages = std::vector<PageRecord>();
  }
  open_.rows = rows;
  memory_ += open_.memory();
  row_groups_.push_back(std::exchange(open_, {}));
}

Footers FileOutput::Finish(Destination& to) {
  Stream stream(*this, to);
  Footers footers = WriteFooter(schema_, row_groups_, stream);
  to.Flush();
  return footers;
}

}  // namespace millrace::writing
