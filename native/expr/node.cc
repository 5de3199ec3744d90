#include "expr/node.h"

#include <algorithm>

namespace millrace {

Selection Frame::Live(Selection rows) const {
  if (rows.empty() || rows.back() < end) return rows;
  return {rows.begin(), std::ranges::lower_bound(rows, end)};
}

Vector Node::Evaluate(Selection& rows, Frame& frame) {
  rows = frame.Live(rows);
  if (rows.empty()) return {};
  const Vector values = shared_ ? Recall(rows, frame) : Compute(rows, frame);
  rows = frame.Live(rows);
  return values;
}

Vector Node::Recall(Selection rows, Frame& frame) {
  Arena& arena = frame.arena;
  const uint32_t size = frame.batch.size;
  if (known_frame_ != frame.number) {
    known_ = Compute(rows, frame);
    rows = frame.Live(rows);
    if (rows.empty()) return {};
    known_frame_ = frame.number;
    is_known_ = arena.AllocateZeroed<uint8_t>(size);
  } else {
    if (known_.is_scalar()) return known_;
    const uint8_t* is_known = is_known_;
    rows = KeepRows(rows, arena.Allocate<uint32_t>(rows.size()),
                    [=](uint32_t row) { return is_known[row] == 0; });
    if (rows.empty()) return known_;
    const Vector added = Compute(rows, frame);
    rows = frame.Live(rows);
    const Selection before = KeepRows(AllRows(size), arena.Allocate<uint32_t>(size),
                                      [=](uint32_t row) { return is_known[row] != 0; });
    ColumnAssembler both(type_, size, arena);
    both.Copy(known_, before, before);
    both.Copy(added, rows, rows);
    known_ = {both.column()};
  }
  uint8_t* is_known = is_known_;
  for (const uint32_t row : rows) is_known[row] = 1;
  return known_;
}

Selection Node::Select(Selection rows, Frame& frame) {
  const Vector condition = Evaluate(rows, frame);
  return TrueRows(condition, rows, frame.arena.Allocate<uint32_t>(rows.size()));
}

Selection TrueRows(const Vector& condition, Selection rows, uint32_t* out) {
  const Reader<uint8_t> values(condition);
  if (condition.column.nulls == nullptr) {
    return KeepRows(rows, out, [=](uint32_t row) { return values(row) != 0; });
  }
  const uint8_t* nulls = condition.column.nulls;
  const uint32_t mask = condition.mask;
  return KeepRows(rows, out,
                  [=](uint32_t row) { return (values(row) & ~nulls[row & mask] & 1) != 0; });
}

}  // namespace millrace
