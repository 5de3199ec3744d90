// HASH_CODE, by which the distinct split spreads a group over buckets. Those are keys of state.
// Flink counterparts: HashCodeCallGen, and SqlFunctionUtils.hashCode for text.
#include <bit>
#include <cmath>
#include <cstdint>

#include "core/java_hash.h"
#include "core/java_hash_map.h"
#include "functions/logic/families.h"
#include "functions/text.h"

namespace millrace {
namespace {

// The arithmetic is unsigned, so that it wraps as Java's does.
int32_t Signed(uint32_t hash) { return static_cast<int32_t>(hash); }

int32_t OfBoolean(int8_t value) { return Signed(BooleanHash(value != 0)); }

template <typename T>
int32_t OfSmallInteger(T value) {
  return value;
}

int32_t OfLong(int64_t value) { return Signed(Fold(value)); }

int32_t OfFloat(float value) {
  return std::isnan(value) ? 0x7fc00000 : std::bit_cast<int32_t>(value);
}

int32_t OfDouble(double value) {
  return std::isnan(value) ? 0x7ff80000 : OfLong(std::bit_cast<int64_t>(value));
}

int32_t OfTimestamp(Timestamp value) { return Signed(TimestampHash(value.millis, value.nanos)); }

template <typename Unscaled>
Binding BindDecimal(int scale) {
  return BindRows([scale](Unscaled value) { return Signed(DecimalHash(value, scale)); });
}

// The magnitude of a Java String's, which is over UTF-16 units.
Partial<int32_t> OfText(std::string_view text) {
  if (!IsAscii(text) && !IsValidUtf8(text)) return kLeaveToJvm;
  const uint32_t hash = JavaStringHash(text);
  return Signed(Signed(hash) < 0 ? -hash : hash);
}

MaybeBinding BindHashCode(const CallSite& site) {
  const Type& type = site.operand_type(0);
  switch (type.id) {
    case TypeId::kBoolean:
      return BindRows<OfBoolean>();
    case TypeId::kTinyInt:
      return BindRows<OfSmallInteger<int8_t>>();
    case TypeId::kSmallInt:
      return BindRows<OfSmallInteger<int16_t>>();
    case TypeId::kInt:
    case TypeId::kDate:
    case TypeId::kTime:
      return BindRows<OfSmallInteger<int32_t>>();
    case TypeId::kBigInt:
      return BindRows<OfLong>();
    case TypeId::kFloat:
      return BindRows<OfFloat>();
    case TypeId::kDouble:
      return BindRows<OfDouble>();
    case TypeId::kDecimal:
      return type.layout() == Layout::kBits128 ? BindDecimal<Int128>(type.scale)
                                               : BindDecimal<int64_t>(type.scale);
    case TypeId::kTimestamp:
      return BindRows<OfTimestamp>();
    case TypeId::kChar:
    case TypeId::kVarchar:
      return BindRows<OfText>({.can_defer = true});
    default:
      return std::nullopt;
  }
}

}  // namespace

void RegisterHashCode(FunctionRegistry& registry) { registry.Add("HASH_CODE", 1, BindHashCode); }

}  // namespace millrace
