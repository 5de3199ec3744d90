// Casts between dates, times and timestamps. Flink counterpart: DateTimeUtils.
#include <utility>

#include "functions/cast/rules.h"
#include "functions/number/simd_kernel.h"
#include "functions/time/calendar.h"
#include "functions/time/flink_calendar.h"
#include "functions/time/zones.h"

namespace millrace {
namespace {

// Follows DateTimeUtils.truncate, which keeps a fraction whose nanoseconds print in few enough
// digits, and cuts milliseconds toward zero.
class Truncation {
 public:
  Truncation(const Type& from, const Type& to)
      : precision_(from.precision > to.precision ? to.precision : 9),
        kept_below_(static_cast<int32_t>(kPowersOfTen[precision_])),
        unit_(static_cast<int32_t>(kPowersOfTen[(precision_ <= 3 ? 3 : 9) - precision_])) {}

  Timestamp operator()(Timestamp time) const {
    const auto millis = static_cast<int32_t>(time.millis % kMillisPerSecond);
    const int32_t fraction = (millis < 0 ? millis + 1000 : millis) * kNanosPerMilli + time.nanos;
    if (fraction < kept_below_) return time;
    if (precision_ <= 3) return {time.millis - millis % unit_, 0};
    return {time.millis, time.nanos - time.nanos % unit_};
  }

 private:
  int precision_;
  int32_t kept_below_;
  int32_t unit_;
};

// `body` takes the session's zone and a value.
template <typename Operand, typename Body>
Binding BindInZone(const Settings& settings, Body body, KernelTraits traits = {}) {
  auto kernel = [session = SessionZone(settings), body](KernelCall& call) {
    const Zone& zone = session.Get(call.host);
    ApplyToRows(call, [&](Operand value) { return body(zone, value); });
  };
  return {std::move(kernel), traits};
}

Binding BetweenTimestamps(const CastSite& site) {
  const Truncation truncate(site.from, site.to);
  if (site.from.id == site.to.id) {
    return site.from.precision <= site.to.precision ? Binding::Identity() : BindRows(truncate);
  }
  const bool to_wall = site.to.id == TypeId::kTimestamp;
  return BindInZone<Timestamp>(site.settings, [=](const Zone& zone, Timestamp time) {
    return truncate(to_wall ? zone.ToWall(time) : zone.ToEpoch(time));
  });
}

// Without a zone, Flink rounds toward 1970.
Binding ToDate(const CastSite& site) {
  if (site.from.id == TypeId::kTimestamp) {
    return BindSimd([](int64_t millis) { return static_cast<int32_t>(millis / kMillisPerDay); });
  }
  return BindInZone<int64_t>(site.settings, [](const Zone& zone, int64_t millis) {
    const int64_t days = FloorDiv(zone.modern.ToWall(millis), kMillisPerDay);
    return IsOrdinaryDay(days) ? static_cast<int32_t>(days) : FlinkDaysOf(DateOf(days));
  });
}

// Without a zone, a time before 1970 is negative.
Binding ToTime(const CastSite& site) {
  const auto truncate = [unit = MillisPerUnit(site.to.precision)](int64_t millis) {
    const auto time = static_cast<int32_t>(millis);
    return time - time % unit;
  };
  if (site.from.id == TypeId::kTimestamp) {
    return BindRows([=](int64_t millis) { return truncate(millis % kMillisPerDay); });
  }
  return BindInZone<int64_t>(site.settings, [=](const Zone& zone, int64_t millis) {
    return truncate(FloorMod(zone.modern.ToWall(millis), kMillisPerDay));
  });
}

Binding FromDateOrTime(const CastSite& site) {
  const bool date = site.from.id == TypeId::kDate;
  if (site.to.id == TypeId::kTimestamp) {
    return BindSimd([unit = date ? kMillisPerDay : 1](int32_t value) { return value * unit; });
  }
  if (!date) {
    return BindInZone<int32_t>(site.settings, [](const Zone& zone, int32_t millis) {
      return zone.modern.ToEpoch(millis);
    });
  }
  const auto midnight = [](const Zone& zone, int32_t days) -> Partial<int64_t> {
    // Flink's calendar begins there, and may give a day that Java refuses.
    if (static_cast<int32_t>(int64_t{days} - kFlinkFirstDay) < 0) return kLeaveToJvm;
    return zone.modern.ToEpoch(days * kMillisPerDay);
  };
  return BindInZone<int32_t>(site.settings, midnight, {.can_fail = true, .can_defer = true});
}

}  // namespace

MaybeBinding BindTemporalCast(const CastSite& site) {
  if (site.from.is_timestamp()) {
    if (site.to.is_timestamp()) return BetweenTimestamps(site);
    if (site.to.id == TypeId::kDate) return ToDate(site);
    if (site.to.id == TypeId::kTime) return ToTime(site);
  } else if (site.from.id == TypeId::kDate || site.from.id == TypeId::kTime) {
    if (site.to.is_timestamp()) return FromDateOrTime(site);
  }
  return std::nullopt;
}

}  // namespace millrace
