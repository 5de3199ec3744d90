#include "operators/window/window_table_function.h"

#include <algorithm>
#include <utility>

#include "functions/wrapping.h"

namespace millrace {

Batch WithWindows(const Batch& rows, std::array<int64_t*, 3> times, Arena& arena) {
  auto* columns = arena.Allocate<Column>(rows.column_count + times.size());
  Column* next = std::ranges::copy(rows.fields(), columns).out;
  for (int64_t* values : times) *next++ = {.values = values, .layout = Layout::kBits64};
  Batch output = Batch::Of({columns, next}, rows.size);
  output.kinds = rows.kinds;
  return output;
}

WindowTableFunction::WindowTableFunction(const Slicing& windows, uint32_t batch_size)
    : windows_(windows),
      rows_(batch_size),
      starts_(batch_size),
      ends_(batch_size),
      times_(batch_size) {}

void WindowTableFunction::Open(Output& out) { out.host().Count(kNullRowtimeCounter, 0); }

void WindowTableFunction::Process(int /*input*/, const Batch& batch, Output& out) {
  const Column* rowtimes = windows_.is_event_time() ? &batch.columns[windows_.field] : nullptr;
  const int64_t now = rowtimes == nullptr ? out.host().Now() : 0;
  const int64_t size = windows_.size;
  int64_t dropped = 0;
  for (uint32_t row = 0; row < batch.size; ++row) {
    if (rowtimes != nullptr && rowtimes->IsNull(row)) {
      ++dropped;
      continue;
    }
    const int64_t time =
        windows_.zone.ToWall(rowtimes == nullptr ? now : rowtimes->data<int64_t>()[row]);
    const int64_t slice_start = windows_.SliceStart(time);
    if (windows_.shape == Slicing::Shape::kCumulate) {
      const int64_t start = windows_.WindowStart(windows_.Next(slice_start));
      for (int64_t end = slice_start; WrappingSubtract(end, start) < size;) {
        end = windows_.Next(end);
        Add(batch, row, start, end, out);
      }
    } else {
      for (int64_t start = slice_start; WrappingSubtract(time, start) < size;
           start = windows_.Previous(start)) {
        Add(batch, row, start, WrappingAdd(start, size), out);
      }
    }
  }
  Flush(batch, out);
  if (dropped != 0) out.host().Count(kNullRowtimeCounter, dropped);
}

void WindowTableFunction::Add(const Batch& batch, uint32_t row, int64_t start, int64_t end,
                              Output& out) {
  rows_[size_] = row;
  starts_[size_] = start;
  ends_[size_] = end;
  times_[size_] = windows_.WindowTime(end);
  if (++size_ == rows_.size()) Flush(batch, out);
}

void WindowTableFunction::Flush(const Batch& batch, Output& out) {
  const Selection rows(rows_.data(), std::exchange(size_, 0));
  if (rows.empty()) return;
  arena_.Reset();
  const Batch copies =
      std::ranges::equal(rows, AllRows(batch.size)) ? batch : batch.Gather(rows, arena_);
  out.Emit(WithWindows(copies, {starts_.data(), ends_.data(), times_.data()}, arena_));
}

}  // namespace millrace
