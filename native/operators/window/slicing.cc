#include "operators/window/slicing.h"

#include <algorithm>

#include "core/errors.h"
#include "functions/time/calendar.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

int64_t Floor(int64_t time, int64_t offset, int64_t size) {
  const int64_t remainder = WrappingSubtract(time, offset) % size;
  return WrappingSubtract(time, remainder < 0 ? remainder + size : remainder);
}

}  // namespace

void Slicing::RejectNullRowtimes(const Batch& batch) const {
  if (is_event_time() && NullsIfAny(batch.columns[field].nulls, batch.size) != nullptr) {
    throw UserError("java.lang.RuntimeException", "A row of a window has a NULL rowtime.");
  }
}

std::span<int64_t> Slicing::WallTimes(const Batch& batch, int64_t now, Arena& arena) const {
  const std::span times(arena.Allocate<int64_t>(batch.size), batch.size);
  if (source == Source::kClock) {
    std::ranges::fill(times, zone.ToWall(now));
    return times;
  }
  const Column& column = batch.columns[field];
  for (uint32_t row = 0; row < batch.size; ++row) {
    times[row] = zone.ToWall(column.IsNull(row) ? 0 : column.data<int64_t>()[row]);
  }
  return times;
}

std::span<int64_t> Slicing::Assign(const Batch& batch, Host& host, Arena& arena) const {
  const std::span slices(arena.Allocate<int64_t>(batch.size), batch.size);
  if (source == Source::kClock) {
    std::ranges::fill(slices, Next(SliceStart(zone.ToWall(host.Now()))));
    return slices;
  }
  const Column& column = batch.columns[field];
  const auto* times = column.data<int64_t>();
  if (source != Source::kRowtime) {
    for (uint32_t row = 0; row < batch.size; ++row) {
      slices[row] = column.IsNull(row) ? 0 : times[row];
    }
    return slices;
  }
  RejectNullRowtimes(batch);
  // Most rows share the slice of the row before, which saves a division.
  int64_t start = SliceStart(0);
  for (uint32_t row = 0; row < batch.size; ++row) {
    const int64_t time = zone.ToWall(times[row]);
    if (time < start || time >= Next(start)) start = SliceStart(time);
    slices[row] = Next(start);
  }
  return slices;
}

int64_t Slicing::SliceStart(int64_t time) const { return Floor(time, offset, step); }

int64_t Slicing::WindowStart(int64_t window) const {
  return shape == Shape::kCumulate ? Floor(WrappingSubtract(window, int64_t{1}), offset, size)
                                   : WrappingSubtract(window, size);
}

int64_t Slicing::FirstSlice(int64_t window) const { return Next(WindowStart(window)); }

int64_t Slicing::LastWindow(int64_t slice) const {
  if (!shares_slices()) return slice;
  return WrappingAdd(shape == Shape::kCumulate ? WindowStart(slice) : Previous(slice), size);
}

int64_t Slicing::Next(int64_t end) const { return WrappingAdd(end, step); }

int64_t Slicing::Previous(int64_t end) const { return WrappingSubtract(end, step); }

int64_t Slicing::WindowTime(int64_t window) const {
  return zone.ToEpoch(WrappingSubtract(window, int64_t{1}));
}

int64_t Slicing::TimerTime(int64_t time) const {
  if (time == std::numeric_limits<int64_t>::max()) return time;
  const int64_t epoch = zone.ToEpoch(time);
  if (!zone.has_daylight_saving()) return epoch;
  // Flink takes every change for one of an hour, at a full hour of UTC.
  const int64_t hour = WrappingSubtract(zone.ToEpoch(WrappingAdd(time, kMillisPerHour)), epoch);
  if (hour == 0) return epoch - epoch % kMillisPerHour;
  return hour > kMillisPerHour ? WrappingAdd(epoch, kMillisPerHour) : epoch;
}

int64_t Slicing::FiringTime(int64_t window) const {
  return TimerTime(WrappingSubtract(window, int64_t{1}));
}

bool FlushSchedule::IsPunctual(std::span<const int64_t> slices) const {
  const TimeZone& zone = slicing_.zone;
  if (!zone.is_fixed()) {
    const auto [first, last] = std::ranges::minmax(slices);
    const int64_t reach = slicing_.size + 2 * (slicing_.step + kMillisPerDay);
    if (!zone.IsSteady(WrappingSubtract(first, reach), WrappingAdd(last, reach))) return false;
  }
  const int64_t shift = zone.has_daylight_saving() ? 0 : zone.OffsetAt(slices[0]);
  return !slicing_.is_event_time() ||
         (slicing_.offset - slicing_.look_offset - shift) % slicing_.step == 0;
}

void FlushSchedule::NoteBuffered(std::span<const int64_t> slices) {
  for (const int64_t slice : slices) earliest_slice_ = std::min(earliest_slice_, slice);
}

bool FlushSchedule::Advance(int64_t watermark) {
  if (watermark <= watermark_) return false;
  watermark_ = watermark;
  if (watermark < next_look_) return false;
  next_look_ = LookAfter(watermark);
  return slicing_.HasFired(earliest_slice_, watermark);
}

int64_t FlushSchedule::LookAfter(int64_t watermark) const {
  const auto last_of_step = [&](int64_t time) {
    return WrappingAdd(Floor(time, slicing_.look_offset, slicing_.step), slicing_.step - 1);
  };
  const int64_t look = slicing_.zone.has_daylight_saving()
                           ? slicing_.TimerTime(last_of_step(slicing_.zone.ToWall(watermark)))
                           : last_of_step(watermark);
  return look > watermark ? look : slicing_.Next(look);
}

}  // namespace millrace
