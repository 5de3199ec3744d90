// What the kernels that take a pattern have in common. A pattern is compiled when it is first used,
// as that needs the JVM's locale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string_view>

#include "functions/kernel.h"
#include "functions/row_kernel.h"
#include "functions/text.h"
#include "functions/text_buffer.h"
#include "functions/time/pattern_printer.h"
#include "functions/time/text_cache.h"
#include "functions/time/time_locale.h"

namespace millrace {

// Whether the operands from `first` on are.
bool AreTexts(const CallSite& site, size_t first);

// Of a call whose second operand, if it has one, is a pattern. Flink throws for some patterns.
KernelTraits PatternTraits(const CallSite& site);

inline std::string_view AsJavaString(std::string_view text, Arena& arena) {
  return IsAscii(text) ? text : RepairUtf8(text, arena);
}

// False where a zone's offset may wrap the time, which it does not in Java.
inline bool HasWallTime(int64_t epoch) {
  constexpr int64_t kLimit = std::numeric_limits<int64_t>::max() - 2 * kMillisPerDay;
  return epoch > -kLimit && epoch < kLimit;
}

// What a kernel keeps from batch to batch.
struct PatternKernelState {
  PatternKernelState(Dialect kind, const Settings& settings)
      : dialect(kind), locale(SessionZone(settings)) {}
  static std::shared_ptr<PatternKernelState> Make(Dialect dialect, const Settings& settings);

  Dialect dialect;
  TimeLocale locale;
  TextCache<PatternPrinter> patterns;
};

struct PatternMaker {
  PatternPrinter operator()(std::string_view text) const;

  PatternKernelState& state;
  Host& host;
};

class PatternLookup : public BatchLookup<PatternPrinter, PatternMaker> {
 public:
  PatternLookup(PatternKernelState& state, Host& host)
      : BatchLookup(state.patterns, {state, host}) {}
};

// Prints the rows of one batch. Neighbours mostly have the same text, and then share it.
class RowPrinter {
 public:
  RowPrinter(PatternKernelState& state, KernelCall& call)
      : patterns_(state, call.host), buffer_(call.arena) {}

  // Makes this the pattern to print by.
  const TimePattern& Compiled(std::string_view pattern) {
    if (!patterns_.was_last(pattern)) span_ = 0;
    printer_ = &patterns_(pattern);
    return printer_->pattern();
  }

  Partial<std::string_view> Print(const Moment& moment) {
    if (static_cast<uint64_t>(moment.wall.millis) - first_ < span_) return text_;
    return PrintAnew(moment) ? Partial<std::string_view>(text_) : kLeaveToJvm;
  }

 private:
  bool PrintAnew(const Moment& moment);

  PatternLookup patterns_;
  TextBuffer buffer_;
  const PatternPrinter* printer_ = nullptr;
  // The last text, and the wall times that have it.
  std::string_view text_;
  uint64_t first_ = 0;
  uint64_t span_ = 0;
};

}  // namespace millrace
