// The fields that DateTimeFormatter has read from a text, and the time that they make in its
// resolver style SMART.
#pragma once

#include <array>
#include <cstdint>

#include "functions/time/pattern_parsers.h"
#include "functions/time/time_pattern.h"

namespace millrace {

class ModernFields {
 public:
  bool has(TimeField field) const { return (present & BitOf(field)) != 0; }
  // Requires: has(field).
  int64_t operator[](TimeField field) const { return values_[static_cast<size_t>(field)]; }
  int64_t Or(TimeField field, int64_t absent) const { return has(field) ? (*this)[field] : absent; }

  // False if the field has another value.
  bool Put(TimeField field, int64_t value) {
    if (has(field)) return (*this)[field] == value;
    present |= BitOf(field);
    values_[static_cast<size_t>(field)] = value;
    return true;
  }
  // Requires: has(field).
  int64_t Take(TimeField field) {
    present &= ~BitOf(field);
    return (*this)[field];
  }

  // Consumes the fields.
  ParsedTime Resolve(const WeekRule& weeks, const JvmTraits& jvm);

  uint32_t present = 0;

 private:
  std::array<int64_t, kTimeFieldCount> values_ = {};
};

}  // namespace millrace
