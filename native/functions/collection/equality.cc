#include "functions/collection/equality.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "core/map_types.h"

namespace millrace::collection {
namespace {

uint64_t Mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 32;
}

template <typename Bits>
uint32_t FindBits(ArrayView array, Bits needle, uint32_t index) {
  while (index < array.size() && array.Fixed<Bits>(index) != needle) ++index;
  return index;
}

}  // namespace

// A map as a java.util.HashMap has it, where the last value of a repeated key counts.
class Equality::Entries {
 public:
  explicit Entries(Equality& key_equality)
      : keys(key_equality), values(key_equality.inquiry().arena) {}

  void Read(const char* map, ElementForm key_form, ElementForm value_form) {
    keys.Clear();
    values.Clear();
    const ArrayView map_keys(MapKeys(map));
    const ArrayView map_values(MapValues(map));
    for (uint32_t i = 0; i < map_keys.size(); ++i) {
      const Datum key = map_keys.Get(key_form, i);
      const size_t at = keys.Find(key);
      if (at == values.size()) {
        keys.Add(key);
        values.Extend(1);
      }
      values[at] = map_values.Get(value_form, i);
    }
  }

  DatumSet keys;
  DatumList values;
};

Equality::Kind Equality::KindOf(const Type& type, Rule rule) {
  if (rule == Rule::kMapKeys && (HasParts(type) || type.is_binary())) return Kind::kObject;
  if (type.id == TypeId::kArray) return Kind::kArray;
  if (type.id == TypeId::kMap || type.id == TypeId::kMultiset) return Kind::kMap;
  if (type.id == TypeId::kRow) return Kind::kRow;
  if (type.id == TypeId::kFloat || type.id == TypeId::kDouble) return Kind::kReal;
  if (type.layout() == Layout::kBytes) return Kind::kBytes;
  const bool is_boxed = type.id != TypeId::kDecimal && !type.is_timestamp();
  return rule == Rule::kMapValues && is_boxed ? Kind::kCachedBox : Kind::kBits;
}

Equality::Equality(const Type& type, Rule rule, Form form, Inquiry& inquiry)
    : kind_(KindOf(type, rule)),
      rule_(rule),
      form_(form),
      element_form_(ElementForm::Of(type)),
      inquiry_(inquiry) {
  if (kind_ == Kind::kArray || kind_ == Kind::kRow) {
    for (const Type& part : type.children) parts_.emplace_back(part, Rule::kSql, form, inquiry);
  } else if (kind_ == Kind::kMap) {
    // Flink's code begins with a copy of its input, in which all maps are binary.
    if (form == Form::kObjects) form = Form::kBinary;
    parts_.emplace_back(type.children[0], Rule::kMapKeys, form, inquiry);
    parts_.emplace_back(MapValueType(type), Rule::kMapValues, form, inquiry);
    left_ = std::make_unique<Entries>(parts_[0]);
    right_ = std::make_unique<Entries>(parts_[0]);
  }
}

Equality::Equality(Equality&& other) noexcept = default;
Equality::~Equality() = default;

double Equality::Real(const Datum& value) const {
  return element_form_.width == 4 ? value.as<float>() : value.as<double>();
}

Datum Equality::Field(const Datum& row, size_t index) const {
  const char* bytes = row.bytes().data();
  if (RowShape::IsNull(bytes, index)) return {};
  return parts_[index].element_form_.Read(bytes, RowShape(parts_.size()).slot(index));
}

bool Equality::EqualOthers(const Datum& left, const Datum& right) {
  const bool same_bits = left.bits[0] == right.bits[0];
  if (kind_ == Kind::kReal) {
    const double a = Real(left);
    const double b = Real(right);
    if (rule_ == Rule::kMapKeys) return same_bits || (std::isnan(a) && std::isnan(b));
    return a == b && (rule_ == Rule::kSql || (rule_ == Rule::kSqlInHashSet && same_bits));
  }
  if (kind_ == Kind::kCachedBox) {
    const int shift = 64 - 8 * element_form_.width;
    const int64_t value = static_cast<int64_t>(left.bits[0] << shift) >> shift;
    return same_bits && value >= -128 && value <= 127;
  }
  if (kind_ == Kind::kObject) {
    if (form_ == Form::kUnknown) inquiry_.Doubt();
    return element_form_.kind != ElementForm::Kind::kString && left.bytes() == right.bytes();
  }
  inquiry_.Step();
  const bool equal = EqualNested(left, right);
  // Their hash codes may or may not be equal.
  if (equal && rule_ == Rule::kSqlInHashSet && left.bytes() != right.bytes()) inquiry_.Doubt();
  return equal;
}

// Two binary arrays are compared by their bytes, and so are two rows that are in no other value.
bool Equality::EqualNested(const Datum& left, const Datum& right) {
  if (kind_ == Kind::kMap) return EqualMaps(left.bytes().data(), right.bytes().data());
  if (kind_ == Kind::kArray && form_ == Form::kBinary) return left.bytes() == right.bytes();
  const bool equal = kind_ == Kind::kRow
                         ? EqualFields(left, right)
                         : EqualElements(ArrayView(left.bytes()), ArrayView(right.bytes()));
  if (form_ == Form::kUnknown && equal != (left.bytes() == right.bytes())) inquiry_.Doubt();
  return equal;
}

