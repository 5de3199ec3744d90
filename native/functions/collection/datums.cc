#include "functions/collection/datums.h"

#include <algorithm>
#include <array>

#include "core/java_objects.h"

namespace millrace::collection {
namespace {

// An array of one NULL.
constexpr std::array<char, 16> kNothing = {1, 0, 0, 0, 1};

void ClearNulls(const Column& column, Selection rows) {
  if (column.nulls != nullptr) {
    for (const uint32_t row : rows) column.nulls[row] = 0;
  }
  for (const Column& field : column.children()) ClearNulls(field, rows);
}

}  // namespace

DatumReader::DatumReader(const Type& type, const Vector& vector, Selection rows, Arena& arena,
                         RowForm form)
    : mask_(vector.mask) {
  if (rows.empty()) return;
  if (vector.is_scalar()) rows = AllRows(1);
  Datum* values = values_ = arena.Allocate<Datum>(rows.back() + 1);
  const Column& column = vector.column;
  if (column.layout == Layout::kFields) {
    const auto size = static_cast<uint32_t>(rows.size());
    const auto encoded =
        EncodeRows(type, vector.Compact(rows, arena).children(), size, form, arena);
    for (uint32_t i = 0; i < size; ++i) {
      values[rows[i]] = column.IsNull(rows[i]) ? Datum() : Datum::Of(encoded[i]);
    }
    return;
  }
  WithBits(column.layout, [&]<typename Bits>() {
    for (const uint32_t row : rows) {
      values[row] = column.IsNull(row) ? Datum() : Datum::Of(column.data<Bits>()[row]);
    }
  });
  if (column.nanos == nullptr) return;
  for (const uint32_t row : rows) values[row].bits[1] = column.nanos[row];
}

void DatumList::Grow(size_t size) {
  capacity_ = std::max({size, 2 * capacity_, size_t{32}});
  auto* items = arena_.Allocate<Datum>(capacity_);
  std::copy_n(items_, size_, items);
  items_ = items;
}

PickedElements::PickedElements(KernelCall& call)
    : call_(call), elements_(call.arena.Allocate<ArrayElement>(call.size())) {
  std::fill_n(elements_, call.size(), ArrayElement{kNothing.data(), 0});
}

bool PickedElements::has(uint32_t row) const { return elements_[row].array != kNothing.data(); }

void PickedElements::Finish(bool java_objects) const {
  call_.result =
      DecodeElements(call_.type, {elements_, call_.size()}, Demand::Everything(), call_.arena);
  if (java_objects) MarkAsJavaObjects(call_.result);
  ClearNulls(call_.result, call_.deferred());
}

Selection PresentRows(const KernelCall& call) {
  Selection rows = call.rows;
  for (const Vector& operand : call.operands) {
    if (operand.column.nulls == nullptr) continue;
    rows = KeepRows(rows, call.arena.Allocate<uint32_t>(rows.size()),
                    [&](uint32_t row) { return !operand.IsNull(row); });
  }
  return rows;
}

}  // namespace millrace::collection
