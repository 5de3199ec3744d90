#include "columnar/reading/leaf_reader.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "columnar/reading/refusal.h"

namespace millrace::reading {
namespace {

// An element's slot in a column and in its array.
constexpr size_t kElementWeight = 16;

uint32_t CountEqual(const int16_t* levels, size_t count, int16_t level) {
  uint32_t equal = 0;
  for (size_t i = 0; i < count; ++i) equal += levels[i] == level ? 1 : 0;
  return equal;
}

const int16_t* DecodeInto(PoolBuffer& buffer, size_t held, size_t count,
                          parquet::LevelDecoder& decoder) {
  int16_t* levels = buffer.Reserve<int16_t>(held + count) + held;
  const auto wanted = static_cast<int32_t>(count);
  Require(decoder.Decode(wanted, levels) == wanted, "a page has too few levels");
  uint16_t highest = 0;
  for (size_t i = 0; i < count; ++i) highest = std::max(highest, static_cast<uint16_t>(levels[i]));
  Require(highest <= decoder.max_level(), "a level is out of range");
  return levels;
}

void DropFirst(const PoolBuffer& buffer, size_t width, size_t dropped, size_t left) {
  if (buffer.data() == nullptr || left == 0) return;
  std::memmove(buffer.data(), buffer.data() + dropped * width, left * width);
}

}  // namespace

LeafReader::LeafReader(const parquet::ColumnDescriptor& column, const Conversion* conversion,
                       arrow::MemoryPool* pool)
    : max_definition_(column.max_definition_level()),
      max_repetition_(column.max_repetition_level()),
      conversion_(conversion),
      width_(conversion == nullptr ? 0 : ValueWidth(conversion->layout)),
      definition_decoder_(max_definition_),
      repetition_decoder_(max_repetition_),
      definitions_(pool),
      repetitions_(pool),
      values_(pool),
      nanos_(pool) {
  if (conversion != nullptr) decoder_.emplace(column, *conversion, pool);
}

void LeafReader::BeginChunk(std::unique_ptr<parquet::PageReader> pages, int64_t level_count) {
  page_ = nullptr;
  pages_ = std::move(pages);
  if (decoder_) decoder_->ForgetDictionary();
  left_in_chunk_ = level_count;
  left_in_page_ = 0;
  strings_.clear();
  level_count_ = value_count_ = begun_rows_ = 0;
}

// A row with collections goes on until the next begins.
size_t LeafReader::ready_rows() const {
  const bool last_is_open = max_repetition_ > 0 && left_in_chunk_ > 0 && begun_rows_ > 0;
  return begun_rows_ - (last_is_open ? 1 : 0);
}

uint32_t LeafReader::Prepare(uint32_t rows) {
  size_t weight = 0;
  while (ready_rows() < rows && (weight < kFullWeight || ready_rows() == 0)) {
    while (left_in_page_ == 0) NextPage();
    constexpr size_t kFewestElements = 256;
    size_t wanted = rows - ready_rows();
    if (max_repetition_ > 0) wanted = std::max(wanted, kFewestElements);
    weight += DecodeLevels(std::min<int64_t>(wanted, left_in_page_));
  }
  return std::min<size_t>(rows, ready_rows());
}

void LeafReader::NextPage() {
  const bool is_first = page_ == nullptr;
  page_ = left_in_chunk_ > 0 ? pages_->NextPage() : nullptr;
  Require(page_ != nullptr, "a column chunk ends too early");
  if (page_->type() != parquet::PageType::DICTIONARY_PAGE) {
    BeginPage(static_cast<const parquet::DataPage&>(*page_));
    return;
  }
  Require(is_first, "a dictionary is not its chunk's first page");
  if (decoder_) decoder_->SetDictionary(static_cast<const parquet::DictionaryPage&>(*page_));
}

void LeafReader::BeginPage(const parquet::DataPage& page) {
  const int32_t count = page.num_values();
  Require(count >= 0 && count <= left_in_chunk_, "a page has more values than its chunk");
  std::span bytes(page.data(), page.size());
  const auto take = [&](int32_t size) {
    Require(size >= 0 && size <= std::ssize(bytes), "a page's levels lie outside it");
    return std::exchange(bytes, bytes.subspan(size)).data();
  };
  if (page.type() == parquet::PageType::DATA_PAGE_V2) {
    const auto begin = [&](parquet::LevelDecoder& decoder, int16_t max_level, int32_t size) {
      const uint8_t* levels = take(size);
      if (max_level > 0) decoder.SetDataV2(size, max_level, count, levels);
    };
    const auto& second = static_cast<const parquet::DataPageV2&>(page);
    begin(repetition_decoder_, max_repetition_, second.repetition_levels_byte_length());
    begin(definition_decoder_, max_definition_, second.definition_levels_byte_length());
  } else {
    const auto begin = [&](parquet::LevelDecoder& decoder, int16_t max_level,
                           parquet::Encoding::type encoding) {
      if (max_level == 0) return;
      Require(encoding == parquet::Encoding::RLE, "a page's levels have an obsolete encoding");
      take(decoder.SetData(encoding, max_level, count, bytes.data(),
                           static_cast<int32_t>(bytes.size())));
    };
    const auto& first = static_cast<const parquet::DataPageV1&>(page);
    begin(repetition_decoder_, max_repetition_, first.repetition_level_encoding());
    begin(definition_decoder_, max_definition_, first.definition_level_encoding());
  }
  if (decoder_) decoder_->SetPage(page, bytes);
  left_in_page_ = count;
}

size_t LeafReader::DecodeLevels(size_t count) {
  if (max_repetition_ > 0) {
    const int16_t* levels = DecodeInto(repetitions_, level_count_, count, repetition_decoder_);
    Require(begun_rows_ > 0 || levels[0] == 0, "a column chunk begins within a row");
    begun_rows_ += CountEqual(levels, count, 0);
  } else {
    begun_rows_ += count;
  }
  if (max_definition_ > 0) DecodeInto(definitions_, level_count_, count, definition_decoder_);
  const size_t values = CountValues(level_count_, count);
  if (decoder_ && values > 0) DecodeValues(values);
  const size_t weight = Weigh(count, value_count_, values);
  level_count_ += count;
  value_count_ += values;
  left_in_page_ -= static_cast<int64_t>(count);
  left_in_chunk_ -= static_cast<int64_t>(count);
  return weight;
}

void LeafReader::DecodeValues(size_t count) {
  const size_t end = value_count_ + count;
  DenseValues to{values_.Reserve((end + 1) * width_) + value_count_ * width_, nullptr};
  if (conversion_->kind == Conversion::Kind::kTimestamp) {
    to.nanos = nanos_.Reserve<int32_t>(end + 1) + value_count_;
    to.nanos[count] = 0;
  }
  Owner owner = decoder_->Decode(count, to);
  if (owner == nullptr) return;
  if (!strings_.empty() && strings_.back().owner == owner) strings_.pop_back();
  strings_.push_back({std::move(owner), end});
}

size_t LeafReader::CountValues(size_t first_level, size_t levels) const {
  if (max_definition_ == 0) return levels;
  return CountEqual(definitions_.data<int16_t>() + first_level, levels, max_definition_);
}

size_t LeafReader::Weigh(size_t levels, size_t first_value, size_t values) const {
  size_t weight = levels * max_repetition_ * kElementWeight;
  if (!decoder_ || conversion_->layout != Layout::kBytes) return weight;
  const auto* strings = values_.data<std::string_view>();
  for (size_t i = first_value; i < first_value + values; ++i) weight += strings[i].size();
  return weight;
}

Stripe LeafReader::Peek(uint32_t rows) const {
  const int16_t* repetitions = repetitions_.data<int16_t>();
  size_t levels = rows;
  if (rows == begun_rows_) {
    levels = level_count_;
  } else if (max_repetition_ > 0) {
    levels = 0;
    for (size_t begun = 0; (begun += repetitions[levels] == 0 ? 1 : 0) <= rows;) ++levels;
  }
  const size_t values = value_count_ - CountValues(levels, level_count_ - levels);
  return {.definitions = definitions_.data<int16_t>(),
          .repetitions = repetitions,
          .level_count = levels,
          .values = values_.data(),
          .nanos = nanos_.data<int32_t>(),
          .value_count = values,
          .weight = Weigh(levels, 0, values)};
}

void LeafReader::ShareStrings(std::vector<Owner>& to) const {
  for (const Strings& strings : strings_) to.push_back(strings.owner);
}

void LeafReader::Drop(uint32_t rows, const Stripe& stripe) {
  begun_rows_ -= rows;
  level_count_ -= stripe.level_count;
  value_count_ -= stripe.value_count;
  DropFirst(definitions_, sizeof(int16_t), stripe.level_count, level_count_);
  DropFirst(repetitions_, sizeof(int16_t), stripe.level_count, level_count_);
  DropFirst(values_, width_, stripe.value_count, value_count_);
  DropFirst(nanos_, sizeof(int32_t), stripe.value_count, value_count_);
  std::erase_if(strings_, [&](const Strings& it) { return it.end <= stripe.value_count; });
  for (Strings& strings : strings_) strings.end -= stripe.value_count;
}

}  // namespace millrace::reading
