// Flink's numeric types as Java's primitives.
#pragma once

#include <cstdint>
#include <optional>

#include "core/type.h"
#include "functions/kernel.h"
#include "functions/number/decimal.h"

namespace millrace {

inline bool IsInteger(const Type& type) {
  return type.id >= TypeId::kTinyInt && type.id <= TypeId::kBigInt;
}
inline bool IsFloating(const Type& type) {
  return type.id == TypeId::kFloat || type.id == TypeId::kDouble;
}
inline bool IsExactNumber(const Type& type) {
  return IsInteger(type) || type.id == TypeId::kDecimal;
}
inline bool IsNumber(const Type& type) { return IsExactNumber(type) || IsFloating(type); }

inline bool IsInterval(const Type& type) {
  return type.id == TypeId::kIntervalYearMonth || type.id == TypeId::kIntervalDayTime;
}

// Dates, times and intervals, which are plain integers in a column.
inline bool IsIntegerTemporal(const Type& type) {
  return type.id == TypeId::kDate || type.id == TypeId::kTime || IsInterval(type);
}

// The widest DECIMAL of an exact number's scale. Kernels of decimals take their operands as that.
inline Type WideDecimal(const Type& type) {
  return Type::Of(TypeId::kDecimal, kMaxDecimalPrecision,
                  type.id == TypeId::kDecimal ? type.scale : 0);
}

// Calls `bind` with a zero of the C++ type of a primitive number or an integer temporal.
template <typename Bind>
MaybeBinding ForPrimitive(const Type& type, Bind bind) {
  if (type.id == TypeId::kFloat) return bind(float{});
  if (type.id == TypeId::kDouble) return bind(double{});
  if (!IsInteger(type) && !IsIntegerTemporal(type)) return std::nullopt;
  if (type.layout() == Layout::kBits8) return bind(int8_t{});
  if (type.layout() == Layout::kBits16) return bind(int16_t{});
  return type.layout() == Layout::kBits32 ? bind(int32_t{}) : bind(int64_t{});
}

// Makes a binding that writes Int128 write the layout of the DECIMAL `type`.
Binding NarrowResult(Binding binding, const Type& type);

// Makes a binding whose operands have `types` take those of `site`. Only numbers may differ.
MaybeBinding WithOperandTypes(MaybeBinding binding, const CallSite& site, std::vector<Type> types);

// A cast between numbers, which never fails.
MaybeBinding BindNumericCast(const Type& from, const Type& to);

}  // namespace millrace
