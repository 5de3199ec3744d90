// The zones that kernels use, as the task's JVM knows them.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/host.h"
#include "core/settings.h"
#include "functions/time/flink_calendar.h"
#include "functions/time/time_zone.h"
#include "functions/vector.h"

namespace millrace {

// Java has two sets of rules for a zone, and Flink uses both. They differ before 1900, in the far
// future, and about wall times that occur twice.
struct Zone {
  // Flink counterparts: DateTimeUtils.timestampWithLocalZoneToTimestamp, and its inverse.
  Timestamp ToWall(Timestamp epoch) const { return {modern.ToWall(epoch.millis), epoch.nanos}; }
  Timestamp ToEpoch(Timestamp wall) const {
    return {modern.ToEpoch(WithIntDay(wall.millis)), wall.nanos};
  }

  TimeZone modern;   // Of java.time: wherever Flink calls toZoneId().
  TimeZone classic;  // Of java.util.TimeZone: getOffset() and SimpleDateFormat.
};

// What TimeZone.getTimeZone(name) gives: GMT for an unknown name. Too slow to call per row.
std::shared_ptr<const Zone> FindZone(std::string_view name, Host& host);

// The zone of table.local-time-zone. It is made while binding, and copied into the kernel.
class SessionZone {
 public:
  explicit SessionZone(const Settings& settings);

  // Only the first call is slow.
  const Zone& Get(Host& host) const {
    if (zone_ == nullptr) zone_ = FindZone(Name(host), host);
    return *zone_;
  }
  // As FindZone takes it. Too slow to call per row.
  std::string Name(Host& host) const;

 private:
  std::string id_;
  mutable std::shared_ptr<const Zone> zone_;
};

}  // namespace millrace
