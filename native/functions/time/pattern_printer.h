// Prints times as DateTimeFormatter prints a LocalDateTime, or as SimpleDateFormat prints a Date.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "functions/time/time_pattern.h"
#include "functions/vector.h"

namespace millrace {

struct Moment {
  Timestamp wall;
  // Only classic patterns show these.
  int64_t offset = 0;
  bool daylight = false;
};

class PatternPrinter {
 public:
  explicit PatternPrinter(TimePattern pattern);

  const TimePattern& pattern() const { return pattern_; }
  // The room that Print needs.
  size_t longest() const { return longest_; }
  // The text is the same throughout each aligned span of so many milliseconds of wall time.
  // 0 if it shows more than that.
  int64_t resolution() const { return resolution_; }

  // Returns the text's end, or nullptr for a row to leave to the JVM.
  char* Print(const Moment& moment, char* out) const;

 private:
  // Two digits at a fixed place.
  struct Slot {
    uint32_t place;
    uint32_t source;
  };

  bool LayOut();
  char* FillLayout(Timestamp wall, char* out) const;

  TimePattern pattern_;
  size_t longest_ = 0;
  int64_t resolution_ = kMillisPerDay;

  // Most patterns have only numbers of a fixed width, in the years from 1583 to 9999.
  bool laid_out_ = false;
  std::string layout_;
  std::vector<Slot> slots_;
  size_t fraction_place_ = 0;
  int fraction_digits_ = 0;
};

}  // namespace millrace
