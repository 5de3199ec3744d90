#include "columnar/writing/chunk_writer.h"

#include <parquet/bloom_filter.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "columnar/writing/hybrid_encoding.h"
#include "core/errors.h"

namespace millrace::writing {
namespace {

// Parquet counts a page's bytes in an int, and compression may add some.
constexpr size_t kLargestPage = size_t{3} << 29;

std::span<const uint8_t> BytesOf(const PageBuffer& buffer) {
  return {reinterpret_cast<const uint8_t*>(buffer.data()), buffer.size()};
}

}  // namespace

ChunkWriter::ChunkWriter(const Leaf& leaf, Workspace& workspace)
    : leaf_(leaf), workspace_(workspace), dictionary_(leaf.width), indexing_(leaf.dictionary) {}

void ChunkWriter::Append(const Levels& levels, const Values& values, uint32_t rows) {
  const size_t size_before = page_size();
  const size_t start = values_.size();
  AppendPlain(workspace_.spec, leaf_, values, values_);
  plain_size_ += values_.size() - start;
  floats_.Add(leaf_, values_.view().substr(start));
  if (leaf_.max_repetition > 0) {
    repetition_.Append({reinterpret_cast<const char*>(levels.repetition), levels.size});
  }
  const uint8_t max = leaf_.max_definition;
  if (levels.definition != nullptr) {
    const size_t implied = entries_ - definition_.size();
    auto* at = std::fill_n(definition_.Extend<uint8_t>(implied + levels.size), implied, max);
    std::transform(levels.definition, levels.definition + levels.size, at,
                   [max](uint8_t level) { return std::min(level, max); });
    if (leaf_.physical == Physical::kFloat || leaf_.physical == Physical::kDouble) {
      const int enclosing = max - (leaf_.optional ? 1 : 0);
      floats_.nulls += std::count_if(at, at + levels.size, [=](int l) { return l < max; });
      floats_.absent += std::count_if(at, at + levels.size, [=](int l) { return l < enclosing; });
    }
  } else if (definition_.size() > 0) {
    std::fill_n(definition_.Extend<uint8_t>(levels.size), levels.size, max);
  }
  entries_ += levels.size;
  value_count_ += values.count;
  rows_ += rows;
  row_bytes_ = (page_size() - size_before + rows - 1) / rows;
  if (page_size() > kLargestPage) {
    throw UserError("java.lang.IllegalArgumentException",
                    "The values of '" + leaf_.path + "' are too large for a Parquet page.");
  }
  if (indexing_ && used_entries_ > 0) IndexValues();
  const WriteSpec& spec = workspace_.spec;
  if (rows_ >= spec.page_rows || page_size() + row_bytes_ > spec.page_bytes) EndPage();
}

size_t ChunkWriter::RowsThatFit() const {
  if (row_bytes_ == 0) return 1;
  const WriteSpec& spec = workspace_.spec;
  return std::clamp<size_t>((spec.page_bytes - page_size()) / row_bytes_, 1,
                            spec.page_rows - rows_);
}

size_t ChunkWriter::memory() const {
  return held_bytes_ + chunk_.pages.capacity() * sizeof(EncodedPage) + indices_.capacity() +
         values_.capacity() + repetition_.capacity() + definition_.capacity() +
         dictionary_.memory() +
         (chunk_.bloom_filter == nullptr ? 0 : chunk_.bloom_filter->GetBitsetSize());
}

void ChunkWriter::EndPage() {
  const WriteSpec& spec = workspace_.spec;
  EncodedPage page;
  page.entries = static_cast<int32_t>(entries_);
  page.nulls = static_cast<int32_t>(entries_ - value_count_);
  page.rows = static_cast<int32_t>(rows_);

  PageBuffer& bytes = workspace_.page;
  bytes.Truncate(0);
  page.repetition_size = AppendLevels(repetition_, leaf_.max_repetition, bytes);
  page.definition_size = AppendLevels(definition_, leaf_.max_definition, bytes);
  const size_t levels = bytes.size();
  if (indexing_) IndexValues();
  if (indexing_) AppendIndices(bytes);
  page.indexed = indexing_;
  if (leaf_.physical == Physical::kBool) {
    AppendBits(BytesOf(values_), bytes);
  } else if (!page.indexed) {
    bytes.Append(values_.view());
    AddToBloomFilter(values_.view());
  }
  page.raw_size = static_cast<int32_t>(bytes.size());
  page.bytes =
      workspace_.compressor.Compress(bytes.view(), spec.version2_pages ? levels : 0, history_);

  if (const std::optional<Bounds> bounds = BoundsOfPage()) {
    page.bounds = bounds->Shortened(leaf_, spec.column_index_length);
    if (chunk_.bounds) {
      chunk_.bounds->Widen(leaf_, *bounds);
    } else {
      chunk_.bounds = bounds;
    }
  }
  held_bytes_ += page.bytes.size();
  chunk_.pages.push_back(std::move(page));
  for (PageBuffer* buffer : {&indices_, &values_, &repetition_, &definition_}) buffer->Truncate(0);
  entries_ = value_count_ = plain_size_ = rows_ = 0;
}

// Empty `levels` are all at `max`. Returns the size of their encoding.
int32_t ChunkWriter::AppendLevels(const PageBuffer& levels, uint8_t max, PageBuffer& to) const {
  if (max == 0) return 0;
  const bool with_size = !workspace_.spec.version2_pages;
  if (with_size) to.Extend(4);
  const size_t start = to.size();
  if (levels.size() == 0) {
    AppendRun(max, entries_, std::bit_width(max), to);
  } else {
    AppendHybrid(BytesOf(levels), std::bit_width(max), to);
  }
  const auto size = static_cast<int32_t>(to.size() - start);
  if (with_size) Store(to.data() + start - 4, size);
  return size;
}

std::span<const uint32_t> ChunkWriter::indices() const {
  return {reinterpret_cast<const uint32_t*>(indices_.data()), indices_.size() / sizeof(uint32_t)};
}

// Like parquet-java, this gives the dictionary up when it is full.
void ChunkWriter::IndexValues() {
  const size_t size_before = indices_.size();
  const size_t count = value_count_ - indices().size();
  if (dictionary_.Encode(values_.view(), {indices_.Extend<uint32_t>(count), count},
                         workspace_.spec.dictionary_bytes)) {
    return values_.Truncate(0);
  }
  indices_.Truncate(size_before);
  GiveUpDictionary();
}

// And this if it does not shrink the first page. Then nothing is appended.
void ChunkWriter::AppendIndices(PageBuffer& to) {
  const size_t start = to.size();
  const int bits = std::bit_width(std::max(dictionary_.size(), 2U) - 1);
  *to.Extend(1) = static_cast<char>(bits);
  AppendHybrid(indices(), bits, to);
  if (used_entries_ == 0 && to.size() - start + dictionary_.plain().size() >= plain_size_) {
    to.Truncate(start);
    return GiveUpDictionary();
  }
  if (used_entries_ == 0) values_ = PageBuffer();
  used_entries_ = dictionary_.size();
}

void ChunkWriter::GiveUpDictionary() {
  PageBuffer all;
  all.Reserve(plain_size_);
  dictionary_.Decode(indices(), all);
  all.Append(values_.view());
  values_ = std::move(all);
  indices_ = PageBuffer();
  dictionary_.Freeze(used_entries_);
  indexing_ = false;
}

std::optional<Bounds> ChunkWriter::BoundsOfPage() {
  if (!indexing_) return Bounds::Of(leaf_, values_.view());
  PageBuffer& distinct = workspace_.page;
  distinct.Truncate(0);
  dictionary_.AppendUsed(indices(), distinct);
  return Bounds::Of(leaf_, distinct.view());
}

void ChunkWriter::AddToBloomFilter(std::string_view plain) {
  using Filter = parquet::BlockSplitBloomFilter;
  if (leaf_.bloom_bytes == 0) return;
  std::shared_ptr<Filter>& filter = chunk_.bloom_filter;
  if (filter == nullptr) {
    uint32_t bytes = std::bit_floor(leaf_.bloom_bytes);
    if (leaf_.bloom_distinct > 0) {
      bytes = std::min(bytes, Filter::OptimalNumOfBytes(leaf_.bloom_distinct, leaf_.bloom_fpp));
    }
    filter = std::make_shared<Filter>();
    filter->Init(bytes);
  }
  ForEachPlain(plain, leaf_.width,
               [&](std::string_view value) { filter->InsertHash(filter->Hash(value)); });
}

EncodedChunk ChunkWriter::Finish() {
  if (rows_ > 0) EndPage();
  if (chunk_.bloom_filter != nullptr) {
    AddToBloomFilter(dictionary_.plain());
    chunk_.bloom_filter->FoldToTargetFpp(leaf_.bloom_fpp);
  }
  for (PageBuffer* buffer : {&indices_, &values_, &repetition_, &definition_})
    *buffer = PageBuffer();
  chunk_.dictionary = std::exchange(dictionary_, Dictionary(leaf_.width));
  indexing_ = leaf_.dictionary;
  held_bytes_ = used_entries_ = 0;
  return std::exchange(chunk_, {});
}

}  // namespace millrace::writing
