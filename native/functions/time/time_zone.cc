#include "functions/time/time_zone.h"

#include <algorithm>

#include "core/errors.h"
#include "core/json.h"
#include "core/type.h"
#include "functions/time/calendar.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

constexpr int64_t kCycle = kDaysPerCycle * kMillisPerDay;
// A stretch of the index lasts 99 days.
constexpr int kStretchBits = 33;
constexpr int64_t kFarthestChange = int64_t{1} << 50;  // Over 35,000 years.

}  // namespace

TimeZone TimeZone::FromJson(const Json& json) {
  TimeZone zone(json["firstOffset"].AsInt());
  const bool classic = !json["classic"].is_null();
  for (const Json& change : json["changes"].items()) {
    MILLRACE_CHECK(change.items().size() >= 2, "a change of a zone lacks its time or offset");
    const int64_t time = change.items()[0].AsInt64();
    MILLRACE_CHECK(time > -kFarthestChange && time < kFarthestChange, "a zone changes too far off");
    const int32_t offset = change.items()[1].AsInt();
    int64_t wall = time + (classic ? offset : std::max(offset, zone.offsets_.back()));
    // Where java.util.TimeZone's table ends, its recurring rules take over at once, in wall time
    // too.
    if (!zone.is_fixed() && time == zone.changes_.back() + 1) wall = zone.wall_changes_.back() + 1;
    zone.changes_.push_back(time);
    zone.wall_changes_.push_back(wall);
    zone.offsets_.push_back(offset);
  }
  for (uint32_t count = 0; count < zone.changes_.size(); ++count) {
    zone.index_.resize(((zone.changes_[count] - zone.changes_[0]) >> kStretchBits) + 1, count);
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
  const int64_t folded = Fold(wall);
  size_t count = ChangesUpTo(folded);
  while (count > 0 && wall_changes_[count - 1] > folded) --count;
  while (count < wall_changes_.size() && wall_changes_[count] <= folded) ++count;
  return WrappingSubtract(wall, int64_t{offsets_[count]});
}

int64_t TimeZone::Fold(int64_t time) const {
  if (!recurs_ || time < changes_.back()) return time;
  return changes_.back() - kCycle + (time - changes_.back()) % kCycle;
}

size_t TimeZone::ChangesUpTo(int64_t epoch) const {
  if (is_fixed() || epoch < changes_.front()) return 0;
  if (epoch >= changes_.back()) return changes_.size();
  size_t count = index_[(epoch - changes_.front()) >> kStretchBits];
  count += changes_[count] <= epoch ? 1 : 0;
  while (changes_[count] <= epoch) ++count;
  return count;
}

}  // namespace millrace
