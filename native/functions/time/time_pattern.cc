#include "functions/time/time_pattern.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "core/arena.h"
#include "functions/text.h"

namespace millrace {
namespace {

using Kind = PatternPart::Kind;
using Sign = PatternPart::Sign;
using Status = TimePattern::Status;
using enum TimeField;

constexpr size_t kLongestPattern = 2000;
constexpr size_t kDeepestSection = 32;
constexpr int kAnyDigits = 19;

bool IsLetter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

// The letters that mean the same in both dialects.
std::optional<TimeField> CommonField(char letter) {
  constexpr std::string_view kLetters = "GyYMLdDEwWaHkKhms";
  constexpr std::array<TimeField, kLetters.size()> kFields = {
      kEra,       kYearOfEra,   kWeekYear,         kMonth,       kMonth,   kDay,
      kDayOfYear, kWeekday,     kWeekOfYear,       kWeekOfMonth, kHalfDay, kHour,
      kClockHour, kHalfDayHour, kHalfDayClockHour, kMinute,      kSecond};
  const size_t index = kLetters.find(letter);
  return index == kLetters.npos ? std::nullopt : std::optional(kFields[index]);
}

class Compiler {
 public:
  Compiler(Dialect dialect, std::string_view text, TimeLocale& locale, Host& host)
      : pattern_{.dialect = dialect}, rest_(text), locale_(locale), host_(host) {}

  TimePattern Run() && {
    const bool modern = pattern_.dialect == Dialect::kModern;
    while (!rest_.empty() && pattern_.status == Status::kValid)
      modern ? ModernStep() : ClassicStep();
    while (!open_sections_.empty()) CloseSection();
    if (pattern_.status == Status::kValid) modern ? FinishModern() : FinishClassic();
    return std::move(pattern_);
  }

 private:
  void ModernStep() {
    const char first = rest_[0];
    if (IsLetter(first)) {
      TakeLetters();
      if (first == 'p') {
        if (rest_.empty() || !IsLetter(rest_[0])) return Stop(Status::kInvalid);
        next_width_ = letters_.size();
        number_run_.reset();
        TakeLetters();
      }
      return AddModernField(letters_[0], static_cast<int>(letters_.size()));
    }
    rest_.remove_prefix(1);
    if (first == '\'') return AddQuoted();
    if (first == '[') return OpenSection();
    if (first == ']') return open_sections_.empty() ? Stop(Status::kInvalid) : CloseSection();
    if (first == '{' || first == '}' || first == '#') return Stop(Status::kInvalid);
    AddLiteral(first);
  }

  void ClassicStep() {
    const char first = rest_[0];
    if (IsLetter(first)) {
      TakeLetters();
      return AddClassicField(first, static_cast<int>(letters_.size()));
    }
    rest_.remove_prefix(1);
    if (first != '\'') return AddLiteral(first);
    if (!rest_.starts_with('\'')) return AddQuoted();
    rest_.remove_prefix(1);
    AddLiteral('\'');
  }

  void TakeLetters() {
    letters_ = rest_.substr(0, rest_.find_first_not_of(rest_[0]));
    rest_.remove_prefix(letters_.size());
  }

  // After the opening quote. Nothing between quotes stands for a quote, as two do within them.
  void AddQuoted() {
    for (bool empty = true; !rest_.empty(); empty = false) {
      const bool doubled = rest_.starts_with("''");
      const char c = rest_[0];
      rest_.remove_prefix(doubled ? 2 : 1);
      const bool closes = c == '\'' && !doubled;
      if (!closes || empty) AddLiteral(c);
      if (closes) return;
    }
    Stop(Status::kInvalid);
  }

