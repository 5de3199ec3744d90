// DATE_FORMAT with a literal pattern of numeric fields, which no locale changes.
// Flink counterpart: DateTimeUtils.formatTimestamp, which uses java.time's DateTimeFormatter.
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "functions/number/decimal.h"
#include "functions/time/calendar.h"
#include "functions/time/families.h"

namespace millrace {
namespace {

class DatePattern {
 public:
  static std::optional<DatePattern> Compile(std::string_view pattern) {
    DatePattern compiled;
    while (!pattern.empty()) {
      const size_t used = compiled.AddFirstOf(pattern);
      if (used == 0) return std::nullopt;
      pattern.remove_prefix(used);
    }
    return compiled;
  }

  // The text is the same throughout each aligned span of so many milliseconds. 0 if it shows less.
  int64_t resolution() const { return resolution_; }

  // Requires: IsOrdinaryTime(time.millis).
  std::string_view Format(Timestamp time, Arena& arena) const {
    const int64_t of_day = FloorMod(time.millis, kMillisPerDay);
    const CivilDate date = DateOf((time.millis - of_day) / kMillisPerDay);
    const std::array<int64_t, kLetters.size()> values = {
        date.year,
        date.month,
        date.day,
        of_day / kMillisPerHour,
        of_day / kMillisPerMinute % 60,
        of_day / kMillisPerSecond % 60,
        of_day % kMillisPerSecond * kNanosPerMilli + time.nanos};
    char* const text = arena.Allocate<char>(longest_);
    char* end = text;
    for (const Part& part : parts_) {
      if (part.width == 0) {
        *end++ = part.literal;
        continue;
      }
      auto value = static_cast<uint32_t>(values[part.field]);
      if (part.field == kFraction) value /= static_cast<uint32_t>(kPowersOfTen[9 - part.width]);
      const size_t width = part.width == 1 && value >= 10 ? 2 : part.width;
      for (size_t i = width; i-- > 0; value /= 10) end[i] = static_cast<char>('0' + value % 10);
      end += width;
    }
    return {text, end};
  }

 private:
  static constexpr std::string_view kLetters = "yMdHmsS";
  static constexpr size_t kYear = 0;
  static constexpr size_t kFraction = 6;

  struct Part {
    size_t field = 0;  // In kLetters.
    size_t width = 0;  // 0 for a literal.
    char literal = 0;
  };

  // Each returns how much of the pattern it took: 0 if that is beyond this class.
  size_t AddFirstOf(std::string_view pattern) {
    const char first = pattern[0];
    if (first == '\'') return AddQuoted(pattern);
    if ((first | 0x20) >= 'a' && (first | 0x20) <= 'z') {
      return AddField(first, std::min(pattern.find_first_not_of(first), pattern.size()));
    }
    if (std::string_view("[]{}#").find(first) != std::string_view::npos) return 0;
    AddLiteral(first);
    return 1;
  }

  size_t AddQuoted(std::string_view pattern) {
    const size_t close = pattern.find('\'', 1);
    if (close == pattern.npos || close == 1 || pattern.substr(close).starts_with("''")) return 0;
    for (const char c : pattern.substr(1, close - 1)) AddLiteral(c);
    return close + 1;
  }

  size_t AddField(char letter, size_t width) {
    const size_t field = kLetters.find(letter == 'u' ? 'y' : letter);
    if (field == kLetters.npos) return 0;
    if (field == kYear ? width != 2 && width != 4 : width > (field == kFraction ? 9 : 2)) return 0;
    const std::array<int64_t, kLetters.size()> resolutions = {
        kMillisPerDay,    kMillisPerDay,    kMillisPerDay,     kMillisPerHour,
        kMillisPerMinute, kMillisPerSecond, width <= 3 ? 1 : 0};
    resolution_ = std::min(resolution_, resolutions[field]);
    parts_.push_back({.field = field, .width = width});
    longest_ += std::max<size_t>(width, 2);
    return width;
  }

  void AddLiteral(char literal) {
    parts_.push_back({.literal = literal});
    ++longest_;
  }

  std::vector<Part> parts_;
  size_t longest_ = 0;
  int64_t resolution_ = kMillisPerDay;
};

// Neighbouring rows mostly have the same text, and then share it.
void FormatRows(const DatePattern& pattern, int64_t offset, KernelCall& call) {
  std::string_view text;
  int64_t first = 0;
  int64_t end = 0;
  ApplyToRows(call, [&](Timestamp time) -> Partial<std::string_view> {
    if (time.millis >= first && time.millis < end) return text;
    if (!IsOrdinaryTime(time.millis) || !IsOrdinaryTime(time.millis + offset)) return kLeaveToJvm;
    text = pattern.Format({time.millis + offset, time.nanos}, call.arena);
    if (pattern.resolution() > 0) {
      first = time.millis - FloorMod(time.millis + offset, pattern.resolution());
      end = first + pattern.resolution();
    }
    return text;
  });
}

MaybeBinding BindDateFormat(const CallSite& site) {
  const Type& type = site.operand_type(0);
  const std::optional<int32_t> offset =
      type.id == TypeId::kTimestamp ? 0 : site.settings.fixed_zone_offset_millis;
  const Literal* text = site.literal(1);
  if (!type.is_timestamp() || !offset || text == nullptr || !site.operand_type(1).is_text()) {
    return std::nullopt;
  }
  std::optional<DatePattern> pattern = DatePattern::Compile(text->text());
  if (!pattern) return std::nullopt;
  return Binding{[compiled = std::move(*pattern), shift = *offset](KernelCall& call) {
                   FormatRows(compiled, shift, call);
                 },
                 {.can_defer = true, .costly = true, .java_objects = true}};
}

}  // namespace

void RegisterDateFormat(FunctionRegistry& registry) {
  registry.Add("DATE_FORMAT", 2, BindDateFormat);
}

}  // namespace millrace
