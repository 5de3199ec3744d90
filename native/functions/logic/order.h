// The orders that Java gives values beyond those of its operators.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "functions/text.h"

namespace millrace {

// Ascends as Double.compare does: -0.0 is below 0.0, and every NaN is the one highest value.
inline int64_t TotalOrderKey(double value) {
  const auto bits = std::bit_cast<int64_t>(value);
  const int64_t key = bits ^ ((bits >> 63) & INT64_MAX);
  return value == value ? key : INT64_MAX;  // NOLINT(misc-redundant-expression)
}

// As CompareText, for texts whose forms are unknown. Empty if the forms matter.
inline std::optional<int> CompareTextOfAnyForm(std::string_view left, std::string_view right) {
  const int order = CompareText(left, right, false);
  if ((CompareText(left, right, true) < 0) != (order < 0)) return std::nullopt;
  return order;
}

}  // namespace millrace
