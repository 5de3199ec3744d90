#include "columnar/ipc/concatenation.h"

#include <algorithm>
#include <cstring>
#include <new>

// NOLINTBEGIN(misc-no-recursion): the recursion follows the type, whose depth is bounded.
namespace millrace::ipc {
namespace {

class Concatenation {
 public:
  Concatenation(std::span<const Batch> parts, Arena& arena) : parts_(parts), arena_(arena) {
    for (const Batch& part : parts) size_ += part.size;
  }

  uint32_t size() const { return size_; }

  // `fields_of(i)` is the first of the `count` fields of part i.
  template <typename FieldsOf>
  Column* Fields(size_t count, FieldsOf fields_of) {
    auto* fields = arena_.Allocate<Column>(count);
    const std::span columns(arena_.Allocate<const Column*>(parts_.size()), parts_.size());
    for (size_t field = 0; field < count; ++field) {
      for (size_t i = 0; i < columns.size(); ++i) columns[i] = fields_of(i) + field;
      new (&fields[field]) Column(Join(columns));
    }
    return fields;
  }

 private:
  using Columns = std::span<const Column* const>;

  Column Join(Columns columns) {
    if (std::ranges::all_of(columns, &Column::is_absent)) return *columns[0];
    Column joined = *columns[0];
    joined.java_objects = std::ranges::any_of(columns, &Column::java_objects);
    joined.nulls = static_cast<uint8_t*>(Copy(columns, &Column::nulls, sizeof(uint8_t)));
    joined.nanos = static_cast<int32_t*>(Copy(columns, &Column::nanos, sizeof(int32_t)));
    if (joined.layout == Layout::kFields) {
      joined.fields = Fields(joined.field_count, [&](size_t i) { return columns[i]->fields; });
    } else {
      joined.values = Copy(columns, &Column::values, ValueWidth(joined.layout));
    }
    return joined;
  }

  // A null pointer stands for zeros.
  template <typename T>
  void* Copy(Columns columns, T* Column::*member, size_t width) {
    if (std::ranges::none_of(columns, [&](const Column* it) { return it->*member != nullptr; })) {
      return nullptr;
    }
    char* all = arena_.AllocateAligned(size_ * width);
    char* to = all;
    for (size_t i = 0; i < columns.size(); ++i) {
      const size_t bytes = parts_[i].size * width;
      if (const T* from = columns[i]->*member) {
        std::memcpy(to, from, bytes);
      } else {
        std::memset(to, 0, bytes);
      }
      to += bytes;
    }
    return all;
  }

  std::span<const Batch> parts_;
  Arena& arena_;
  uint32_t size_ = 0;
};

}  // namespace

Batch ConcatenateColumns(std::span<const Batch> parts, Arena& arena) {
  Concatenation concatenation(parts, arena);
  const size_t count = parts[0].column_count;
  return Batch::Of({concatenation.Fields(count, [&](size_t i) { return parts[i].columns; }), count},
                   concatenation.size());
}

}  // namespace millrace::ipc
// NOLINTEND(misc-no-recursion)
