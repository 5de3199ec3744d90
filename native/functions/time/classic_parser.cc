// Reads a text as a lenient SimpleDateFormat does, which ignores whatever follows the pattern.
#include <algorithm>

#include "functions/time/classic_fields.h"
#include "functions/time/digits.h"
#include "functions/time/pattern_parsers.h"

namespace millrace {
namespace {

using Kind = PatternPart::Kind;
using enum TimeField;

bool IsSpaceSeparator(char32_t code) {
  return code == ' ' || code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) ||
         code == 0x202F || code == 0x205F || code == 0x3000;
}

class ClassicParser {
 public:
  ClassicParser(std::string_view text, TimeLocale& locale, Host& host)
      : rest_(text), locale_(locale), facts_(locale.facts(host)), host_(host) {}

  ParsedTime Run(const TimePattern& pattern, const Zone& zone) {
    if (pattern.parts.empty()) return {Outcome::kMismatch};
    for (const PatternPart& part : pattern.parts) {
      if (part.kind == Kind::kLiteral ? !SkipLiteral(part.text) : !ReadField(part)) {
        return {unsure_ ? Outcome::kUnsure : Outcome::kMismatch};
      }
    }
    std::optional<int64_t> epoch = Epoch(pattern.weeks, zone);
    if (epoch && in_first_year_ && *epoch < facts_.century_start) {
      fields_.AddCentury();
      epoch = Epoch(pattern.weeks, zone);
    }
    return epoch ? ParsedTime{Outcome::kParsed, {*epoch, 0}} : ParsedTime{Outcome::kUnsure};
  }

 private:
  std::optional<int64_t> Epoch(const WeekRule& weeks, const Zone& zone) const {
    const std::optional<int64_t> wall = fields_.WallTime(weeks);
    if (!wall) return std::nullopt;
    if (offset_) return *wall - *offset_;
    if (mention_ == nullptr) return zone.classic.ToEpoch(*wall);
    const int64_t epoch = mention_->zone->classic.ToEpoch(*wall);
    const std::optional<int32_t> saving = mention_->saving;
    if (!saving) return epoch;
    if (!mention_->standard->IsSteady(epoch - 2 * kMillisPerDay, epoch + 2 * kMillisPerDay)) {
      return std::nullopt;
    }
    return *wall - mention_->standard->OffsetAt(epoch) - *saving;
  }

  bool SkipLiteral(std::string_view literal) {
    if (literal.size() == 1 ? rest_.starts_with(literal[0]) : rest_.starts_with(literal)) {
      rest_.remove_prefix(literal.size());
      return true;
    }
    // Since Java 23, any space stands for any other.
    if (host_.jvm().feature_version < 23) return false;
    size_t used = 0;
    for (size_t i = 0; i < literal.size();) {
      if (used == rest_.size()) return false;
      const char32_t found = NextCodePoint(rest_, used);
      const char32_t wanted = NextCodePoint(literal, i);
      if (found != wanted && !(IsSpaceSeparator(found) && IsSpaceSeparator(wanted))) return false;
    }
    rest_.remove_prefix(used);
    return true;
  }

  bool ReadField(const PatternPart& part) {
    size_t blanks = 0;
    while (blanks < rest_.size() && (rest_[blanks] == ' ' || rest_[blanks] == '\t')) ++blanks;
    if (blanks == rest_.size()) return false;
    if (part.field >= kOffset) return ReadZone(part, blanks);
    if (part.kind != Kind::kName) return ReadNumber(part, blanks);
    const std::optional<FieldNames::Match> match = part.names->Find(rest_);
    if (!match) return false;
    fields_.Put(part.field, match->value);
    rest_.remove_prefix(match->size);
    return true;
  }

