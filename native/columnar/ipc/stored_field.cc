#include "columnar/ipc/stored_field.h"

#include <algorithm>

#include "columnar/ipc/unsure.h"

// NOLINTBEGIN(misc-no-recursion): the recursion follows the type, whose depth is bounded.
namespace millrace::ipc {
namespace {

size_t BufferCount(TypeId id) {
  using enum TypeId;
  switch (id) {
    case kNull:
    case kIntervalYearMonth:
    case kIntervalDayTime:
    case kMultiset:
    case kRaw:
    case kVariant:
      throw Unsure();
    case kRow:
      return 1;
    case kChar:
    case kVarchar:
    case kVarbinary:
      return 3;
    default:
      return 2;
  }
}

}  // namespace

StoredField StoredField::Next(const Type& type, Counts& counts) {
  StoredField field{.type = type, .node = counts.nodes++, .validity = counts.buffers};
  counts.buffers += BufferCount(type.id);
  if (type.id == TypeId::kMap) {
    // The struct around each key and value, whose validity Fluss does not read.
    ++counts.nodes;
    ++counts.buffers;
  }
  for (const Type& child : type.children) field.children.push_back(Next(child, counts));
  return field;
}

bool StoredField::Fits(const Type& other) const {
  return type.id == other.id && type.layout() == other.layout() && type.scale == other.scale &&
         type.stores_nanos() == other.stores_nanos() &&
         std::ranges::equal(children, other.children, &StoredField::Fits);
}

}  // namespace millrace::ipc
// NOLINTEND(misc-no-recursion)
