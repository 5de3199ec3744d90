#include "operators/window/window_rows.h"

#include <algorithm>

namespace millrace {
namespace {

Column PropertyColumn(WindowProperty property, WindowBounds bounds, const Slicing& windows,
                      Arena& arena) {
  if (property == WindowProperty::kProctime) {
    return Column::Absent(Type::Of(TypeId::kTimestampLtz), arena);
  }
  auto* times = arena.Allocate<int64_t>(bounds.ends.size());
  if (property == WindowProperty::kRowtime) {
    std::ranges::transform(bounds.ends, times,
                           [&](int64_t end) { return windows.WindowTime(end); });
  } else {
    std::ranges::copy(property == WindowProperty::kStart ? bounds.starts : bounds.ends, times);
  }
  return {.values = times, .layout = Layout::kBits64};
}

}  // namespace

Batch WindowRows(const Type& key_type, std::span<const Key> keys, std::span<const Column> results,
                 std::span<const WindowProperty> properties, WindowBounds bounds,
                 const Slicing& windows, Arena& arena) {
  const size_t arity = key_type.children.size() + results.size() + properties.size();
  auto* columns = arena.Allocate<Column>(arity);
  Column* next = std::ranges::copy(DecodeKeys(key_type, keys, arena), columns).out;
  next = std::ranges::copy(results, next).out;
  for (const WindowProperty property : properties) {
    *next++ = PropertyColumn(property, bounds, windows, arena);
  }
  return Batch::Of({columns, arity}, static_cast<uint32_t>(keys.size()));
}

}  // namespace millrace
