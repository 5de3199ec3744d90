#include "operators/rank/sort_order.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "core/array_elements.h"

namespace millrace {
namespace {

bool HasFloats(const Type& type) {
  return type.id == TypeId::kFloat || type.id == TypeId::kDouble ||
         std::ranges::any_of(type.children, HasFloats);
}

int Sign(int order) { return static_cast<int>(order > 0) - static_cast<int>(order < 0); }

// What precedes each value of an ordinal, or takes its place.
constexpr char kEndOfArray = 0;
constexpr char kNullFirst = 1;
constexpr char kValue = 2;
constexpr char kNullLast = 3;

template <typename T>
void AppendSigned(T value, std::string& to) {
  const uint64_t bits = static_cast<uint64_t>(value) << (64 - 8 * sizeof(T));
  const uint64_t bytes = __builtin_bswap64(bits ^ (uint64_t{1} << 63));
  to.append(reinterpret_cast<const char*>(&bytes), sizeof(T));
}

template <typename Bits, typename Float>
void AppendFloat(Float value, std::string& to) {
  constexpr Bits kMax = std::numeric_limits<Bits>::max();
  const Bits magnitude = std::isnan(value) ? kMax : std::bit_cast<Bits>(value) & kMax;
  AppendSigned<Bits>(value < 0 ? -magnitude : magnitude, to);
}

void AppendBytes(std::string_view bytes, std::string& to) {
  for (size_t zero = 0; (zero = bytes.find('\0')) != std::string_view::npos;) {
    to.append(bytes.substr(0, zero + 1)).push_back(1);
    bytes.remove_prefix(zero + 1);
  }
  to.append(bytes).append(2, '\0');
}

void AppendValue(const Type& type, const char* holder, size_t slot, std::string& to);

void AppendNested(const Type& type, const char* nested, std::string& to) {
  const auto append = [&](const Type& child, bool is_null, size_t slot) {
    to.push_back(is_null ? kNullFirst : kValue);
    if (!is_null) AppendValue(child, nested, slot, to);
  };
  if (type.id == TypeId::kArray) {
    const ArrayView array(nested);
    const size_t width = ElementForm::Of(type.children[0]).width;
    for (size_t i = 0; i < array.size(); ++i) {
      append(type.children[0], array.IsNull(i), array.slot(i, width));
    }
    to.push_back(kEndOfArray);
    return;
  }
  const RowShape shape(type.children.size());
  for (size_t i = 0; i < type.children.size(); ++i) {
    append(type.children[i], RowShape::IsNull(nested, i), shape.slot(i));
  }
}

// Of a non-NULL value in a row or an array.
void AppendValue(const Type& type, const char* holder, size_t slot, std::string& to) {
  const char* value = holder + slot;
  if (type.id == TypeId::kFloat) return AppendFloat<int32_t>(Load<float>(value), to);
  if (type.id == TypeId::kDouble) return AppendFloat<int64_t>(Load<double>(value), to);
  if (type.stores_nanos()) {
    AppendSigned(Load<int64_t>(holder + Load<uint32_t>(value + 4)), to);
    return AppendSigned(Load<int32_t>(value), to);
  }
  switch (type.layout()) {
    case Layout::kBits8:
      return AppendSigned(Load<int8_t>(value), to);
    case Layout::kBits16:
      return AppendSigned(Load<int16_t>(value), to);
    case Layout::kBits32:
      return AppendSigned(Load<int32_t>(value), to);
    case Layout::kBits64:
      return AppendSigned(Load<int64_t>(value), to);
    case Layout::kBits128: {
      const Int128 unscaled = ReadWideDecimalField(holder, slot);
      AppendSigned(static_cast<int64_t>(unscaled >> 64), to);
      return AppendSigned(static_cast<int64_t>(unscaled) ^ INT64_MIN, to);
    }
    case Layout::kBytes:
    case Layout::kFields:
      break;
  }
  const std::string_view bytes = ReadBytesField(holder, slot);
  if (type.id == TypeId::kArray || type.id == TypeId::kRow) {
    AppendNested(type, bytes.data(), to);
  } else {
    AppendBytes(bytes, to);
  }
}

}  // namespace

std::vector<int> IndexesOf(const std::vector<SortField>& fields) {
  std::vector<int> indexes;
  indexes.reserve(fields.size());
  for (const SortField& field : fields) indexes.push_back(field.index);
  return indexes;
}

bool IsSortable(const Type& type) {
  switch (type.id) {
    case TypeId::kNull:
    case TypeId::kMap:
    case TypeId::kMultiset:
    case TypeId::kRaw:
    case TypeId::kVariant:
      return false;
    default:
      return std::ranges::all_of(type.children, IsSortable);
  }
}

SortOrder::SortOrder(const Type& row_type, const std::vector<SortField>& fields) {
  const RowShape shape(row_type.children.size());
  for (const SortField& field : fields) {
    const Type& type = row_type.children.at(field.index);
    const bool is_long =
        type.layout() == Layout::kBits64 && type.id != TypeId::kDouble && !type.stores_nanos();
    fields_.push_back({field, type, shape.slot(field.index), is_long});
    has_floats_ = has_floats_ || HasFloats(type);
  }
}

void SortOrder::AppendOrdinal(const char* row, std::string& to) const {
  if (fields_.empty()) to.push_back(kValue);
  for (const Field& field : fields_) {
    if (RowShape::IsNull(row, field.index)) {
      to.push_back(field.nulls_last ? kNullLast : kNullFirst);
      continue;
    }
    to.push_back(kValue);
    const size_t start = to.size();
    if (field.is_long) {
      AppendSigned(Load<int64_t>(row + field.slot), to);
    } else {
      AppendValue(field.type, row, field.slot, to);
    }
    if (field.ascending) continue;
    for (char& byte : std::span(to).subspan(start)) byte = static_cast<char>(~byte);
  }
}

bool SortOrder::SameKey(const char* a, const char* b) const {
  return std::ranges::all_of(fields_, [&](const Field& field) {
    if (!HasFloats(field.type) || RowShape::IsNull(a, field.index)) return true;
    if (field.type.children.empty()) return std::memcmp(a + field.slot, b + field.slot, 8) == 0;
    return ReadBytesField(a, field.slot) == ReadBytesField(b, field.slot);
  });
}

int SortOrder::CompareValues(const Type& type, const char* a, const char* b, size_t a_slot,
                             size_t b_slot) {
  if (type.id == TypeId::kFloat) return CompareAs<float>(a + a_slot, b + b_slot);
  if (type.id == TypeId::kDouble) return CompareAs<double>(a + a_slot, b + b_slot);
  if (type.stores_nanos()) {
    // The slot holds the nanoseconds, and then the offset of the milliseconds.
    const int order =
        CompareAs<int64_t>(a + Load<uint32_t>(a + a_slot + 4), b + Load<uint32_t>(b + b_slot + 4));
    return order != 0 ? order : CompareAs<int32_t>(a + a_slot, b + b_slot);
  }
  switch (type.layout()) {
    case Layout::kBits8:
      return CompareAs<int8_t>(a + a_slot, b + b_slot);
    case Layout::kBits16:
      return CompareAs<int16_t>(a + a_slot, b + b_slot);
    case Layout::kBits32:
      return CompareAs<int32_t>(a + a_slot, b + b_slot);
    case Layout::kBits64:
      return CompareAs<int64_t>(a + a_slot, b + b_slot);
    case Layout::kBits128: {
      const Int128 x = ReadWideDecimalField(a, a_slot);
      const Int128 y = ReadWideDecimalField(b, b_slot);
      return CompareAs<Int128>(&x, &y);
    }
    case Layout::kBytes:
    case Layout::kFields:
      break;
  }
  const std::string_view x = ReadBytesField(a, a_slot);
  const std::string_view y = ReadBytesField(b, b_slot);
  if (type.id == TypeId::kArray) return CompareArrays(type.children[0], x.data(), y.data());
  if (type.id != TypeId::kRow) return Sign(x.compare(y));

  // Within rows and arrays, NULL comes first whatever the sort field says.
  const RowShape shape(type.children.size());
  for (size_t i = 0; i < type.children.size(); ++i) {
    const bool x_is_null = RowShape::IsNull(x.data(), i);
    if (x_is_null != RowShape::IsNull(y.data(), i)) return x_is_null ? -1 : 1;
    if (x_is_null) continue;
    const size_t slot = shape.slot(i);
    const int order = CompareValues(type.children[i], x.data(), y.data(), slot, slot);
    if (order != 0) return order;
  }
  return 0;
}

int SortOrder::CompareArrays(const Type& element, const char* a, const char* b) {
  const ArrayView x(a);
  const ArrayView y(b);
  const size_t width = ElementForm::Of(element).width;
  for (size_t i = 0; i < std::min(x.size(), y.size()); ++i) {
    if (x.IsNull(i) != y.IsNull(i)) return x.IsNull(i) ? -1 : 1;
    if (x.IsNull(i)) continue;
    const int order = CompareValues(element, a, b, x.slot(i, width), y.slot(i, width));
    if (order != 0) return order;
  }
  return CompareAs<uint32_t>(a, b);
}

}  // namespace millrace