  void AddModernField(char letter, int count) {
    const TimeField field = CommonField(letter).value_or(kYear);
    const int version = host_.jvm().feature_version;
    const auto require = [&](bool valid) {
      if (!valid) Stop(Status::kInvalid);
    };
    switch (letter) {
      case 'u':
      case 'y':
      case 'Y':
        if (count == 2) return AddNumber(field, 2, 2, Sign::kNever, Kind::kShortYear);
        return AddNumber(field, count, kAnyDigits, count < 4 ? Sign::kMinus : Sign::kPlusIfLonger);
      case 'M':
      case 'L':
      case 'Q':
      case 'q':
        require(count <= 5);
        return count <= 2 ? AddSmallNumber(field == kMonth ? kMonth : kQuarter, count)
                          : AddName(field == kMonth ? kMonth : kQuarter);
      case 'c':
      case 'e':
        require(count <= 5 && (letter == 'e' || count != 2));
        return count <= 2 ? AddNumber(kLocalWeekday, count, count) : AddName(kWeekday);
      case 'E':
      case 'G':
      case 'a':
        require(count <= (letter == 'a' ? 1 : 5));
        return AddName(field);
      case 'B':
        require(version >= 16 && (count == 1 || count == 4 || count == 5));
        return AddName(kMinuteOfDay);
      case 'd':
      case 'h':
      case 'H':
      case 'k':
      case 'K':
      case 'm':
      case 's':
        require(count <= 2);
        return AddSmallNumber(field, count);
      case 'D':
        require(count <= 3);
        return count == 1 ? AddSmallNumber(field, 1) : AddNumber(field, count, 3);
      case 'F':
        require(count == 1);
        return AddSmallNumber(version >= 19 ? kAlignedWeek : kAlignedDay, 1);
      case 'w':
      case 'W':
        require(count <= (letter == 'w' ? 2 : 1));
        return AddNumber(field, count, letter == 'w' ? 2 : 1);
      case 'S':
        require(count <= 9);
        return AddNumber(kNano, count, count, Sign::kNever, Kind::kFraction);
      case 'g':
        return AddNumber(kModifiedJulianDay, count, kAnyDigits, Sign::kMinus);
      case 'A':
        return AddNumber(kMilliOfDay, count, kAnyDigits);
      case 'n':
      case 'N':
        return AddNumber(letter == 'n' ? kNano : kNanoOfDay, count, kAnyDigits);
      case 'X':
      case 'x':
      case 'Z':
        require(count <= 5);
        return Add(
            {.kind = letter == 'Z' && count == 4 ? Kind::kZone : Kind::kOffset, .field = kOffset});
      case 'z':
        require(count <= 4);
        return Add({.kind = Kind::kZone, .field = kOffset});
      case 'V':
      case 'v':
      case 'O':
        require(letter == 'V' ? count == 2 : count == 1 || count == 4);
        return Add({.kind = Kind::kZone, .field = kOffset});
      default:
        return Stop(Status::kInvalid);
    }
  }

  void AddClassicField(char letter, int count) {
    constexpr int kMostLetters = 200;
    if (count > kMostLetters) return Stop(Status::kExotic);
    if (letter == 'z') return Add({.kind = Kind::kZone, .field = kDaylight});
    if (letter == 'X' && count > 3) return Stop(Status::kInvalid);
    if (letter == 'Z' || letter == 'X') return Add({.kind = Kind::kOffset, .field = kOffset});
    std::optional<TimeField> field = CommonField(letter);
    if (letter == 'u') field = kWeekday;
    if (letter == 'F') field = kAlignedWeek;
    if (letter == 'S') field = kMilli;
    if (!field) return Stop(Status::kInvalid);
    if (letter == 'G' || letter == 'E' || letter == 'a' || (field == kMonth && count > 2)) {
      return AddName(*field);
    }
    if (!pattern_.parts.empty()) pattern_.parts.back().abuts = true;
    const bool is_short = (letter | 0x20) == 'y' && count == 2;
    Add({.kind = is_short ? Kind::kShortYear : Kind::kNumber,
         .field = *field,
         .least_digits = count});
  }

