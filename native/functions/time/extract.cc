// EXTRACT, which YEAR, HOUR and the like are planned as.
// Flink counterparts: ExtractCallGen and DateTimeUtils.extractFromTimestamp. Both divide toward
// zero, so a time before 1970 has negative fields and belongs to the next day.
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

int64_t Ordinal(int year, int length) {
  return (year + (year > 0 ? length - 1 : 1 - length)) / length;
}

// From 0 for Monday. Flink finds it from the Julian day number, in an int.
int64_t FlinkWeekday(int32_t days, int32_t shift) {
  return FloorMod(WrappingAdd(days, 2'440'588 + shift), 7);
}

template <TimeUnit kUnit>
int64_t FieldOfDay(int32_t days) {
  if (kUnit == kDayOfWeek) return FlinkWeekday(days, 1) + 1;
  if (kUnit == kIsoDayOfWeek) return FlinkWeekday(days, 0) + 1;
  const CivilDate date = FlinkDateOf(days);
  switch (kUnit) {
    case kMillennium:
      return Ordinal(date.year, 1000);
    case kCentury:
      return Ordinal(date.year, 100);
    case kDecade:
      return date.year / 10;
    case kYear:
      return date.year;
    case kQuarter:
      return (date.month + 2) / 3;
    case kMonth:
      return date.month;
    case kDay:
      return date.day;
    default:
      return WrappingAdd(WrappingSubtract(days, FlinkDaysOf({date.year, 1, 1})), 1);
  }
}

