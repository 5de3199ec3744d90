// What Flink's IS NULL sees. Flink counterpart: ScalarOperatorGens.generateIsNull.
#pragma once

#include "core/type.h"

namespace millrace {

// A NULL that is typed NOT NULL shows only where Flink holds it as a null reference.
inline bool ShowsNulls(const Type& type) {
  return type.nullable || type.id == TypeId::kDecimal ||
         (type.layout() >= Layout::kBytes && !type.is_text());
}

}  // namespace millrace
