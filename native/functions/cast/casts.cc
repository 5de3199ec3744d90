// Flink has refused the casts that it lacks by the time that we plan, so none is refused here.
#include "functions/cast/casts.h"

#include <algorithm>
#include <cmath>
#include <exception>

#include "functions/cast/rules.h"
#include "functions/number/float_text.h"
#include "functions/number/numbers.h"
#include "functions/number/simd_kernel.h"
#include "functions/registry.h"

namespace millrace {
namespace {

template <typename T>
bool IsNotZero(T value) {
  return value != 0;
}

MaybeBinding BindToBoolean(const Type& from) {
  if (from.id != TypeId::kDecimal) {
    return ForPrimitive(from, []<typename T>(T) { return BindSimd<IsNotZero<T>>(); });
  }
  return from.layout() == Layout::kBits64 ? BindSimd<IsNotZero<int64_t>>()
                                          : BindRows<IsNotZero<Int128>>();
}

// Even TRY_CAST throws for NaN and the infinities.
template <typename Float>
Binding BindFloatToDecimal(const Type& to) {
  const auto convert = [precision = to.precision, scale = to.scale](
                           KernelCall& call, Float value) -> Partial<Int128> {
    if (!std::isfinite(value)) return kLeaveToJvm;
    return DoubleToDecimal(value, precision, scale, call.host.jvm());
  };
  return NarrowResult(BindRows(convert, {.can_fail = true, .can_defer = true}), to);
}

// The number that a column holds for a boolean or an interval.
Type AsNumber(const Type& type) {
  if (type.id == TypeId::kBoolean) return Type::Of(TypeId::kTinyInt);
  if (type.id == TypeId::kIntervalYearMonth) return Type::Of(TypeId::kInt);
  return type.id == TypeId::kIntervalDayTime ? Type::Of(TypeId::kBigInt) : type;
}

template <OnCastFailure kOnFailure>
MaybeBinding BindCastCall(const CallSite& site) {
  return BindCast(site.operand_type(0), site.type, site.settings,
                  site.settings.legacy_cast ? OnCastFailure::kNull : kOnFailure);
}

// Whether a column of one type is a column of the other.
bool HasSameValues(const Type& from, const Type& to) {
  if (from.is_text() || from.is_binary()) return to.is_text() || to.is_binary();
  return from.id == to.id && from.layout() == to.layout() && from.scale == to.scale &&
         std::ranges::equal(from.children, to.children, [](const Type& left, const Type& right) {
           return HasSameValues(left, right) && left.stores_nanos() == right.stores_nanos();
         });
}

// Flink counterpart: ScalarOperatorGens.generateReinterpret, which ignores a second operand.
MaybeBinding BindReinterpret(const CallSite& site) {
  const Type& from = site.operand_type(0);
  const Type& to = site.type;
  if (site.operands.size() == 2 && site.literal(1) == nullptr) return std::nullopt;
  if ((from.id == TypeId::kTimestamp && to.id == TypeId::kBigInt) ||
      (from.id == TypeId::kBigInt && to.id == TypeId::kTimestamp)) {
    return BindRows([](int64_t millis) { return millis; });
  }
  const auto is_plain = [](const Type& type) { return IsInteger(type) || IsIntegerTemporal(type); };
  if (HasSameValues(from, to) || (is_plain(from) && is_plain(to) && from.layout() == to.layout())) {
    return Binding::Identity();
  }
  if (IsIntegerTemporal(from) && to.id == TypeId::kBigInt) {
    return BindRows([](int32_t value) { return int64_t{value}; });
  }
  return std::nullopt;
}

// The planner adds the result as a last operand.
MaybeBinding BindKnownResult(const CallSite& site) {
  if (!site.operands.back().type.is_text()) return std::nullopt;
  const auto kernel = [](KernelCall& call) {
    call.operands = call.operands.last(1);
    ApplyToRows(call, [](std::string_view result) { return result; });
  };
  return Binding{kernel, {.java_objects = true}};
}

// Flink has no rule that only makes a primitive NOT NULL, and so none for what contains such a
// part. It then passes the whole value on untouched.
bool HasCastRule(const Type& from, const Type& to) {
  if (from.id != to.id || NeedsNoCast(from, to)) return true;
  for (size_t i = 0; i < std::min(from.children.size(), to.children.size()); ++i) {
    if (!HasCastRule(from.children[i], to.children[i])) return false;
  }
  return !to.children.empty() || to.is_text() || to.is_binary() || to.is_timestamp() ||
         to.id == TypeId::kDecimal;
}

}  // namespace

bool NeedsNoCast(const Type& from, const Type& to) {
  if (from.nullable && !to.nullable) return false;
  if ((from.is_text() && to.id == TypeId::kVarchar) ||
      (from.is_binary() && to.id == TypeId::kVarbinary)) {
    return from.precision <= to.precision;
  }
  return from.id == to.id && from.id != TypeId::kNull && from.precision == to.precision &&
         from.scale == to.scale && std::ranges::equal(from.children, to.children, NeedsNoCast);
}

bool CastParses(const Type& from, const Type& to) {
  if (to.is_text() || to.is_binary()) return false;
  for (size_t i = 0; i < std::min(from.children.size(), to.children.size()); ++i) {
    if (CastParses(from.children[i], to.children[i])) return true;
  }
  return from.is_text();
}

MaybeBinding BindCast(const Type& from, const Type& to, const Settings& settings,
                      OnCastFailure on_failure) {
  const CastSite site{from, to, settings, on_failure};
  if (to.is_text() || to.is_binary()) return BindCastToString(site);
  if (NeedsNoCast(from, to) || !HasCastRule(from, to)) return Binding::Identity();
  if (from.is_text()) return BindCastFromText(site);
  if (to.id >= TypeId::kArray && !to.children.empty()) return BindNestedCast(site);
  if (from.is_timestamp() || to.is_timestamp()) return BindTemporalCast(site);
  if (from.id == to.id && from.id != TypeId::kDecimal) return Binding::Identity();
  // Only with the legacy behaviour.
  if (from.id == TypeId::kInt && to.id == TypeId::kDate) return Binding::Identity();
  if (to.id == TypeId::kBoolean) return BindToBoolean(from);
  if (to.id == TypeId::kDecimal && IsFloating(from)) {
    return from.id == TypeId::kFloat ? BindFloatToDecimal<float>(to)
                                     : BindFloatToDecimal<double>(to);
  }
  return BindNumericCast(AsNumber(from), AsNumber(to));
}

CastResult RunCast(const Binding& cast, const Type& to, const Vector& operand, Selection rows,
                   const KernelCall& outer) {
  if (cast.is_identity()) return {operand, {}};
  KernelCall call(to, {&operand, 1}, operand.is_scalar() ? AllRows(1) : rows, outer.host,
                  outer.arena);
  call.scope = outer.scope;
  cast.kernel(call);
  if (call.failure) std::rethrow_exception(call.failure);
  call.result.java_objects = call.result.java_objects || cast.traits.java_objects;
  const bool defers_all = operand.is_scalar() && !call.deferred().empty();
  return {{call.result, operand.mask}, defers_all ? rows : call.deferred()};
}

void RegisterCastFunctions(FunctionRegistry& registry) {
  registry.Add("CAST", 1, BindCastCall<OnCastFailure::kThrow>);
  registry.Add("TRY_CAST", 1, BindCastCall<OnCastFailure::kNull>);
  registry.Add("REINTERPRET", 1, 2, BindReinterpret);
  registry.Add("TYPEOF", 2, 3, BindKnownResult);
  registry.Add("CURRENT_DATABASE", 1, BindKnownResult);
}

}  // namespace millrace
