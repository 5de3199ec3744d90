#include "functions/text/printf_format.h"

#include <algorithm>

namespace millrace {
namespace {

using enum PrintfOutcome;
using enum PrintfSpecifier::Flag;

constexpr int kHuge = 10'000;

bool Take(std::string_view& rest, char wanted) {
  if (!rest.starts_with(wanted)) return false;
  rest.remove_prefix(1);
  return true;
}

// At most kHuge, and -1 if there are no digits.
int TakeNumber(std::string_view& rest) {
  int number = -1;
  for (; !rest.empty() && rest[0] >= '0' && rest[0] <= '9'; rest.remove_prefix(1)) {
    number = std::min(std::max(number, 0) * 10 + (rest[0] - '0'), kHuge);
  }
  return number;
}

bool SuitsItsConversion(const PrintfSpecifier& specifier) {
  constexpr int kNumeric = kPlus | kSpace | kZeros | kGroups | kParentheses;
  if ((specifier.Has(kLeft | kZeros) && specifier.width < 0) ||
      (specifier.Has(kPlus) && specifier.Has(kSpace)) ||
      (specifier.Has(kLeft) && specifier.Has(kZeros))) {
    return false;
  }
  const bool whole = specifier.precision < 0;
  switch (specifier.conversion) {
    case 'b':
    case 'h':
    case 's':
      return !specifier.Has(kNumeric | kAlternate);
    case 'c':
      return whole && !specifier.Has(kNumeric | kAlternate);
    case 'd':
      return whole && !specifier.upper && !specifier.Has(kAlternate);
    case 'o':
      return whole && !specifier.upper && !specifier.Has(kGroups);
    case 'x':
      return whole && !specifier.Has(kGroups);
    case 'a':
      return !specifier.Has(kGroups | kParentheses);
    case 'e':
      return !specifier.Has(kGroups);
    case 'f':
      return !specifier.upper;
    case 'g':
      return !specifier.Has(kAlternate);
    case 'n':
      return whole && !specifier.upper && specifier.flags == 0 && specifier.width < 0;
    case '%':
      return whole && !specifier.Has(~kLeft);
    default:
      return false;
  }
}

// Reads what follows a percent sign. `position` becomes that of the argument, or -1.
PrintfOutcome TakeSpecifier(std::string_view& rest, PrintfSpecifier& specifier, int& position) {
  std::string_view ahead = rest;
  position = TakeNumber(ahead);
  if (position >= 0 && Take(ahead, '$')) {
    rest = ahead;
  } else {
    position = -1;
  }
  for (; !rest.empty() && rest[0] < 'A'; rest.remove_prefix(1)) {
    const size_t flag = std::string_view("-#+ 0,(<").find(rest[0]);
    if (flag == std::string_view::npos) break;
    if (specifier.Has(1 << flag)) return kRefused;
    specifier.flags |= 1 << flag;
  }
  specifier.width = TakeNumber(rest);
  if (Take(rest, '.')) {
    specifier.precision = TakeNumber(rest);
    if (specifier.precision < 0) return kRefused;
  }
  if (rest.empty()) return kRefused;
  specifier.upper = rest[0] >= 'A' && rest[0] <= 'Z';
  specifier.conversion = static_cast<char>(rest[0] | (specifier.upper ? 0x20 : 0));
  rest.remove_prefix(1);
  if (specifier.conversion == 't' || position == 0 ||
      std::max({position, specifier.width, specifier.precision}) == kHuge) {
    return kLeftToJvm;
  }
  if (!SuitsItsConversion(specifier)) return kRefused;
  return specifier.conversion == '%' && specifier.width >= 0 ? kLeftToJvm : kDone;
}

}  // namespace

PrintfOutcome ParsePrintfFormat(std::string_view format, size_t argument_count,
                                std::vector<PrintfSpecifier>& specifiers) {
  constexpr size_t kMostSpecifiers = 10'000;
  specifiers.clear();
  size_t next = 0;
  size_t last = SIZE_MAX;
  while (!format.empty()) {
    if (specifiers.size() == kMostSpecifiers) return kLeftToJvm;
    PrintfSpecifier& specifier = specifiers.emplace_back();
    specifier.text = format.substr(0, format.find('%'));
    format.remove_prefix(specifier.text.size());
    if (!Take(format, '%')) break;
    int position = -1;
    const PrintfOutcome outcome = TakeSpecifier(format, specifier, position);
    if (outcome != kDone) return outcome;
    if (specifier.conversion == '%' || specifier.conversion == 'n') continue;
    if (!specifier.Has(kPrevious)) last = position > 0 ? position - 1 : next++;
    if (last >= argument_count) return kRefused;
    specifier.argument = last;
  }
  return kDone;
}

}  // namespace millrace
