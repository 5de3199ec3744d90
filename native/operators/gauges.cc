#include "operators/gauges.h"

#include <array>
#include <charconv>

#include "core/json.h"

namespace millrace {
namespace {

std::string Print(int64_t value) { return std::to_string(value); }

std::string Print(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value,
                                     std::chars_format::scientific)
                           .ptr};
}

}  // namespace

std::string GaugesToJson(const std::vector<Gauge>& gauges) {
  std::string members;
  for (const Gauge& gauge : gauges) {
    if (!members.empty()) members += ',';
    members += JsonQuote(gauge.name) + ':' +
               std::visit([](auto value) { return Print(value); }, gauge.value);
  }
  return '{' + members + '}';
}

}  // namespace millrace