bool Equality::EqualElements(ArrayView left, ArrayView right) {
  if (left.size() != right.size() || left.HasNull() || right.HasNull()) return false;
  Equality& elements = parts_[0];
  const ElementForm form = elements.element_form_;
  for (uint32_t i = 0; i < left.size(); ++i) {
    const size_t slot = left.slot(i, form.width);
    if (!elements.Equal(form.Read(left.data(), slot), form.Read(right.data(), slot))) return false;
  }
  return true;
}

bool Equality::EqualFields(const Datum& left, const Datum& right) {
  for (size_t i = 0; i < parts_.size(); ++i) {
    if (!parts_[i].EqualOrBothNull(Field(left, i), Field(right, i))) return false;
  }
  return true;
}

bool Equality::EqualMaps(const char* left, const char* right) {
  if (ArraySize(MapKeys(left)) != ArraySize(MapKeys(right))) return false;
  left_->Read(left, parts_[0].element_form_, parts_[1].element_form_);
  right_->Read(right, parts_[0].element_form_, parts_[1].element_form_);
  for (size_t i = 0; i < left_->values.size(); ++i) {
    const size_t at = right_->keys.Find(left_->keys.members()[i]);
    if (at == right_->values.size()) return false;
    const Datum& a = left_->values[i];
    const Datum& b = right_->values[at];
    if (a.is_null || b.is_null || !parts_[1].Equal(a, b)) return false;
  }
  return true;
}

uint64_t Equality::Hash(const Datum& value) const {
  if (value.is_null) return 0;
  uint64_t hash = 1;
  switch (kind_) {
    case Kind::kReal: {
      const double real = Real(value);
      return real == 0 || std::isnan(real) ? hash : Mix(Mix(hash, value.bits[0]), 0);
    }
    case Kind::kObject:
      // In an unknown form, different bytes may be equal objects.
      if (form_ == Form::kUnknown) inquiry_.Doubt();
      [[fallthrough]];
    case Kind::kBytes:
      return std::hash<std::string_view>()(value.bytes());
    case Kind::kArray: {
      const ArrayView array(value.bytes());
      for (uint32_t i = 0; i < array.size(); ++i) {
        hash = Mix(hash, parts_[0].Hash(array.Get(parts_[0].element_form_, i)));
      }
      return hash;
    }
    case Kind::kRow:
      for (size_t i = 0; i < parts_.size(); ++i) hash = Mix(hash, parts_[i].Hash(Field(value, i)));
      return hash;
    case Kind::kMap:
      return Mix(hash, ArraySize(MapKeys(value.bytes().data())));
    default:
      return Mix(Mix(hash, value.bits[0]), value.bits[1]);
  }
}

uint32_t Equality::FindSlot(ArrayView array, const Datum& needle, uint32_t first) {
  if (kind_ == Kind::kBits && needle.bits[1] == 0) {
    if (element_form_.kind == ElementForm::Kind::kBits32) {
      return FindBits(array, needle.as<uint32_t>(), first);
    }
    if (element_form_.kind == ElementForm::Kind::kBits64) {
      return FindBits(array, needle.as<uint64_t>(), first);
    }
  }
  uint32_t index = first;
  if (kind_ == Kind::kBytes) {
    const std::string_view bytes = needle.bytes();
    while (index < array.size() && array.Bytes(index) != bytes) ++index;
    return index;
  }
  for (; index < array.size(); ++index) {
    const size_t slot = array.slot(index, element_form_.width);
    if (Equal(needle, element_form_.Read(array.data(), slot))) break;
  }
  return index;
}

uint32_t Equality::Find(ArrayView array, const Datum& needle) {
  uint32_t index = 0;
  if (!needle.is_null && kind_ <= Kind::kReal) {
    index = FindSlot(array, needle);
    while (index < array.size() && array.IsNull(index)) index = FindSlot(array, needle, index + 1);
    return index;
  }
  while (index < array.size() && !EqualOrBothNull(array.Get(element_form_, index), needle)) ++index;
  return index;
}

size_t DatumSet::FindHashed(const Datum& value) {
  const size_t mask = buckets_.size() - 1;
  for (size_t at = equality_.Hash(value) & mask; buckets_[at] != 0; at = (at + 1) & mask) {
    equality_.inquiry().Step();
    if (equality_.EqualOrBothNull(value, members_[buckets_[at] - 1])) return buckets_[at] - 1;
  }
  return members_.size();
}

void DatumSet::HashLast() {
  if (2 * members_.size() <= buckets_.size()) return Place(members_.size() - 1);
  const size_t size = std::bit_ceil(4 * members_.size());
  if (size > room_.size()) room_ = {equality_.inquiry().arena.Allocate<uint32_t>(size), size};
  buckets_ = room_.first(size);
  std::ranges::fill(buckets_, 0);
  for (size_t member = 0; member < members_.size(); ++member) Place(member);
}

void DatumSet::Place(size_t member) {
  const size_t mask = buckets_.size() - 1;
  size_t at = equality_.Hash(members_[member]) & mask;
  for (; buckets_[at] != 0; at = (at + 1) & mask) equality_.inquiry().Step();
  buckets_[at] = static_cast<uint32_t>(member + 1);
}

}  // namespace millrace::collection
