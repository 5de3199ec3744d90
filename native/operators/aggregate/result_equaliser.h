// Compares binary rows of results as Flink's generated RecordEqualiser compares their objects: the
// two zeros of a float are equal, and a NaN equals nothing.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "core/type.h"

namespace millrace {

class ResultEqualiser {
 public:
  explicit ResultEqualiser(const Type& row);

  bool AreEqual(std::string_view before, std::string_view after) const;

 private:
  struct FloatField {
    size_t slot;
    bool is_double;
  };

  std::vector<FloatField> floats_;
};

}  // namespace millrace
