// A time zone as the JVM knows it. The system's zone files may be of another age, so they
// are never read. Wall time is counted like epoch time, in milliseconds from a local 1970-01-01.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace millrace {

class Json;

class TimeZone {
 public:
  explicit TimeZone(int32_t fixed_offset_millis = 0) : offsets_{fixed_offset_millis} {}
  // Reads what ZoneJson writes.
  static TimeZone FromJson(const Json& json);

  bool is_fixed() const { return changes_.empty(); }
  // What java.util.TimeZone.useDaylightTime says.
  bool has_daylight_saving() const { return has_daylight_saving_; }

  int64_t OffsetAt(int64_t epoch) const {
    return offsets_[is_fixed() ? 0 : ChangesUpTo(Fold(epoch))];
  }
  // Whether one offset holds at both of these epoch times and between them.
  bool IsSteady(int64_t from, int64_t to) const;

  int64_t ToWall(int64_t epoch) const;
  // A skipped wall time gets the offset from before the change. So does a repeated one in the rules
  // of java.time, but not in those of java.util.TimeZone.
  int64_t ToEpoch(int64_t wall) const;

 private:
  // The same moment of the calendar's cycle, within the listed changes.
  int64_t Fold(int64_t time) const;
  size_t ChangesUpTo(int64_t epoch) const;

  std::vector<int64_t> changes_;       // In epoch time.
  std::vector<int64_t> wall_changes_;  // The first wall time that gets the new offset.
  std::vector<int32_t> offsets_;       // Before each change, and after the last.
  std::vector<uint32_t> index_;        // How many changes precede each stretch of some months.
  bool recurs_ = false;
  bool has_daylight_saving_ = false;
};

}  // namespace millrace
