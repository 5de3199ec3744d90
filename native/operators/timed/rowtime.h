// Reads the time of a binary row. Flink does not check for NULL, and a binary row has 0 there.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/row_codec.h"

namespace millrace {

class Rowtime {
 public:
  Rowtime(const Type& row_type, int field)
      : slot_(RowShape(row_type.children.size()).slot(field)) {}

  int64_t Of(std::string_view row) const { return Load<int64_t>(row.data() + slot_); }

 private:
  size_t slot_;
};

}  // namespace millrace