template <TimeUnit kUnit>
Partial<int64_t> IsoFieldOfDay(int32_t days) {
  if (days < kFlinkFirstDay + 1000 || days > 2'000'000'000) return kLeaveToJvm;
  const int64_t thursday = WeekRule().DecidingDay(days);
  const int year = DateOf(thursday).year;
  return kUnit == kIsoYear ? year : (thursday - DaysOf({year, 1, 1})) / 7 + 1;
}

// These take a DATE.
MaybeBinding BindCalendarField(TimeUnit unit) {
  switch (unit) {
    case kMillennium:
      return BindRows<FieldOfDay<kMillennium>>();
    case kCentury:
      return BindRows<FieldOfDay<kCentury>>();
    case kDecade:
      return BindRows<FieldOfDay<kDecade>>();
    case kYear:
      return BindRows<FieldOfDay<kYear>>();
    case kQuarter:
      return BindRows<FieldOfDay<kQuarter>>();
    case kMonth:
      return BindRows<FieldOfDay<kMonth>>();
    case kDay:
      return BindRows<FieldOfDay<kDay>>();
    case kDayOfWeek:
      return BindRows<FieldOfDay<kDayOfWeek>>();
    case kIsoDayOfWeek:
      return BindRows<FieldOfDay<kIsoDayOfWeek>>();
    case kDayOfYear:
      return BindRows<FieldOfDay<kDayOfYear>>();
    case kWeek:
      return BindRows<IsoFieldOfDay<kWeek>>({.can_defer = true});
    case kIsoYear:
      return BindRows<IsoFieldOfDay<kIsoYear>>({.can_defer = true});
    default:
      return std::nullopt;
  }
}

template <TimeUnit kUnit, TimeUnit kWhole>
int64_t PartOf(int64_t amount) {
  return amount % LengthOf(kWhole) / LengthOf(kUnit);
}

template <TimeUnit kUnit>
int64_t CountOf(int64_t amount) {
  return amount / LengthOf(kUnit);
}

// These take an int64_t.
MaybeBinding BindClockField(TimeUnit unit) {
  if (unit == kHour) return BindRows<PartOf<kHour, kDay>>();
  if (unit == kMinute) return BindRows<PartOf<kMinute, kHour>>();
  if (unit == kSecond) return BindRows<PartOf<kSecond, kMinute>>();
  if (unit == kMillisecond) return BindRows<PartOf<kMillisecond, kSecond>>();
  return std::nullopt;
}

// Flink does not mind whether an interval counts months or milliseconds.
MaybeBinding BindIntervalField(TimeUnit unit) {
  if (unit == kDay) return BindRows<CountOf<kDay>>();
  if (unit == kMonth) return BindRows<PartOf<kMonth, kYear>>();
  if (unit == kQuarter) return BindRows([](int64_t months) { return (months % 12 - 1) / 3 + 1; });
  if (unit != kYear && unit != kCentury && unit != kMillennium) return BindClockField(unit);
  return BindRows([length = LengthOf(unit)](int64_t months) { return months / length; });
}

// Makes a binding take an operand that `convert` gives the form that it wants.
template <typename Convert>
MaybeBinding After(Convert convert, MaybeBinding binding) {
  if (!binding) return std::nullopt;
  binding->kernel = [convert = std::move(convert),
                     kernel = std::move(binding->kernel)](KernelCall& call) {
    call.operands = {new (call.arena.Allocate<Vector>(1)) Vector(convert(call)), 1};
    kernel(call);
  };
  return binding;
}

// The timestamps' milliseconds, each replaced by what `map` makes of it.
template <typename T, typename Map>
Vector MapMillis(KernelCall& call, Map map) {
  Vector vector = call.operands[0];
  const auto* millis = vector.column.data<int64_t>();
  T* mapped = call.arena.Allocate<T>(call.size());
  for (const uint32_t row : vector.is_scalar() ? AllRows(1) : call.rows)
    mapped[row] = map(millis[row]);
  vector.column.values = mapped;
  vector.column.layout = sizeof(T) == 4 ? Layout::kBits32 : Layout::kBits64;
  return vector;
}

Vector DaysOfTimestamps(KernelCall& call) {
  return MapMillis<int32_t>(
      call, [](int64_t millis) { return static_cast<int32_t>(millis / kMillisPerDay); });
}

Vector WidenedOperand(KernelCall& call) { return Widened(call.operands[0], 1, call); }

MaybeBinding BindTimestampField(TimeUnit unit) {
  if (unit == kEpoch) return BindRows<CountOf<kSecond>>();
  if (unit == kMicrosecond) {
    return BindRows([](Timestamp time) { return time.millis % 1000 * 1000 + time.nanos / 1000; });
  }
  if (unit == kNanosecond) {
    return BindRows(
        [](Timestamp time) { return time.millis % 1000 * kNanosPerMilli + time.nanos; });
  }
  MaybeBinding binding = BindClockField(unit);
  return binding ? binding : After(DaysOfTimestamps, BindCalendarField(unit));
}

MaybeBinding BindField(TimeUnit unit, const Type& type, const Settings& settings) {
  switch (type.id) {
    case TypeId::kTimestamp:
      return BindTimestampField(unit);
    case TypeId::kTimestampLtz: {
      const auto to_wall = [session = SessionZone(settings)](KernelCall& call) {
        const TimeZone& zone = session.Get(call.host).classic;
        return MapMillis<int64_t>(
            call, [&](int64_t epoch) { return WrappingAdd(epoch, zone.OffsetAt(epoch)); });
      };
      return After(to_wall, BindTimestampField(unit));
    }
    case TypeId::kDate:
      if (unit == kEpoch) return BindRows([](int32_t days) { return days * int64_t{86'400}; });
      if (MaybeBinding binding = BindCalendarField(unit)) return binding;
      [[fallthrough]];
    case TypeId::kTime:
      return After(WidenedOperand, BindClockField(unit));
    case TypeId::kIntervalYearMonth:
      return After(WidenedOperand, BindIntervalField(unit));
    case TypeId::kIntervalDayTime:
      return BindIntervalField(unit);
    default:
      return std::nullopt;
  }
}

MaybeBinding BindExtract(const CallSite& site) {
  const std::optional<TimeUnit> unit = UnitOf(site, 0);
  if (!unit || site.type.id != TypeId::kBigInt) return std::nullopt;
  return WithoutFirstOperand(BindField(*unit, site.operand_type(1), site.settings));
}

}  // namespace

void RegisterExtract(FunctionRegistry& registry) { registry.Add("EXTRACT", 2, BindExtract); }

}  // namespace millrace
