// The difference of two points in time, as an interval or as a count of units. SQL's TIMESTAMPDIFF
// is planned as the first, the Table API's as the second.
// Flink counterparts: ScalarOperatorGens.generateTemporalPlusMinus and TimestampDiffCallGen.
#include <algorithm>
#include <array>

#include "functions/number/simd_kernel.h"
#include "functions/time/families.h"
#include "functions/time/flink_calendar.h"
#include "functions/time/operands.h"
#include "functions/time/time_units.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

// Between these, Flink's calendar is the Gregorian one.
bool HasMonths(int64_t days) { return days > kFlinkFirstDay + 1000 && days < 2'000'000'000; }

// Follows DateTimeUtils.subtractMonths, which counts from the earlier day, and then corrects for
// the time of day as if `to` were the later.
Partial<int32_t> MonthsBetween(int64_t to, int64_t from) {
  const int64_t to_day = FloorDiv(to, kMillisPerDay);
  const int64_t from_day = FloorDiv(from, kMillisPerDay);
  if (!HasMonths(to_day) || !HasMonths(from_day)) return kLeaveToJvm;
  const CivilDate end = DateOf(to_day);
  const CivilDate start = DateOf(from_day);
  const int apart = (end.year - start.year) * 12 + end.month - start.month;
  const int start_day = std::min(start.day, DaysInMonth(end.year, end.month));
  int months = apart;
  if (to_day >= from_day) {
    months -= start_day > end.day ? 1 : 0;
  } else {
    months += std::min(end.day, DaysInMonth(start.year, start.month)) > start.day ? 1 : 0;
  }
  const bool lands_on_end = months == apart && start_day == end.day;
  const bool earlier_in_day = to - to_day * kMillisPerDay < from - from_day * kMillisPerDay;
  return lands_on_end && earlier_in_day ? months - 1 : months;
}

// For a binding that takes two counts of milliseconds. Flink takes a TIME for days, unless the
// other operand is a timestamp.
MaybeBinding WithMillis(Binding binding, const Type& left, const Type& right) {
  const bool local = left.id == TypeId::kTimestampLtz;
  if (local != (right.id == TypeId::kTimestampLtz)) return std::nullopt;
  std::array<int64_t, 2> factors = {};
  for (size_t i = 0; i < factors.size(); ++i) {
    const Type& type = i == 0 ? left : right;
    if (type.is_timestamp()) continue;
    if (type.id != TypeId::kDate && type.id != TypeId::kTime) return std::nullopt;
    factors[i] = type.id == TypeId::kTime && (left.is_timestamp() || right.is_timestamp())
                     ? 1
                     : kMillisPerDay;
  }
  binding.kernel = [factors, kernel = std::move(binding.kernel)](KernelCall& call) {
    auto* operands = call.arena.Allocate<Vector>(factors.size());
    for (size_t i = 0; i < factors.size(); ++i) {
      new (&operands[i])
          Vector(factors[i] == 0 ? call.operands[i] : Widened(call.operands[i], factors[i], call));
    }
    call.operands = {operands, factors.size()};
    kernel(call);
  };
  return binding;
}

MaybeBinding BindDifference(const CallSite& site) {
  const Type& left = site.operand_type(0);
  const Type& right = site.operand_type(1);
  if (site.type.id == TypeId::kIntervalYearMonth) {
    return WithMillis(BindRows<MonthsBetween>({.can_defer = true}), left, right);
  }
  if (site.type.id != TypeId::kIntervalDayTime || left.id == TypeId::kTime ||
      right.id == TypeId::kTime) {
    return std::nullopt;
  }
  return WithMillis(BindSimd<WrappingSubtract<int64_t>>(), left, right);
}

Binding BindUnitCount(TimeUnit unit) {
  const int64_t length = LengthOf(unit);
  if (unit > TimeUnit::kMonth) {
    return BindRows([length](int64_t to, int64_t from) {
      return static_cast<int32_t>(WrappingSubtract(to, from) / length);
    });
  }
  const auto count = [length](int64_t to, int64_t from) {
    Partial<int32_t> months = MonthsBetween(to, from);
    if (months.value) *months.value /= static_cast<int32_t>(length);
    return months;
  };
  return BindRows(count, {.can_defer = true});
}

MaybeBinding BindTimestampDiff(const CallSite& site) {
  const std::optional<TimeUnit> unit = UnitOf(site, 0);
  const auto is_taken = [](const Type& type) {
    return type.id == TypeId::kDate || type.id == TypeId::kTimestamp;
  };
  if (!unit || unit < TimeUnit::kYear || unit > TimeUnit::kSecond || site.type.id != TypeId::kInt ||
      !is_taken(site.operand_type(1)) || !is_taken(site.operand_type(2))) {
    return std::nullopt;
  }
  return WithoutFirstOperand(
      WithMillis(BindUnitCount(*unit), site.operand_type(1), site.operand_type(2)));
}

}  // namespace

void RegisterTimeDistances(FunctionRegistry& registry) {
  registry.Add("-", 2, BindDifference);
  registry.Add("TIMESTAMPDIFF", 3, BindTimestampDiff);
}

}  // namespace millrace
