// Floats as Java prints and parses them.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "core/settings.h"
#include "core/type.h"

namespace millrace {

inline constexpr size_t kMaxFloatTextSize = 32;

// Double.toString and Float.toString. Returns the end. `out` needs room for kMaxFloatTextSize.
char* PrintDouble(double value, const JvmTraits& jvm, char* out);
char* PrintFloat(float value, const JvmTraits& jvm, char* out);

// Double.parseDouble and Float.parseFloat. Nullopt where they throw NumberFormatException.
std::optional<double> ParseDouble(std::string_view text);
std::optional<float> ParseFloat(std::string_view text);

// DecimalDataUtils.castFrom: the printed value, rounded HALF_UP, or nullopt if it does not fit.
// Requires: finite.
std::optional<Int128> DoubleToDecimal(double value, int precision, int scale, const JvmTraits& jvm);

}  // namespace millrace
