#include "functions/aggregate/datum.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/binary_collections.h"
#include "core/canonical_nan.h"
#include "core/errors.h"

namespace millrace::aggregate {
namespace {

constexpr size_t kLongestInlineText = 7;

std::string_view Part(std::string_view bytes, size_t start, size_t size) {
  MILLRACE_CHECK(start + size <= bytes.size(), "an accumulator is corrupt");
  return {bytes.data() + start, size};
}

Datum ReadUnscaled(std::string_view bytes) { return Datum::Of(ReadSignedBigEndian<Int128>(bytes)); }

// Fills in the four bytes at `start` with the size of what follows them.
void SetSize(size_t start, std::string& to) {
  Store(&to[start], __builtin_bswap32(static_cast<uint32_t>(to.size() - start - 4)));
}

}  // namespace

std::string_view CopyAligned(std::string_view bytes, Arena& arena) {
  char* copy = arena.AllocateAligned(bytes.size());
  CopyBytes(copy, bytes.data(), bytes.size());
  return {copy, bytes.size()};
}

std::string_view TakeBytes(size_t size, std::string_view& from) {
  const std::string_view bytes = Part(from, 0, size);
  from.remove_prefix(size);
  return bytes;
}

uint64_t TakeBigEndian(size_t width, std::string_view& from) {
  return ReadBigEndian(TakeBytes(width, from));
}

bool DatumType::IsScalar(const Type& type) {
  return type.id >= TypeId::kBoolean && type.id <= TypeId::kIntervalDayTime;
}

DatumType::DatumType(Type type)
    : type_(std::move(type)),
      layout_(type_.layout()),
      width_(ValueWidth(layout_)),
      has_nanos_(type_.stores_nanos()) {}

Column DatumType::Allocate(size_t size, Arena& arena) const {
  Column column{.values = arena.AllocateAligned(size * width_),
                .nulls = arena.Allocate<uint8_t>(size),
                .nanos = has_nanos_ ? arena.AllocateZeroed<int32_t>(size) : nullptr,
                .layout = layout_};
  std::fill_n(column.data<char>(), size * width_, 0);
  std::fill_n(column.nulls, size, 1);
  return column;
}

Datum DatumType::Get(const Column& column, size_t row) const {
  Datum value;
  if (column.IsNull(row)) return value;
  WithBits(layout_, [&]<typename Bits>() { value = Datum::Of(column.data<Bits>()[row]); });
  if (has_nanos_) value.bits[1] = column.Nanos(row);
  return value;
}

void DatumType::Set(const Column& column, size_t row, const Datum& value) const {
  column.nulls[row] = value.is_null;
  WithBits(layout_, [&]<typename Bits>() { column.data<Bits>()[row] = value.as<Bits>(); });
  if (has_nanos_) column.nanos[row] = static_cast<int32_t>(value.bits[1]);
}

Datum DatumType::Copy(const Datum& value, Arena& arena) const {
  return layout_ == Layout::kBytes && !value.is_null ? Datum::Of(arena.Copy(value.bytes())) : value;
}

Datum DatumType::WithOneNan(const Datum& value) const {
  if (type_.id == TypeId::kFloat) return Datum::Of(CanonicalizeNan(value.as<float>()));
  if (type_.id == TypeId::kDouble) return Datum::Of(CanonicalizeNan(value.as<double>()));
  return value;
}

bool DatumType::AreSame(const Datum& left, const Datum& right) const {
  if (left.is_null || right.is_null) return left.is_null == right.is_null;
  if (layout_ == Layout::kBytes) return left.bytes() == right.bytes();
  return WithOneNan(left).bits == WithOneNan(right).bits;
}

bool DatumType::AreEqual(const Datum& left, const Datum& right) const {
  if (left.is_null || right.is_null) return left.is_null == right.is_null;
  if (type_.id == TypeId::kFloat) return left.as<float>() == right.as<float>();
  if (type_.id == TypeId::kDouble) return left.as<double>() == right.as<double>();
  if (type_.id == TypeId::kArray) return AreEqualArrays(left.bytes(), right.bytes());
  return AreSame(left, right);
}

bool DatumType::AreEqualArrays(std::string_view left, std::string_view right) const {
  const TypeId id = type_.children.at(0).id;
  if (id != TypeId::kFloat && id != TypeId::kDouble) return left == right;
  if (Load<uint32_t>(left.data()) != Load<uint32_t>(right.data())) return false;
  const DatumType element(id);
  std::vector<Datum> lefts;
  std::vector<Datum> rights;
  element.DecodeArray(left, lefts);
  element.DecodeArray(right, rights);
  return std::ranges::equal(lefts, rights,
                            [&](const Datum& a, const Datum& b) { return element.AreEqual(a, b); });
}

void DatumType::Serialize(const Datum& value, std::string& to) const {
  if (layout_ == Layout::kBytes) {
    AppendBigEndian(value.bytes().size(), 4, to);
    to += value.bytes();
  } else if (layout_ == Layout::kBits128) {
    std::array<char, 16> unscaled{};
    const size_t size = WriteUnscaled(value.as<Int128>(), unscaled.data());
    AppendBigEndian(size, 4, to);
    to.append(unscaled.data(), size);
  } else {
    AppendBigEndian(WithOneNan(value).bits[0], width_, to);
    if (has_nanos_) AppendBigEndian(value.bits[1], 4, to);
  }
}

Datum DatumType::Deserialize(std::string_view& from) const {
  if (layout_ > Layout::kBits64) {
    const std::string_view bytes = TakeBytes(TakeBigEndian(4, from), from);
    return layout_ == Layout::kBytes ? Datum::Of(bytes) : ReadUnscaled(bytes);
  }
  Datum value = Datum::Of(TakeBigEndian(width_, from));
  if (has_nanos_) value.bits[1] = TakeBigEndian(4, from);
  return value;
}

void DatumType::EncodeArray(std::span<const Datum> elements, std::string& to) const {
  const size_t start = to.size();
  const ElementForm form = ElementForm::Of(type_);
  to.resize(start + EncodedArraySize(form, elements));
  WriteArray(form, elements, &to[start]);
}

void DatumType::DecodeArray(std::string_view array, std::vector<Datum>& elements) const {
  const size_t count = Load<uint32_t>(Part(array, 0, 4).data());
  const size_t width = ElementForm::Of(type_).width;
  const char* slots = Part(array, ArrayHeaderSize(count), count * width).data();
  elements.assign(count, Datum());
  for (size_t i = 0; i < count; ++i) {
    if (ArrayView(array).IsNull(i)) continue;
    uint64_t slot = 0;
    CopyBytes(&slot, slots + i * width, width);
    const auto size = static_cast<uint32_t>(slot);
    if (has_nanos_) {
      elements[i] = {{Load<uint64_t>(Part(array, slot >> 32, 8).data()), size}, false};
    } else if (layout_ == Layout::kBits128) {
      elements[i] = ReadUnscaled(Part(array, slot >> 32, size));
    } else if (layout_ != Layout::kBytes) {
      elements[i] = Datum::Of(slot);
    } else if ((slot >> 63) != 0) {
      elements[i] = Datum::Of(std::string_view(slots + i * 8, (slot >> 56) & kLongestInlineText));
    } else {
      elements[i] = Datum::Of(Part(array, slot >> 32, size));
    }
  }
}

void DatumType::SerializeArray(std::span<const Datum> elements, std::string& to) const {
  to.assign(4, '\0');
  EncodeArray(elements, to);
  SetSize(0, to);
}

void DatumType::DeserializeArray(std::string_view from, std::vector<Datum>& elements) const {
  const size_t size = TakeBigEndian(4, from);
  DecodeArray(TakeBytes(size, from), elements);
}

}  // namespace millrace::aggregate
