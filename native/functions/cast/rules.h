// The groups of casts that BindCast chooses from.
#pragma once

#include <cstdint>
#include <limits>

#include "functions/cast/casts.h"
#include "functions/kernel.h"
#include "functions/number/decimal.h"
#include "functions/row_kernel.h"

namespace millrace {

inline constexpr int kUnboundedLength = std::numeric_limits<int32_t>::max();

// The milliseconds that a TIME of this precision is a multiple of.
inline int32_t MillisPerUnit(int precision) {
  return static_cast<int32_t>(kPowersOfTen[precision < 3 ? 3 - precision : 0]);
}

struct CastSite {
  const Type& from;
  const Type& to;
  const Settings& settings;
  OnCastFailure on_failure;
};

// Texts and binaries to each other, and all else to text.
MaybeBinding BindCastToString(const CastSite& site);
// Text to booleans, numbers and times.
MaybeBinding BindCastFromText(const CastSite& site);
// Between dates, times and timestamps.
MaybeBinding BindTemporalCast(const CastSite& site);
// Between arrays, maps, multisets and rows.
MaybeBinding BindNestedCast(const CastSite& site);
// An array, a map, a multiset or a row to STRING.
MaybeBinding BindNestedPrinter(const Type& from, const Settings& settings);

}  // namespace millrace
