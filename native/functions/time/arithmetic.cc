// Arithmetic with intervals. Flink counterpart: ScalarOperatorGens.generateTemporalPlusMinus.
#include <functional>

#include "functions/number/numbers.h"
#include "functions/number/simd_kernel.h"
#include "functions/time/families.h"
#include "functions/time/flink_calendar.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

// `sign` is 1 or -1 throughout.
template <typename T>
T Signed(T sign, T value) {
  return Wrap<std::multiplies<>>(sign, value);
}

template <typename T>
Binding BindSum(T sign) {
  const T flip = sign < 0 ? -1 : 0;
  return BindSimd([flip](T left, T right) {
    return WrappingAdd<T>(left, WrappingSubtract<T>(right ^ flip, flip));
  });
}

// For a binding that looks at the milliseconds of its first operand alone.
Binding KeepingNanos(Binding binding) {
  binding.kernel = [kernel = std::move(binding.kernel)](KernelCall& call) {
    kernel(call);
    const Vector& time = call.operands[0];
    if (time.column.nanos == nullptr) return;
    for (const uint32_t row : call.rows) call.SetNanos(row, time.column.nanos[row & time.mask]);
  };
  return binding;
}

bool FitsInt(Int128 value) { return value == static_cast<int32_t>(value); }

MaybeBinding AddMillis(const CallSite& site, int sign) {
  const Type& left = site.operand_type(0);
  if (left.id == TypeId::kDate && site.type.id == TypeId::kTimestamp) {
    return BindRows([sign](int32_t days, int64_t millis) {
      return WrappingAdd(days * kMillisPerDay, Signed<int64_t>(sign, millis));
    });
  }
  if (site.type.id != left.id) return std::nullopt;
  if (left.is_timestamp()) return KeepingNanos(BindSum<int64_t>(sign));
  if (left.id == TypeId::kIntervalDayTime) return BindSum<int64_t>(sign);
  if (left.id == TypeId::kTime) {
    return BindRows([sign](int32_t time, int64_t millis) {
      return static_cast<int32_t>((time + kMillisPerDay + sign * (millis % kMillisPerDay)) %
                                  kMillisPerDay);
    });
  }
  if (left.id != TypeId::kDate) return std::nullopt;
  const auto add_days = [sign](int32_t days, int64_t millis) {
    const int64_t added = millis / kMillisPerDay;
    if (!FitsInt(added)) throw UserError("java.lang.ArithmeticException", "integer overflow");
    return static_cast<int32_t>(days + sign * added);
  };
  const Literal* literal = site.literal(1);
  return BindRows(add_days,
                  {.can_fail = literal == nullptr || !FitsInt(literal->integer() / kMillisPerDay)});
}

// A TIMESTAMP_LTZ moves by the calendar of UTC.
MaybeBinding AddMonths(const CallSite& site, int sign) {
  const Type& left = site.operand_type(0);
  if (site.type.id != left.id) return std::nullopt;
  if (left.id == TypeId::kIntervalYearMonth) return BindSum<int32_t>(sign);
  if (left.id == TypeId::kTime)
    return BindRows([](int32_t time, int32_t /*months*/) { return time; });
  if (left.id == TypeId::kDate) {
    return BindRows([sign](int32_t days, int32_t months) {
      return AddMonthsToDate(days, Signed(sign, months));
    });
  }
  if (!left.is_timestamp()) return std::nullopt;
  return KeepingNanos(BindRows([sign](int64_t millis, int32_t months) {
    return AddMonthsToTimestamp(millis, Signed(sign, months));
  }));
}

template <int kSign>
MaybeBinding BindShift(const CallSite& site) {
  const TypeId right = site.operand_type(1).id;
  if (right == TypeId::kIntervalDayTime) return AddMillis(site, kSign);
  return right == TypeId::kIntervalYearMonth ? AddMonths(site, kSign) : std::nullopt;
}

// Flink takes no factor but an integer, and casts it to the interval's width.
MaybeBinding BindProduct(const CallSite& site) {
  const size_t interval = IsInterval(site.operand_type(0)) ? 0 : 1;
  if (!IsInterval(site.type) || site.operand_type(interval).id != site.type.id ||
      !IsInteger(site.operand_type(1 - interval))) {
    return std::nullopt;
  }
  const bool months = site.type.id == TypeId::kIntervalYearMonth;
  std::vector<Type> types(2, Type::Of(months ? TypeId::kInt : TypeId::kBigInt));
  types[interval] = site.type;
  return WithOperandTypes(months ? BindSimd<Wrap<std::multiplies<>, int32_t>>()
                                 : BindSimd<Wrap<std::multiplies<>, int64_t>>(),
                          site, std::move(types));
}

template <typename T>
T Negate(T value) {
  return WrappingSubtract<T>(0, value);
}

template <int kSign>
MaybeBinding BindSign(const CallSite& site) {
  if (!IsInterval(site.type) || site.operand_type(0).id != site.type.id) return std::nullopt;
  if (kSign > 0) return Binding::Identity();
  return site.type.id == TypeId::kIntervalYearMonth ? BindSimd<Negate<int32_t>>()
                                                    : BindSimd<Negate<int64_t>>();
}

}  // namespace

void RegisterTimeArithmetic(FunctionRegistry& registry) {
  registry.Add("+", 2, BindShift<1>);
  registry.Add("-", 2, BindShift<-1>);
  registry.Add("*", 2, BindProduct);
  registry.Add("+", 1, BindSign<1>);
  registry.Add("-", 1, BindSign<-1>);
}

}  // namespace millrace
