#include "operators/aggregate/slicing.h"

#include <algorithm>

#include "core/errors.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

int64_t Floor(int64_t time, int64_t offset, int64_t size) {
  const int64_t remainder = WrappingSubtract(time, offset) % size;
  return WrappingSubtract(time, remainder < 0 ? remainder + size : remainder);
}

}  // namespace

std::span<int64_t> Slicing::Assign(const Batch& batch, Host& host, Arena& arena) const {
  const std::span slices(arena.Allocate<int64_t>(batch.size), batch.size);
  if (source == Source::kClock) {
    std::ranges::fill(slices, Next(SliceStart(WrappingAdd(host.Now(), zone_offset))));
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
  if (NullsIfAny(column.nulls, batch.size) != nullptr) {
    throw UserError("java.lang.RuntimeException", "A row of a window has a NULL rowtime.");
  }
  // Most rows share the slice of the row before, which saves a division.
  int64_t start = SliceStart(0);
  for (uint32_t row = 0; row < batch.size; ++row) {
    const int64_t time = WrappingAdd(times[row], zone_offset);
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

int64_t Slicing::FiringTime(int64_t window) const {
  return WrappingSubtract(window, 1 + zone_offset);
}

bool FlushSchedule::is_punctual() const {
  return !slicing_.is_event_time() || (slicing_.offset - slicing_.zone_offset) % slicing_.step == 0;
}

void FlushSchedule::NoteBuffered(std::span<const int64_t> slices) {
  for (const int64_t slice : slices) earliest_slice_ = std::min(earliest_slice_, slice);
}

bool FlushSchedule::Advance(int64_t watermark) {
  if (watermark <= watermark_) return false;
  watermark_ = watermark;
  if (watermark < next_look_) return false;
  next_look_ = WrappingAdd(Floor(watermark, 0, slicing_.step), slicing_.step - 1);
  if (next_look_ <= watermark) next_look_ = slicing_.Next(next_look_);
  return slicing_.HasFired(earliest_slice_, watermark);
}

}  // namespace millrace