  void AddSmallNumber(TimeField field, int count) {
    count == 1 ? AddNumber(field, 1, kAnyDigits, Sign::kMinus) : AddNumber(field, 2, 2);
  }

  // The first of a run of numbers leaves digits to the others, if they all have a fixed width.
  void AddNumber(TimeField field, int least, int most, Sign sign = Sign::kNever,
                 Kind kind = Kind::kNumber) {
    constexpr int kMostLetters = 10;
    if (least > kMostLetters) return Stop(Status::kExotic);
    size_t first = pattern_.parts.size();
    if (number_run_) {
      PatternPart& leader = pattern_.parts[*number_run_];
      // Java throws ClassCastException.
      if (leader.padded_width > 0) return Stop(Status::kExotic);
      leader.spared_digits = least == most ? leader.spared_digits + most : 0;
      if (least == most) first = *number_run_;
    }
    Add({.kind = kind, .field = field, .sign = sign, .least_digits = least, .most_digits = most});
    number_run_ = first;
  }

  void AddName(TimeField field) { Add({.kind = Kind::kName, .field = field}); }

  void Add(PatternPart part) {
    part.text = letters_;
    part.padded_width = std::exchange(next_width_, 0);
    pattern_.fields |= BitOf(part.field);
    pattern_.parts.push_back(std::move(part));
    Break();
  }

  void AddLiteral(char byte) {
    if (!in_literal_) pattern_.parts.emplace_back();
    pattern_.parts.back().text += byte;
    Break();
    in_literal_ = true;
  }

  void OpenSection() {
    if (open_sections_.size() == kDeepestSection) return Stop(Status::kExotic);
    open_sections_.push_back(pattern_.parts.size());
    pattern_.parts.push_back({.kind = Kind::kOptional});
    Break();
  }

  void CloseSection() {
    pattern_.parts[open_sections_.back()].end = pattern_.parts.size();
    open_sections_.pop_back();
    Break();
  }

  void Break() {
    in_literal_ = false;
    number_run_.reset();
  }

  void Stop(Status status) {
    if (pattern_.status == Status::kValid) pattern_.status = status;
  }

  void FinishModern() {
    for (PatternPart& part : pattern_.parts) {
      if (part.kind == Kind::kName) part.names = locale_.Names(Dialect::kModern, part.text, host_);
    }
    if (std::ranges::any_of(std::array{kLocalWeekday, kWeekYear, kWeekOfYear, kWeekOfMonth},
                            [&](TimeField field) { return pattern_.has(field); })) {
      pattern_.weeks = locale_.facts(host_).modern_weeks;
    }
  }

  void FinishClassic() {
    if (!locale_.facts(host_).plain) return Stop(Status::kExotic);
    pattern_.weeks = locale_.facts(host_).classic_weeks;
    const auto field_count = std::ranges::count_if(
        pattern_.parts, [](const PatternPart& part) { return part.kind != Kind::kLiteral; });
    for (PatternPart& part : pattern_.parts) {
      if (part.kind != Kind::kName && part.kind != Kind::kZone) continue;
      // A month that stands alone may have another name.
      const std::string letters = (field_count > 1 ? "S|" : "") + part.text.substr(0, 4);
      part.names = locale_.Names(Dialect::kClassic, letters, host_);
    }
  }

  TimePattern pattern_;
  std::string_view rest_;
  TimeLocale& locale_;
  Host& host_;

  std::string_view letters_;  // Of the field in hand.
  size_t next_width_ = 0;
  bool in_literal_ = false;
  std::optional<size_t> number_run_;  // The first of the numbers that the parts end with.
  std::vector<size_t> open_sections_;
};

}  // namespace

TimePattern TimePattern::Compile(Dialect dialect, std::string_view text, TimeLocale& locale,
                                 Host& host) {
  if (text.size() > kLongestPattern) return {.dialect = dialect, .status = Status::kExotic};
  Arena arena;
  return Compiler(dialect, RepairUtf8(text, arena), locale, host).Run();
}

}  // namespace millrace
