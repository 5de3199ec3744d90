#include "formats/json/field_decoder.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "core/binary_collections.h"
#include "core/java_hash_map.h"
#include "formats/json/numbers.h"

// NOLINTBEGIN(misc-no-recursion): the recursion follows the type, whose depth Refusal bounds.
namespace millrace::json {
namespace {

// Of an array or a map. Longer ones are left to Flink.
constexpr uint32_t kMaxElements = kMaxBatchRows;

bool NeedsNoEscape(char c) { return static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\'; }

}  // namespace

FieldDecoder::Label::Label(std::string_view name) {
  const std::string text = '"' + std::string(name) + "\":";
  if (text.size() > sizeof(words_) || !std::ranges::all_of(name, NeedsNoEscape)) return;
  size_ = text.size();
  words_ = {};
  std::memcpy(words_.data(), text.data(), size_);
  std::memset(masks_.data(), 0xFF, size_);
}

inline const char* FieldDecoder::Label::Skip(const char* at) const {
  const auto differs = [&](size_t i) {
    return (Load<uint64_t>(at + 8 * i) & masks_[i]) ^ words_[i];
  };
  if ((differs(0) | differs(1)) != 0) return nullptr;
  return size_ <= 16 || (differs(2) | differs(3)) == 0 ? at + size_ : nullptr;
}

std::optional<std::string> FieldDecoder::Refusal(const Type& type, int nesting) {
  if (nesting > kMaxNesting) {
    return "a type is nested more than " + std::to_string(kMaxNesting) + " levels deep";
  }
  if (type.is_binary() || type.id == TypeId::kMultiset || type.id == TypeId::kRaw ||
      type.id == TypeId::kVariant || (type.id == TypeId::kMap && !type.children[0].is_text())) {
    return "there is no native JSON decoder for " + type.ToString();
  }
  for (const Type& child : type.children) {
    if (auto refusal = Refusal(child, nesting + 1)) return refusal;
  }
  return std::nullopt;
}

FieldDecoder::FieldDecoder(const Type& type, const Demand& demand, uint32_t capacity,
                           DecodeContext& context)
    : id_(type.id),
      row_mask_(demand.is_nothing() ? 0 : ~uint32_t{0}),
      column_{.layout = type.layout(), .java_objects = type.layout() == Layout::kBytes},
      timestamps_(context.options.iso_timestamps ? 'T' : ' ', type.id == TypeId::kTimestampLtz),
      context_(context),
      type_(type) {
  const size_t rows = demand.is_nothing() ? 1 : capacity;
  Arena& buffers = context.buffers;
  column_.values = buffers.AllocateZeroed<Int128>((rows * ValueWidth(column_.layout) + 15) / 16);
  column_.nulls = buffers.Allocate<uint8_t>(rows);
  std::memset(column_.nulls, 1, rows);
  if (type.is_timestamp()) column_.nanos = buffers.AllocateZeroed<int32_t>(rows);

  children_.reserve(type.children.size());
  for (size_t i = 0; i < type.children.size(); ++i) {
    if (id_ == TypeId::kRow) {
      children_.emplace_back(type.children[i], demand.field(i), capacity, context);
      children_.back().label_ = Label(type.names.at(i));
      positions_.emplace(type.names[i], i);
    } else {
      // A repeated key matters even in a map that nobody demands.
      const bool needed = !demand.is_nothing() || (id_ == TypeId::kMap && i == 0);
      children_.emplace_back(type.children[i], needed ? Demand::Everything() : Demand::Nothing(),
                             kMaxElements, context);
    }
  }
}

template <typename T>
const char* FieldDecoder::DecodeInteger(const char* at, uint32_t row) {
  int64_t value = 0;
  at = ScanInteger(at, value);
  ValueAt<T>(row) = static_cast<T>(value);
  return std::in_range<T>(value) ? at : nullptr;
}

template <typename T>
const char* FieldDecoder::DecodeWith(const char* (*scan)(const char*, T&), const char* at,
                                     uint32_t row) {
  return scan(at, ValueAt<T>(row));
}

[[gnu::always_inline]] inline const char* FieldDecoder::Decode(const char* at, uint32_t row) {
  if (IsNull(at)) return at + 4;
  column_.nulls[row & row_mask_] = 0;
  switch (id_) {
    case TypeId::kInt:
      return DecodeInteger<int32_t>(at, row);
    case TypeId::kBigInt:
      return DecodeInteger<int64_t>(at, row);
    case TypeId::kChar:
    case TypeId::kVarchar:
      return context_.scanner.ScanString(at, ValueAt<std::string_view>(row));
    case TypeId::kTimestamp:
    case TypeId::kTimestampLtz:
      return timestamps_.Scan(at, ValueAt<int64_t>(row), column_.nanos[row & row_mask_]);
    case TypeId::kRow:
      return DecodeObject(at, row);
    default:
      return DecodeRareType(at, row);
  }
}

const char* FieldDecoder::DecodeRareType(const char* at, uint32_t row) {
  switch (id_) {
    case TypeId::kBoolean:
      return DecodeWith<bool>(ScanBoolean, at, row);
    case TypeId::kTinyInt:
      return DecodeInteger<int8_t>(at, row);
    case TypeId::kSmallInt:
      return DecodeInteger<int16_t>(at, row);
    case TypeId::kIntervalYearMonth:
      return DecodeInteger<int32_t>(at, row);
    case TypeId::kIntervalDayTime:
      return DecodeInteger<int64_t>(at, row);
    case TypeId::kFloat:
      return DecodeWith<float>(ScanFloating, at, row);
    case TypeId::kDouble:
      return DecodeWith<double>(ScanFloating, at, row);
    case TypeId::kDate:
      return DecodeWith<int32_t>(ScanDate, at, row);
    case TypeId::kTime:
      return DecodeWith<int32_t>(ScanTime, at, row);
    case TypeId::kDecimal: {
      Int128 unscaled = 0;
      at = ScanDecimal(at, type_, unscaled);
      if (column_.layout == Layout::kBits128) {
        ValueAt<Int128>(row) = unscaled;
      } else {
        ValueAt<int64_t>(row) = static_cast<int64_t>(unscaled);
      }
      return at;
    }
    case TypeId::kArray:
      return DecodeArray(at, row);
    case TypeId::kMap:
      return DecodeMap(at, row);
    default:
      return nullptr;
  }
}

const char* FieldDecoder::DecodeObject(const char* at, uint32_t row) {
  const uint64_t object = ++object_count_;
  FieldDecoder* const first = children_.data();
  FieldDecoder* const last = first + children_.size();
  FieldDecoder* field = first;  // The one that is expected next.
  size_t found = 0;
  at = Scanner::ScanItems<'{', '}'>(at, [&](const char* member) -> const char* {
    const char* value = field == last ? nullptr : field->label_.Skip(member);
    if (value == nullptr) {
      std::string_view name;
      value = context_.scanner.ScanName(member, name);
      if (value == nullptr) return nullptr;
      const auto position = positions_.find(name);
      if (position == positions_.end()) return context_.scanner.SkipValue(SkipSpace(value), 0);
      field = first + position->second;
    }
    if (std::exchange(field->last_object_, object) == object) return nullptr;
    ++found;
    return (field++)->Decode(SkipSpace(value), row);
  });
  return context_.options.fail_on_missing_field && found < children_.size() ? nullptr : at;
}

const char* FieldDecoder::DecodeArray(const char* at, uint32_t row) {
  FieldDecoder& elements = children_[0];
  uint32_t size = 0;
  at = Scanner::ScanItems<'[', ']'>(at, [&](const char* element) {
    return size == kMaxElements ? nullptr : elements.Decode(element, size++);
  });
  if (at != nullptr && row_mask_ != 0) {
    ValueAt<std::string_view>(row) =
        EncodeArray(type_.children[0], elements.Finish(size), size, context_.scanner.arena());
  }
  elements.Clear(size);
  return at;
}

const char* FieldDecoder::DecodeMap(const char* at, uint32_t row) {
  auto* keys = children_[0].column_.data<std::string_view>();
  FieldDecoder& values = children_[1];
  uint32_t size = 0;
  at = Scanner::ScanItems<'{', '}'>(at, [&](const char* entry) {
    entry = size == kMaxElements ? nullptr : context_.scanner.ScanName(entry, keys[size]);
    return entry == nullptr ? nullptr : values.Decode(SkipSpace(entry), size++);
  });
  Arena& arena = context_.scanner.arena();
  auto order = at == nullptr ? std::nullopt : JavaHashMapOrder({keys, size}, StringDataHash, arena);
  if (order && order->size() < size) order.reset();
  if (order && row_mask_ != 0) {
    const Column key_column{.values = keys, .layout = Layout::kBytes};
    ValueAt<std::string_view>(row) = EncodeMap(
        EncodeArray(type_.children[0], key_column.Gather(*order, arena), size, arena),
        EncodeArray(type_.children[1], values.Finish(size).Gather(*order, arena), size, arena),
        arena);
  }
  values.Clear(size);
  return order ? at : nullptr;
}

Column FieldDecoder::Finish(uint32_t size) const {
  Arena& arena = context_.scanner.arena();
  if (row_mask_ == 0) return Column::Absent(type_, arena);
  Column column = column_;
  column.nulls = NullsIfAny(column.nulls, size);
  if (column.nanos != nullptr) {
    int32_t any = 0;
    for (uint32_t row = 0; row < size; ++row) any |= column.nanos[row];
    if (any == 0) column.nanos = nullptr;
  }
  if (id_ == TypeId::kRow) {
    column.field_count = static_cast<uint32_t>(children_.size());
    column.fields = arena.Allocate<Column>(children_.size());
    for (size_t i = 0; i < children_.size(); ++i) {
      new (&column.fields[i]) Column(children_[i].Finish(size));
    }
  }
  return column;
}

void FieldDecoder::Clear(uint32_t size) {
  if (row_mask_ == 0) return;
  std::memset(column_.nulls, 1, size);
  if (id_ != TypeId::kRow) return;
  for (FieldDecoder& field : children_) field.Clear(size);
}

}  // namespace millrace::json
// NOLINTEND(misc-no-recursion)
