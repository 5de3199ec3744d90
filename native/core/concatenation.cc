#include "core/concatenation.h"

#include <algorithm>
#include <cstring>
#include <new>

// NOLINTBEGIN(misc-no-recursion): the recursion follows the type, whose depth is bounded.
namespace millrace {
namespace {

class Concatenation {
 public:
  Concatenation(std::span<const Batch> parts, Arena& arena) : parts_(parts), arena_(arena) {
    for (const Batch& part : parts) size_ += part.size;
  }

  Batch Join() {
    const size_t count = parts_[0].column_count;
    Batch all =
        Batch::Of({Fields(count, [&](size_t i) { return parts_[i].columns; }), count}, size_);
    all.kinds = static_cast<const RowKind*>(
        Copy(sizeof(RowKind), [&](size_t i) { return parts_[i].kinds; }));
    if (std::ranges::any_of(parts_, [](const Batch& part) { return part.timestamps != nullptr; })) {
      const Column none = Column::Absent(Layout::kBits64);
      all.timestamps = Fields(1, [&](size_t i) {
        return parts_[i].timestamps != nullptr ? parts_[i].timestamps : &none;
      });
    }
    return all;
  }

 private:
  using Columns = std::span<const Column* const>;

  // `fields_of(i)` is the first of the `count` fields of part i.
  template <typename FieldsOf>
  Column* Fields(size_t count, FieldsOf fields_of) {
    auto* fields = arena_.Allocate<Column>(count);
    const std::span columns(arena_.Allocate<const Column*>(parts_.size()), parts_.size());
    for (size_t field = 0; field < count; ++field) {
      for (size_t i = 0; i < columns.size(); ++i) columns[i] = fields_of(i) + field;
      new (&fields[field]) Column(JoinColumns(columns));
    }
    return fields;
  }

  Column JoinColumns(Columns columns) {
    if (std::ranges::all_of(columns, &Column::is_absent)) return *columns[0];
    Column joined = *columns[0];
    joined.java_objects = std::ranges::any_of(columns, &Column::java_objects);
    joined.nulls =
        static_cast<uint8_t*>(Copy(sizeof(uint8_t), [&](size_t i) { return columns[i]->nulls; }));
    joined.nanos =
        static_cast<int32_t*>(Copy(sizeof(int32_t), [&](size_t i) { return columns[i]->nanos; }));
    if (joined.layout == Layout::kFields) {
      joined.fields = Fields(joined.field_count, [&](size_t i) { return columns[i]->fields; });
    } else {
      joined.values = Copy(ValueWidth(joined.layout), [&](size_t i) { return columns[i]->values; });
    }
    return joined;
  }

  // `array_of(i)` is that of part i. A null pointer stands for zeros.
  template <typename ArrayOf>
  void* Copy(size_t width, ArrayOf array_of) {
    size_t zeros = 0;
    while (zeros < parts_.size() && array_of(zeros) == nullptr) ++zeros;
    if (zeros == parts_.size()) return nullptr;
    char* all = arena_.AllocateAligned(size_ * width);
    char* to = all;
    for (size_t i = 0; i < parts_.size(); ++i) {
      const size_t bytes = parts_[i].size * width;
      if (const void* from = array_of(i)) {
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

Batch Concatenate(std::span<const Batch> parts, Arena& arena) {
  return Concatenation(parts, arena).Join();
}

}  // namespace millrace
// NOLINTEND(misc-no-recursion)
