// Division by one number many times, as a multiplication by its reciprocal.
#pragma once

#include <bit>
#include <cstdint>

#include "core/type.h"

namespace millrace {

class FixedDivisor {
 public:
  static constexpr uint64_t kMaxOperand = uint64_t{1} << 63;

  constexpr FixedDivisor() = default;
  // Requires: 0 < divisor <= kMaxOperand.
  constexpr explicit FixedDivisor(uint64_t divisor)
      : shift_(static_cast<int>(std::bit_width(divisor - 1))),
        reciprocal_(static_cast<uint64_t>(((UInt128{kMaxOperand} << shift_) - 1) / divisor + 1)) {}

  // The reciprocal is rounded up, but by too little to show. Requires: dividend <= kMaxOperand.
  uint64_t Quotient(uint64_t dividend) const {
    return static_cast<uint64_t>(UInt128{dividend} * reciprocal_ >> 63) >> shift_;
  }

 private:
  int shift_ = 0;
  uint64_t reciprocal_ = kMaxOperand;
};

}  // namespace millrace
