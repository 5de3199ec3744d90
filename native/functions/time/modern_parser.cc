// Reads a text as DateTimeFormatter does: strictly, and minding case.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "functions/time/digits.h"
#include "functions/time/modern_fields.h"
#include "functions/time/pattern_parsers.h"

namespace millrace {
namespace {

using Kind = PatternPart::Kind;
using Sign = PatternPart::Sign;

class ModernParser {
 public:
  ModernParser(const TimePattern& pattern, std::string_view text, TimeLocale& locale, Host& host)
      : pattern_(pattern), rest_(text), locale_(locale), host_(host) {}

  ParsedTime Run() {
    const bool matches = ReadParts(0, pattern_.parts.size()) && rest_.empty();
    if (unsure_) return {Outcome::kUnsure};
    return matches ? fields_.Resolve(pattern_.weeks, host_.jvm()) : ParsedTime{Outcome::kMismatch};
  }

 private:
  bool ReadParts(size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) {
      const PatternPart& part = pattern_.parts[i];
      if (part.kind == Kind::kLiteral) {
        if (!Skip(part.text)) return false;
      } else if (part.kind == Kind::kOptional) {
        const std::string_view rest = rest_;
        const uint32_t present = fields_.present;
        if (!ReadParts(i + 1, part.end)) {
          rest_ = rest;
          fields_.present = present;
        }
        i = part.end - 1;
      } else if (!(part.padded_width == 0 ? ReadField(part) : ReadPadded(part))) {
        return false;
      }
    }
    return true;
  }

  bool ReadPadded(const PatternPart& part) {
    const std::optional<size_t> size = SizeOfUnits(rest_, part.padded_width);
    if (!size) return false;
    const std::string_view after = rest_.substr(*size);
    rest_ = rest_.substr(0, *size);
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    const bool fills = ReadField(part) && rest_.empty();
    rest_ = after;
    return fills;
  }

  bool ReadField(const PatternPart& part) {
    if (part.kind == Kind::kName) return ReadName(part);
    if (part.kind == Kind::kOffset) return ReadOffset(part.text[0], part.text.size());
    return part.kind == Kind::kZone ? ReadZone(part) : ReadNumber(part);
  }

  bool ReadNumber(const PatternPart& part) {
    const bool minus = part.sign != Sign::kNever && Skip("-");
    const bool plus = !minus && part.sign == Sign::kPlusIfLonger && Skip("+");
    const size_t most = std::min<size_t>(rest_.size(), part.most_digits + part.spared_digits);
    int count = 0;
    while (static_cast<size_t>(count) < most && IsAsciiDigit(rest_[count])) ++count;
    if (count < part.least_digits) return false;
    count = std::max(part.least_digits, count - part.spared_digits);
    if (count > 18) return GiveUp();
    int64_t value = 0;
    for (int i = 0; i < count; ++i) value = value * 10 + (rest_[i] - '0');
    rest_.remove_prefix(count);
    if (minus ? value == 0
              : part.sign == Sign::kPlusIfLonger && plus != (count > part.least_digits)) {
      return false;
    }
    if (part.kind == Kind::kShortYear) value = FullYear(part.field, value);
    if (part.kind == Kind::kFraction) value *= TenToThe(9 - count);
    return fields_.Put(part.field, minus ? -value : value);
  }

  // The century begins with the year of 2000-01-01, whose week may belong to 1999.
  int64_t FullYear(TimeField field, int64_t digits) const {
    constexpr int64_t kFirstDay = DaysOf({2000, 1, 1});
    const bool early =
        field == TimeField::kWeekYear && pattern_.weeks.DecidingDay(kFirstDay) < kFirstDay;
    return early && digits == 99 ? 1999 : 2000 + digits;
  }

  bool ReadName(const PatternPart& part) {
    if (part.field == TimeField::kMinuteOfDay) return GiveUp();
    const std::optional<FieldNames::Match> match = part.names->Find(rest_);
    if (!match) return false;
    rest_.remove_prefix(match->size);
    return fields_.Put(part.field, match->value);
  }

  bool ReadOffset(char letter, size_t count) {
    const size_t style = letter == 'Z' && count < 5 ? 2 : count;
    const bool colons = style == 3 || style == 5;
    const bool has_z = letter == 'X' || (letter == 'Z' && count == 5);
    const std::string_view zero = style == 1 ? "+00" : colons ? "+00:00" : "+0000";
    if (Skip(has_z ? "Z" : zero)) return PutOffset(0);
    const bool minus = Skip("-");
    if (!minus && !Skip("+")) return false;
    const int hours = ReadPair(false);
    const int minutes = hours < 0 ? -1 : ReadPair(colons);
    if (hours < 0 || (minutes < 0 && style > 1)) return false;
    const int seconds = style > 3 ? ReadPair(colons) : 0;
    const int offset = hours * 3600 + std::max(minutes, 0) * 60 + std::max(seconds, 0);
    return PutOffset((minus ? -offset : offset) * kMillisPerSecond);
  }

  // Negative, and takes nothing, unless it is below 60.
  int ReadPair(bool colon) {
    const size_t size = colon ? 3 : 2;
    if (rest_.size() < size || (colon && rest_[0] != ':')) return -1;
    const int value = ReadTwoDigits(&rest_[size - 2]);
    if (value < 0 || value >= 60) return -1;
    rest_.remove_prefix(size);
    return value;
  }

  bool ReadZone(const PatternPart& part) {
    const ZoneMention& mention = locale_.FindMention(Dialect::kModern, part.text, rest_, host_);
    if (mention.size < 0) return mention.size == ZoneMention::kUnsure && GiveUp();
    rest_.remove_prefix(mention.size);
    return !mention.offset || PutOffset(*mention.offset);
  }

  // Flink ignores the offset. Java throws, sooner or later, for one that no zone can have.
  bool PutOffset(int64_t millis) {
    return std::abs(millis) > 18 * kMillisPerHour ? GiveUp()
                                                  : fields_.Put(TimeField::kOffset, millis);
  }

  bool Skip(std::string_view literal) {
    if (rest_.empty() || rest_[0] != literal[0]) return false;
    if (literal.size() > 1 && !rest_.starts_with(literal)) return false;
    rest_.remove_prefix(literal.size());
    return true;
  }

  bool GiveUp() {
    unsure_ = true;
    return false;
  }

  const TimePattern& pattern_;
  std::string_view rest_;
  TimeLocale& locale_;
  Host& host_;
  ModernFields fields_;
  bool unsure_ = false;
};

}  // namespace

ParsedTime ParseModern(const TimePattern& pattern, std::string_view text, TimeLocale& locale,
                       Host& host) {
  return ModernParser(pattern, text, locale, host).Run();
}

}  // namespace millrace
