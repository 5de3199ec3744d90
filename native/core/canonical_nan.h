// Java's boxed floats, and what writes their bits, take all NaNs for one.
#pragma once

#include <cmath>
#include <concepts>
#include <limits>

namespace millrace {

template <std::floating_point Float>
Float CanonicalizeNan(Float value) {
  return std::isnan(value) ? std::numeric_limits<Float>::quiet_NaN() : value;
}

}  // namespace millrace
