// FLOOR and CEIL to a unit of time. Flink counterparts: FloorCeilCallGen and DateTimeUtils.
#include "functions/time/classic_calendar.h"
#include "functions/time/families.h"
#include "functions/time/flink_calendar.h"
#include "functions/time/operands.h"
#include "functions/time/time_units.h"
#include "functions/time/zones.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

using enum TimeUnit;

struct Rounding {
  TimeUnit unit;
  bool up;
};

// Follows DateTimeUtils.julianDateFloor. It reads a day before the reform as a Julian date, and
// takes that for a Gregorian one. CEIL moves some days on that begin their unit.
Partial<int32_t> RoundDay(int32_t days, Rounding rounding) {
  // Beyond, its ints wrap or turn negative.
  if (days < kFlinkFirstDay || days > 500'000'000) return kLeaveToJvm;
  const auto [year, month, day] = ClassicDateOf(days);
  const int step = rounding.up ? 1 : 0;
  const int step_after_new_year = month > 1 || day > 1 ? step : 0;
  switch (rounding.unit) {
    case kMillennium:
      return FlinkDaysOf({((year + 999) / 1000 + step) * 1000 - 999, 1, 1});
    case kCentury:
      return FlinkDaysOf({((year + 99) / 100 + step) * 100 - 99, 1, 1});
    case kDecade:
      return FlinkDaysOf({(year / 10 + step) * 10, 1, 1});
    case kYear:
      return FlinkDaysOf({year + step_after_new_year, 1, 1});
    case kQuarter:
      return FlinkDaysOf({year, ((month + 2) / 3 + step_after_new_year) * 3 - 2, 1});
    case kMonth:
      return FlinkDaysOf({year, month + (day > 1 ? step : 0), 1});
    case kWeek: {
      const int since_sunday = WeekdayOf(days + 1);
      return FlinkDaysOf({year, month, day}) - since_sunday + (since_sunday > 0 ? 7 * step : 0);
    }
    default:
      return FlinkDaysOf({year, month, day}) + step;
  }
}

// The day is found by dividing toward zero.
Partial<int64_t> RoundByCalendar(int64_t millis, Rounding rounding) {
  const Partial<int32_t> days = RoundDay(static_cast<int32_t>(millis / kMillisPerDay), rounding);
  if (!days.value) return kLeaveToJvm;
  return *days.value * kMillisPerDay;
}

// Requires: unit >= kDay. Its branches divide by constants.
int64_t PartOfUnit(int64_t millis, TimeUnit unit) {
  switch (unit) {
    case kDay:
      return FloorMod(millis, kMillisPerDay);
    case kHour:
      return FloorMod(millis, kMillisPerHour);
    case kMinute:
      return FloorMod(millis, kMillisPerMinute);
    case kSecond:
      return FloorMod(millis, kMillisPerSecond);
    default:
      return 0;
  }
}

int64_t RoundDown(int64_t millis, TimeUnit unit) {
  return WrappingSubtract(millis, PartOfUnit(millis, unit));
}

int64_t RoundByLength(int64_t millis, Rounding rounding) {
  const int64_t part = PartOfUnit(millis, rounding.unit);
  return WrappingAdd(millis, (rounding.up && part > 0 ? LengthOf(rounding.unit) : 0) - part);
}

Binding RoundTimestamps(Rounding rounding) {
  if (rounding.unit < kDay) {
    return BindRows([rounding](int64_t millis) { return RoundByCalendar(millis, rounding); },
                    {.can_defer = true});
  }
  if (rounding.unit == kMillisecond && rounding.up) {
    return BindRows(
        [](Timestamp time) { return WrappingAdd<int64_t>(time.millis, time.nanos > 0 ? 1 : 0); });
  }
  const int64_t lead = rounding.up ? LengthOf(rounding.unit) - 1 : 0;
  return BindRows([lead, unit = rounding.unit](int64_t millis) {
    return RoundDown(WrappingAdd(millis, lead), unit);
  });
}

// The result keeps the operand's offset, even if the zone has another by then.
Binding RoundInZone(Rounding rounding, const Settings& settings) {
  const auto kernel = [rounding, session = SessionZone(settings)](KernelCall& call) {
    const TimeZone& zone = session.Get(call.host).classic;
    ApplyToRows(call, [&zone, rounding](int64_t epoch) {
      const int64_t offset = zone.OffsetAt(epoch);
      const int64_t wall = WrappingAdd(epoch, offset);
      Partial<int64_t> rounded =
          rounding.unit < kDay ? RoundByCalendar(wall, rounding) : RoundByLength(wall, rounding);
      if (rounded.value) rounded.value = WrappingSubtract(*rounded.value, offset);
      return rounded;
    });
  };
  return {kernel, {.can_defer = rounding.unit < kDay}};
}

MaybeBinding Round(Rounding rounding, const Type& type, const Settings& settings) {
  if (type.id == TypeId::kTimestamp) return RoundTimestamps(rounding);
  if (type.id == TypeId::kTimestampLtz) return RoundInZone(rounding, settings);
  if (type.id != TypeId::kDate && type.id != TypeId::kTime) return std::nullopt;
  // Flink takes a TIME's milliseconds for days here.
  if (rounding.unit <= kDay) {
    return BindRows([rounding](int32_t days) { return RoundDay(days, rounding); },
                    {.can_defer = true});
  }
  if (type.id == TypeId::kDate) return Binding::Identity();
  return BindRows(
      [rounding](int32_t millis) { return static_cast<int32_t>(RoundByLength(millis, rounding)); });
}

template <bool kUp>
MaybeBinding BindRounding(const CallSite& site) {
  const std::optional<TimeUnit> unit = UnitOf(site, 1);
  if (!unit || unit > kMillisecond || site.type.id != site.operand_type(0).id) return std::nullopt;
  return WithoutLastOperand(Round({*unit, kUp}, site.type, site.settings));
}

}  // namespace

void RegisterTimeRounding(FunctionRegistry& registry) {
  registry.Add("FLOOR", 2, BindRounding<false>);
  registry.Add("CEIL", 2, BindRounding<true>);
}

}  // namespace millrace
