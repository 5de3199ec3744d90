// A multiset is a map from its elements to their counts, though its Type names only the elements.
#pragma once

#include "core/type.h"

namespace millrace {

inline const Type& MultisetCountType() {
  static const Type kCount = Type::Of(TypeId::kInt);
  return kCount;
}

// Requires: a map or a multiset.
inline const Type& MapValueType(const Type& type) {
  return type.id == TypeId::kMap ? type.children[1] : MultisetCountType();
}

}  // namespace millrace
