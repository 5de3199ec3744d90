// Windows cut into slices that do not overlap; a slice or a window is named by its end.
// Flink counterparts: SliceAssigners and TimeWindowUtil. Ends are in local wall time, and
// watermarks, clocks and timers in epoch time.
#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "core/arena.h"
#include "core/batch.h"
#include "core/host.h"
#include "functions/time/time_zone.h"

namespace millrace {

enum class WindowProperty : uint8_t { kStart, kEnd, kRowtime, kProctime };

struct Slicing {
  enum class Shape : uint8_t { kTumble, kHop, kCumulate };
  // What tells a row's slice.
  enum class Source : uint8_t {
    kRowtime,
    kClock,
    kSliceEnd,   // A local phase has assigned it.
    kWindowEnd,  // A table function has copied the row into each window, so nothing is shared.
  };

  bool is_event_time() const { return source != Source::kClock; }
  // Whether a window's result merges several slices.
  bool shares_slices() const { return shape != Shape::kTumble && source != Source::kWindowEnd; }

  void RejectNullRowtimes(const Batch& batch) const;
  // Each row's rowtime, or `now`, in wall time. A NULL counts as the epoch.
  std::span<int64_t> WallTimes(const Batch& batch, int64_t now, Arena& arena) const;
  // Each row's slice. Throws on a NULL rowtime.
  std::span<int64_t> Assign(const Batch& batch, Host& host, Arena& arena) const;

  // Of the slice that holds this wall time.
  int64_t SliceStart(int64_t time) const;
  int64_t WindowStart(int64_t window) const;
  // The first slice of a window, and the last window of a slice.
  int64_t FirstSlice(int64_t window) const;
  int64_t LastWindow(int64_t slice) const;
  int64_t Next(int64_t end) const;
  int64_t Previous(int64_t end) const;

  // The window's last millisecond in epoch time.
  int64_t WindowTime(int64_t window) const;
  // When the timer for a wall time fires. That is the later turn of a repeated hour, and the timers
  // of a skipped hour fire together.
  int64_t TimerTime(int64_t time) const;
  int64_t FiringTime(int64_t window) const;
  bool HasFired(int64_t window, int64_t watermark) const {
    return window != std::numeric_limits<int64_t>::max() && watermark >= FiringTime(window);
  }

  Shape shape = Shape::kTumble;
  int64_t size = 1;  // Of the longest window.
  int64_t step = 1;  // The size of a slice.
  int64_t offset = 0;
  int64_t look_offset = 0;  // Of FlushSchedule's grid. Flink 2.3 gives it the windows' offset.
  TimeZone zone = TimeZone();
  Source source = Source::kRowtime;
  int field = 0;  // Of the input, unless the source is the clock.
};

// When Flink empties a window operator's buffer: at a watermark that closes a buffered slice, but
// it looks only once in each step of a grid from the epoch, in wall time if the zone has
// daylight saving. Where an offset, a zone or a short day moves the slices off that grid, it looks
// too late, and the rows that it holds miss their window.
class FlushSchedule {
 public:
  // `start` is the watermark that counts as seen.
  FlushSchedule(const Slicing& slicing, int64_t start)
      : slicing_(slicing), watermark_(start), next_look_(start) {}

  // Whether the rows of these slices are sure to be flushed before their windows fire.
  bool IsPunctual(std::span<const int64_t> slices) const;

  void NoteBuffered(std::span<const int64_t> slices);
  void NoteFlushed() { earliest_slice_ = std::numeric_limits<int64_t>::max(); }
  // Whether to flush at this watermark, or before the timers of this clock time.
  bool Advance(int64_t watermark);

 private:
  int64_t LookAfter(int64_t watermark) const;

  const Slicing slicing_;
  int64_t watermark_;
  int64_t next_look_;
  int64_t earliest_slice_ = std::numeric_limits<int64_t>::max();
};

}  // namespace millrace
