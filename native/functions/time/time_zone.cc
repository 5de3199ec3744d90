#include "functions/time/time_zone.h"

#include <algorithm>

#include "core/json.h"
#include "core/type.h"
#include "functions/time/calendar.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

// Dates and weekdays repeat after 400 years.
constexpr int64_t kCycle = 146'097 * kMillisPerDay;

}  // namespace

TimeZone TimeZone::FromJson(const Json& json) {
  TimeZone zone(json["firstOffset"].AsInt());
  for (const Json& change : json["changes"].items()) {
    const int64_t time = change.items()[0].AsInt64();
    const int32_t offset = change.items()[1].AsInt();
    zone.changes_.push_back(time);
    zone.wall_changes_.push_back(time + std::max(offset, zone.offsets_.back()));
    zone.offsets_.push_back(offset);
  }
  zone.recurs_ = json["recurs"].AsBool();
  zone.has_daylight_saving_ = json["daylightSaving"].AsBool();
  return zone;
}

bool TimeZone::IsSteady(int64_t from, int64_t to) const {
  const int64_t folded = Fold(from);
  const size_t next = ChangesUpTo(folded);
  return next == changes_.size() || Int128{changes_[next]} - folded > Int128{to} - from;
}

int64_t TimeZone::ToWall(int64_t epoch) const { return WrappingAdd(epoch, OffsetAt(epoch)); }

int64_t TimeZone::ToEpoch(int64_t wall) const {
  const auto next = std::ranges::upper_bound(wall_changes_, Fold(wall));
  return WrappingSubtract(wall, int64_t{offsets_[next - wall_changes_.begin()]});
}

int64_t TimeZone::Fold(int64_t time) const {
  if (!recurs_ || time < changes_.back()) return time;
  return changes_.back() - kCycle + (time - changes_.back()) % kCycle;
}

size_t TimeZone::ChangesUpTo(int64_t epoch) const {
  return std::ranges::upper_bound(changes_, epoch) - changes_.begin();
}

}  // namespace millrace
