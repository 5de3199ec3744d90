// Reads "yyyy-[m]m-[d]d[ h:m:s[.f]]" as java.sql does: leniently, and by way of an instant in the
// JVM's default zone.
#include <algorithm>
#include <limits>

#include "functions/ascii.h"
#include "functions/time/digits.h"
#include "functions/time/pattern_parsers.h"

namespace millrace {
namespace {

class JdbcReader {
 public:
  explicit JdbcReader(std::string_view text) : rest_(text) {}

  bool at_end() const { return at_end_; }
  bool failed() const { return failed_; }

  // What Integer.parseInt makes of the text up to `separator`, or to the end.
  int Number(char separator, size_t least_size = 1, size_t most_size = std::string_view::npos) {
    std::string_view text = Piece(separator);
    failed_ = failed_ || text.size() < least_size || text.size() > most_size;
    const bool minus = TakeSign(text);
    return static_cast<int>(minus ? -Digits(text, kLargestInt + 1) : Digits(text, kLargestInt));
  }

  int Nanos() {
    failed_ = failed_ || rest_.size() > 9;
    const int64_t digits = Digits(rest_, kLargestInt);
    return failed_ ? 0 : static_cast<int>(digits * TenToThe(9 - static_cast<int>(rest_.size())));
  }

 private:
  static constexpr int64_t kLargestInt = std::numeric_limits<int32_t>::max();

  std::string_view Piece(char separator) {
    const std::string_view piece = rest_.substr(0, rest_.find(separator));
    at_end_ = piece.size() == rest_.size();
    rest_.remove_prefix(piece.size() + (at_end_ ? 0 : 1));
    return piece;
  }

  int64_t Digits(std::string_view text, int64_t most) {
    int64_t value = 0;
    failed_ = failed_ || text.empty();
    for (size_t i = 0; i < text.size() && !failed_; ++i) {
      value = value * 10 + (text[i] - '0');
      failed_ = !IsAsciiDigit(text[i]) || value > most;
    }
    return value;
  }

  std::string_view rest_;
  bool at_end_ = false;
  bool failed_ = false;
};

bool HasForeignDigit(std::string_view text, const LocaleFacts& facts) {
  for (size_t i = 0; i < text.size(); i += CharSize(text[i])) {
    if (facts.StartsWithForeignDigit(text.substr(i))) return true;
  }
  return false;
}

}  // namespace

ParsedTime ParseJdbc(std::string_view text, TimeLocale& locale, Host& host) {
  if (!IsAscii(text) && HasForeignDigit(text, locale.facts(host))) return {Outcome::kUnsure};
  JdbcReader reader(WithoutOuterBlanks(text));
  const CivilDate date = {reader.Number('-', 4, 4), reader.Number('-', 1, 2),
                          reader.Number(' ', 1, 2)};
  if (reader.failed() || date.month < 1 || date.month > 12 || date.day < 1 || date.day > 31) {
    return {Outcome::kMismatch};
  }
  const bool has_time = !reader.at_end();
  int64_t time = 0;
  int nanos = 0;
  if (has_time) {
    time = reader.Number(':') * kMillisPerHour;
    time += reader.Number(':') * kMillisPerMinute;
    time += reader.Number('.') * kMillisPerSecond;
    if (!reader.at_end()) nanos = reader.Nanos();
    if (reader.failed()) return {Outcome::kMismatch};
  }

  int64_t wall = DaysOf(date) * kMillisPerDay + time;
  if (date.year <= kReformYear || wall < DaysOf({kReformYear + 1, 1, 1}) * kMillisPerDay) {
    // Java overflows into the next day of the Julian calendar.
    if (date.year < 1 || date.year == kReformYear || time < 0 || time >= kMillisPerDay ||
        date.day > DaysInMonth(date.year, date.month)) {
      return {Outcome::kUnsure};
    }
  }
  const TimeZone& zone = locale.default_zone(host).classic;
  wall = zone.ToWall(zone.ToEpoch(wall));
  if (!has_time) wall -= FloorMod(wall, kMillisPerDay);
  return {Outcome::kParsed, {wall + nanos / kNanosPerMilli, nanos % kNanosPerMilli}};
}

}  // namespace millrace
