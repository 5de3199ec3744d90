#include "columnar/reading/value_decoder.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "columnar/reading/refusal.h"
#include "core/unaligned.h"

namespace millrace::reading {
namespace {

using parquet::Encoding;
using Kind = Conversion::Kind;

template <typename Physical>
int DecodeAs(parquet::Decoder& decoder, void* to, int count) {
  return dynamic_cast<parquet::TypedDecoder<Physical>&>(decoder).Decode(
      static_cast<typename Physical::c_type*>(to), count);
}

// DuckDB takes the differences of 32-bit integers in 64 bits, and parquet-java reads them so.
bool IsDecodedWide(parquet::Type::type type, Encoding::type encoding) {
  return type == parquet::Type::INT32 && encoding == Encoding::DELTA_BINARY_PACKED;
}

int DecodeWide(parquet::Decoder& decoder, void* to, int count) {
  std::array<int64_t, ValueDecoder::kMaxCount> wide;
  const int decoded = DecodeAs<parquet::Int64Type>(decoder, wide.data(), count);
  std::copy_n(wide.begin(), decoded, static_cast<int32_t*>(to));
  return decoded;
}

int DecodePhysical(parquet::Type::type type, parquet::Decoder& decoder, void* to, int count) {
  if (IsDecodedWide(type, decoder.encoding())) return DecodeWide(decoder, to, count);
  switch (type) {
    case parquet::Type::BOOLEAN:
      return DecodeAs<parquet::BooleanType>(decoder, to, count);
    case parquet::Type::INT32:
      return DecodeAs<parquet::Int32Type>(decoder, to, count);
    case parquet::Type::INT64:
      return DecodeAs<parquet::Int64Type>(decoder, to, count);
    case parquet::Type::INT96:
      return DecodeAs<parquet::Int96Type>(decoder, to, count);
    case parquet::Type::FLOAT:
      return DecodeAs<parquet::FloatType>(decoder, to, count);
    case parquet::Type::DOUBLE:
      return DecodeAs<parquet::DoubleType>(decoder, to, count);
    case parquet::Type::BYTE_ARRAY:
      return DecodeAs<parquet::ByteArrayType>(decoder, to, count);
    default:
      return DecodeAs<parquet::FLBAType>(decoder, to, count);
  }
}

// Of strings that lie in order in one page, with only their lengths between them.
void CopyTogether(std::span<std::string_view> strings, PoolBuffer& buffer) {
  const char* start = strings.front().data();
  const size_t size = strings.back().data() + strings.back().size() - start;
  char* copy = buffer.Reserve(size + 1);
  CopyBytes(copy, start, size);
  for (std::string_view& string : strings) string = {copy + (string.data() - start), string.size()};
}

void CopyEach(std::span<std::string_view> strings, PoolBuffer& buffer) {
  size_t size = 0;
  for (const std::string_view string : strings) size += string.size();
  char* copy = buffer.Reserve(size + 1);
  for (std::string_view& string : strings) {
    CopyBytes(copy, string.data(), string.size());
    string = {copy, string.size()};
    copy += string.size();
  }
}

template <typename T>
void LookUp(const PoolBuffer& dictionary, std::span<const uint32_t> indexes, void* to) {
  const T* __restrict entries = dictionary.data<T>();
  T* __restrict values = static_cast<T*>(to);
  for (size_t i = 0; i < indexes.size(); ++i) values[i] = entries[indexes[i]];
}

}  // namespace

ValueDecoder::ValueDecoder(const parquet::ColumnDescriptor& column, const Conversion& conversion,
                           arrow::MemoryPool* pool)
    : column_(column),
      conversion_(conversion),
      pool_(pool),
      indexes_(parquet::MakeDictDecoder<parquet::Int32Type>(&column, pool)),
      dictionary_values_(pool),
      dictionary_nanos_(pool) {}

void ValueDecoder::ForgetDictionary() {
  dictionary_size_ = 0;
  dictionary_strings_ = nullptr;
}

void ValueDecoder::SetDictionary(const parquet::DictionaryPage& page) {
  Require(page.encoding() == Encoding::PLAIN || page.encoding() == Encoding::PLAIN_DICTIONARY,
          "a dictionary has an unknown encoding");
  Require(page.num_values() >= 0 && page.num_values() <= page.size(),
          "a dictionary claims more values than it has bytes");
  const size_t size = page.num_values();
  const size_t width = ValueWidth(conversion_.layout);
  char* values = dictionary_values_.Reserve(size * width);
  int32_t* nanos =
      conversion_.kind == Kind::kTimestamp ? dictionary_nanos_.Reserve<int32_t>(size) : nullptr;
  dictionary_strings_ = std::make_shared<std::vector<Owner>>();
  Start(Encoding::PLAIN, page.num_values(), {page.data(), static_cast<size_t>(page.size())});
  for (size_t first = 0; first < size; first += kMaxCount) {
    dictionary_strings_->push_back(
        DecodeValues(std::min(kMaxCount, size - first),
                     {values + first * width, nanos == nullptr ? nullptr : nanos + first}));
  }
  dictionary_size_ = size;
}

void ValueDecoder::SetPage(const parquet::DataPage& page, std::span<const uint8_t> bytes) {
  Require(conversion_.Allows(page.encoding()), "the connector may fail on a page's encoding");
  by_dictionary_ =
      page.encoding() == Encoding::PLAIN_DICTIONARY || page.encoding() == Encoding::RLE_DICTIONARY;
  Require(!by_dictionary_ || dictionary_strings_ != nullptr, "a page lacks its dictionary");
  waiting_page_ = &page;
  waiting_bytes_ = bytes;
}

Owner ValueDecoder::Decode(size_t count, DenseValues to) {
  if (const parquet::DataPage* page = std::exchange(waiting_page_, nullptr)) {
    if (by_dictionary_) {
      indexes_->SetData(page->num_values(), waiting_bytes_.data(),
                        static_cast<int>(waiting_bytes_.size()));
    } else {
      Start(page->encoding(), page->num_values(), waiting_bytes_);
    }
  }
  if (!by_dictionary_) return DecodeValues(count, to);
  DecodeIndexes(count, to);
  return conversion_.kind == Kind::kBytes ? dictionary_strings_ : nullptr;
}

void ValueDecoder::Start(Encoding::type encoding, int count, std::span<const uint8_t> bytes) {
  if (values_ == nullptr || values_->encoding() != encoding) {
    const bool wide = IsDecodedWide(conversion_.physical, encoding);
    values_ = parquet::MakeDecoder(wide ? parquet::Type::INT64 : conversion_.physical, encoding,
                                   &column_, pool_);
  }
  values_->SetData(count, bytes.data(), static_cast<int>(bytes.size()));
}

Owner ValueDecoder::DecodeValues(size_t count, DenseValues to) {
  alignas(parquet::ByteArray) std::array<char, kMaxCount * sizeof(parquet::ByteArray)> physical;
  const bool in_place = conversion_.kind == Kind::kCopy;
  const int decoded =
      DecodePhysical(conversion_.physical, *values_, in_place ? to.values : physical.data(),
                     static_cast<int>(count));
  Require(decoded == static_cast<int>(count), "a page has too few values");
  if (!in_place) conversion_.Apply(physical.data(), count, to);
  if (conversion_.kind != Kind::kBytes) return nullptr;

  const std::span strings(reinterpret_cast<std::string_view*>(to.values), count);
  auto buffer = std::make_shared<PoolBuffer>(pool_);
  (values_->encoding() == Encoding::PLAIN ? CopyTogether : CopyEach)(strings, *buffer);
  return buffer;
}

void ValueDecoder::DecodeIndexes(size_t count, DenseValues to) {
  std::array<uint32_t, kMaxCount> room;
  const int decoded =
      indexes_->DecodeIndices(static_cast<int>(count), reinterpret_cast<int32_t*>(room.data()));
  Require(decoded == static_cast<int>(count), "a page has too few values");
  const std::span<const uint32_t> indexes(room.data(), count);
  uint32_t largest = 0;
  for (const uint32_t index : indexes) largest = std::max(largest, index);
  Require(largest < dictionary_size_, "an index lies outside its dictionary");
  WithBits(conversion_.layout,
           [&]<typename Bits>() { LookUp<Bits>(dictionary_values_, indexes, to.values); });
  if (conversion_.kind == Kind::kTimestamp) LookUp<int32_t>(dictionary_nanos_, indexes, to.nanos);
}

}  // namespace millrace::reading
