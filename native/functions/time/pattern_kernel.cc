#include "functions/time/pattern_kernel.h"

#include <algorithm>

namespace millrace {
namespace {

// Inlines the divisions.
int64_t PlaceInSpan(int64_t millis, int64_t span) {
  if (span == kMillisPerSecond) return FloorMod(millis, kMillisPerSecond);
  if (span == kMillisPerMinute) return FloorMod(millis, kMillisPerMinute);
  return span == kMillisPerHour ? FloorMod(millis, kMillisPerHour)
                                : FloorMod(millis, kMillisPerDay);
}

// Whether the pattern has only the commonest fields, which both dialects take in any JVM.
bool IsHarmless(std::string_view pattern) {
  const auto is_among = [](char c, std::string_view set) { return set.find(c) != set.npos; };
  while (!pattern.empty()) {
    const char first = pattern[0];
    size_t size = std::min(pattern.find_first_not_of(first), pattern.size());
    if (first == '\'') {
      const size_t close = pattern.find('\'', 1);
      if (close == pattern.npos) return false;
      size = close + 1;
    } else if (!is_among(first, " -:/.,_") && (first & 0x80) == 0 &&
               (!is_among(first, "yMESdHhms") || size > (is_among(first, "yMES") ? 4U : 2U))) {
      return false;
    }
    pattern.remove_prefix(size);
  }
  return true;
}

}  // namespace

bool AreTexts(const CallSite& site, size_t first) {
  for (size_t i = first; i < site.operands.size(); ++i) {
    if (!site.operand_type(i).is_text()) return false;
  }
  return true;
}

KernelTraits PatternTraits(const CallSite& site) {
  const bool harmless = site.operands.size() < 2 ||
                        (site.literal(1) != nullptr && IsHarmless(site.literal(1)->text()));
  return {.can_fail = !harmless, .can_defer = true, .java_objects = site.type.is_text()};
}

std::shared_ptr<PatternKernelState> PatternKernelState::Make(Dialect dialect,
                                                             const Settings& settings) {
  return std::make_shared<PatternKernelState>(dialect, settings);
}

PatternPrinter PatternMaker::operator()(std::string_view text) const {
  return PatternPrinter(TimePattern::Compile(state.dialect, text, state.locale, host));
}

bool RowPrinter::PrintAnew(const Moment& moment) {
  char* const end = printer_->Print(moment, buffer_.Reserve(printer_->longest()));
  if (end == nullptr) return false;
  buffer_.CommitTo(end);
  text_ = buffer_.Finish();
  span_ = printer_->resolution();
  if (span_ > 0) {
    first_ = static_cast<uint64_t>(moment.wall.millis) -
             PlaceInSpan(moment.wall.millis, printer_->resolution());
  }
  return true;
}

}  // namespace millrace
