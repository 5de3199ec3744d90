#include "functions/time/time_units.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace millrace {

std::optional<TimeUnit> UnitOf(const CallSite& site, size_t operand) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"MILLENNIUM", "CENTURY", "DECADE", "YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR",
       "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND", "NANOSECOND", "ISOYEAR", "DOW", "ISODOW",
       "DOY", "EPOCH"});
  const Literal* symbol = site.literal(operand);
  if (symbol == nullptr || site.operand_type(operand).id != TypeId::kNull) return std::nullopt;
  const auto* const found = std::ranges::find(kNames, symbol->text());
  if (found == kNames.end()) return std::nullopt;
  return static_cast<TimeUnit>(found - kNames.begin());
}

}  // namespace millrace
