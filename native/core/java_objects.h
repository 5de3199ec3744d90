// Sets Column::java_objects throughout a column and its fields.
#pragma once

#include "core/column.h"

namespace millrace {

inline void MarkAsJavaObjects(Column& column) {
  column.java_objects = column.layout == Layout::kBytes;
  for (Column& field : column.children()) MarkAsJavaObjects(field);
}

}  // namespace millrace