  // As NumberFormat reads it.
  bool ReadNumber(const PatternPart& part, size_t blanks) {
    std::string_view text = rest_;
    if (part.abuts) {
      const std::optional<size_t> size = SizeOfUnits(rest_, part.least_digits);
      if (!size || *size <= blanks) return false;
      text = rest_.substr(0, *size);
    }
    text.remove_prefix(blanks);
    bool minus = false;
    if (!IsAsciiDigit(text[0])) {
      if (text.starts_with(facts_.not_a_number)) {
        rest_.remove_prefix(blanks + facts_.not_a_number.size());
        return PutNumber(part.field, 0, false);
      }
      minus = text.starts_with(facts_.minus);
      if (minus) text.remove_prefix(facts_.minus.size());
      if (text.starts_with(facts_.infinity)) return GiveUp();
    }
    size_t count = 0;
    uint64_t digits = 0;
    for (; count < text.size() && IsAsciiDigit(text[count]); ++count) {
      digits = digits * 10 + (text[count] - '0');
    }
    text.remove_prefix(count);
    if (count > 18 || MayContinueNumber(text)) return GiveUp();
    if (count == 0) return false;
    rest_.remove_prefix(text.data() - rest_.data());
    const bool two_digits = count == 2 && !minus && part.least_digits <= 2;
    return PutNumber(part.field, static_cast<int32_t>(minus ? 0 - digits : digits), two_digits);
  }

  bool MayContinueNumber(std::string_view text) const {
    if (text.empty() || ((text[0] & 0x80) == 0 && text[0] != facts_.exponent[0])) return false;
    if (!text.starts_with(facts_.exponent)) return facts_.StartsWithForeignDigit(text);
    text.remove_prefix(facts_.exponent.size());
    return !text.empty() && (IsAsciiDigit(text[0]) || text[0] == '-' || (text[0] & 0x80) != 0);
  }

  bool PutNumber(TimeField field, int32_t value, bool two_digits) {
    if (two_digits && (field == kYearOfEra || field == kWeekYear)) {
      const int first = facts_.century_start_year;
      in_first_year_ = value == first % 100;
      value += first - first % 100 + (value < first % 100 ? 100 : 0);
    }
    if (field == kWeekday && (value < 1 || value > 7)) return GiveUp();
    if (field == kClockHour) {
      fields_.Put(kHour, value == 24 ? 0 : value);
    } else if (field == kHalfDayClockHour) {
      fields_.Put(kHalfDayHour, value == 12 ? 0 : value);
    } else {
      fields_.Put(field, value);
    }
    return true;
  }

  bool ReadZone(const PatternPart& part, size_t blanks) {
    const size_t style = part.text[0] == 'X' ? part.text.size() : 0;
    const char sign = rest_[blanks];
    const bool is_signed = sign == '+' || sign == '-';
    if (style == 0 && !is_signed) return ReadZoneName();
    rest_.remove_prefix(blanks + 1);
    offset_ = 0;
    if (!is_signed) return sign == 'Z';
    const size_t size = style == 1 ? 2 : style == 3 ? 5 : 4;
    if (rest_.size() < size || (style == 3 && rest_[2] != ':')) return false;
    const int hours = ReadTwoDigits(rest_.data());
    const int minutes = style == 1 ? 0 : ReadTwoDigits(&rest_[size - 2]);
    rest_.remove_prefix(size);
    offset_ = (hours * kMillisPerHour + minutes * kMillisPerMinute) * (sign == '-' ? -1 : 1);
    return hours >= 0 && hours < 24 && minutes >= 0 && minutes < 60;
  }

  bool ReadZoneName() {
    if (offset_ || mention_ != nullptr) return GiveUp();
    const ZoneMention& mention = locale_.FindMention(Dialect::kClassic, "z", rest_, host_);
    if (mention.size < 0) return mention.size == ZoneMention::kUnsure && GiveUp();
    rest_.remove_prefix(mention.size);
    offset_ = mention.offset;
    mention_ = &mention;
    return true;
  }

  bool GiveUp() {
    unsure_ = true;
    return false;
  }

  std::string_view rest_;
  TimeLocale& locale_;
  const LocaleFacts& facts_;
  Host& host_;

  ClassicFields fields_;
  std::optional<int64_t> offset_;
  const ZoneMention* mention_ = nullptr;
  bool in_first_year_ = false;  // Of the century for years of two digits, or in its last.
  bool unsure_ = false;
};

}  // namespace

ParsedTime ParseClassic(const TimePattern& pattern, std::string_view text, const Zone& zone,
                        TimeLocale& locale, Host& host) {
  return ClassicParser(text, locale, host).Run(pattern, zone);
}

}  // namespace millrace
