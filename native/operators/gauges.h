// The gauges that an operator reports under Flink's names. The host reads them between other calls.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace millrace {

struct Gauge {
  std::string_view name;
  std::variant<int64_t, double> value;  // Finite.
};

// A second base of the operators that have some.
class Gauged {
 public:
  virtual ~Gauged() = default;

  // The names are the same in every call.
  virtual std::vector<Gauge> ReadGauges() const = 0;
};

// An object with a member for each. Only a double's number has an exponent.
std::string GaugesToJson(const std::vector<Gauge>& gauges);

}  // namespace millrace
