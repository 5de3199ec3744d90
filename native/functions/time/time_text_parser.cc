// The parsers of time_text.h: dates, times and timestamps as CAST reads them.
#include <algorithm>
#include <limits>

#include "functions/ascii.h"
#include "functions/time/digits.h"
#include "functions/time/flink_calendar.h"
#include "functions/time/time_text.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

// Reads the numbers between the separators of a date or a time.
class Pieces {
 public:
  explicit Pieces(std::string_view text) : text_(text) {}

  int Read(size_t from, size_t to) {
    const std::string_view digits = WithoutOuterBlanks(text_.substr(from, to - from));
    constexpr int64_t kTooLarge = int64_t{1} << 31;
    int64_t value = 0;
    for (const char c : digits) {
      malformed = malformed || !IsAsciiDigit(c);
      value = std::min(value * 10 + (c & 15), kTooLarge);
    }
    malformed = malformed || digits.empty();
    overflows = overflows || (!malformed && value == kTooLarge);
    return static_cast<int>(value);
  }

  // Reads from `from` to the next `separator`, or else to `end`. Then `from` is after the
  // separator, or npos, for which the result is `absent`.
  int ReadUpTo(char separator, size_t& from, size_t end, int absent) {
    if (from == std::string_view::npos) return absent;
    const size_t cut = text_.find(separator, from);
    const int value = Read(from, cut == text_.npos ? end : cut);
    from = cut == text_.npos ? cut : cut + 1;
    return value;
  }

  bool malformed = false;
  bool overflows = false;  // Before anything malformed.

 private:
  std::string_view text_;
};

// Anything but a digit counts as 0, and anything from '5' on in the fourth place rounds up.
int MillisOfFraction(std::string_view text) {
  int millis = text.size() > 3 && text[3] >= '5' ? 1 : 0;
  for (int i = 0; i < 3 && static_cast<size_t>(i) < text.size(); ++i) {
    if (IsAsciiDigit(text[i])) millis += (text[i] - '0') * static_cast<int>(TenToThe(2 - i));
  }
  return millis;
}

// Flink's pattern for a timestamp is "yyyy-[MM][M]-[dd][d][ [HH][H]:[mm][m]:[ss][s]]", with an
// optional fraction. So any field but the year may be missing.
class TimestampReader {
 public:
  static constexpr int kMissing = -1;
  static constexpr int kInvalid = std::numeric_limits<int>::max();

  explicit TimestampReader(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }

  bool Skip(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  int Year() {
    const bool plus = Skip('+');
    const size_t count = CountDigits(kMostDigits);
    return (plus ? count > 4 : count == 4) ? Take(count) : kInvalid;
  }

  // Two digits may be followed by the same number again.
  int Field() {
    const size_t count = CountDigits(kMostDigits + 2);
    if (count == 0) return kMissing;
    const int value = Take(std::min<size_t>(count, 2));
    return count <= 2 || Take(count - 2) == value ? value : kInvalid;
  }

  int Nanos() {
    if (!Skip('.')) return kMissing;
    const size_t count = CountDigits(9);
    return Take(count) * static_cast<int>(TenToThe(9 - static_cast<int>(count)));
  }

 private:
  static constexpr size_t kMostDigits = 19;

  size_t CountDigits(size_t most) const {
    size_t count = 0;
    while (count < most && count < rest_.size() && IsAsciiDigit(rest_[count])) ++count;
    return count;
  }

  int Take(size_t count) {
    int64_t value = 0;
    for (size_t i = 0; i < count; ++i)
      value = std::min<int64_t>(value * 10 + (rest_[i] - '0'), kInvalid);
    rest_.remove_prefix(count);
    return static_cast<int>(value);
  }

  std::string_view rest_;
};

struct TimestampFields {
  static constexpr int kMissing = TimestampReader::kMissing;

  CivilDate date = {};
  int hour = kMissing;
  int minute = kMissing;
  int second = kMissing;
  int nanos = kMissing;
};

bool ReadUsualDate(std::string_view text, CivilDate& date) {
  if (text.size() < 10 || text[4] != '-' || text[7] != '-') return false;
  date = {ReadTwoDigits(text.data()) * 100 + ReadTwoDigits(&text[2]), ReadTwoDigits(&text[5]),
          ReadTwoDigits(&text[8])};
  return (date.year | date.month | date.day) >= 0;
}

bool ReadUsualFields(std::string_view text, TimestampFields& fields) {
  if (text.size() < 19 || text[10] != ' ' || text[13] != ':' || text[16] != ':') return false;
  fields.hour = ReadTwoDigits(&text[11]);
  fields.minute = ReadTwoDigits(&text[14]);
  fields.second = ReadTwoDigits(&text[17]);
  TimestampReader reader(text.substr(19));
  fields.nanos = reader.Nanos();
  return reader.at_end() && (fields.hour | fields.minute | fields.second) >= 0 &&
         ReadUsualDate(text, fields.date);
}

bool ReadFields(std::string_view text, TimestampFields& fields) {
  fields = {};
  TimestampReader reader(text);
  const auto next = [&](char separator, int& field) {
    if (!reader.Skip(separator)) return false;
    field = reader.Field();
    return true;
  };
  fields.date.year = reader.Year();
  if (!next('-', fields.date.month) || !next('-', fields.date.day)) return false;
  if (next(' ', fields.hour)) {
    if (!next(':', fields.minute) || !next(':', fields.second)) return false;
    fields.nanos = reader.Nanos();
  }
  // A digit after "--" would be a negative month.
  return reader.at_end() && (fields.date.month >= 0 || fields.date.day < 0);
}

}  // namespace

Partial<int32_t> ParseSqlDate(std::string_view text) {
  CivilDate date = {};
  if (!ReadUsualDate(text, date) || (text.size() > 10 && text[10] != ' ')) {
    if (!text.starts_with(' ')) text = text.substr(0, text.find(' '));
    Pieces pieces(text);
    size_t from = 0;
    date.year = pieces.ReadUpTo('-', from, text.size(), 0);
    date.month = pieces.ReadUpTo('-', from, text.size(), 1);
    date.day = from == text.npos ? 1 : pieces.Read(from, text.size());
    if (pieces.overflows) return kLeaveToJvm;
    if (pieces.malformed) return std::nullopt;
  }
  if (date.year > 9999 || date.month < 1 || date.month > 12 || date.day < 1 ||
      date.day > DaysInMonth(date.year, date.month)) {
    return std::nullopt;
  }
  return static_cast<int32_t>(DaysOf(date));
}

// Flink adds the offset that may follow, rather than subtract it.
Partial<int32_t> ParseSqlTime(std::string_view text) {
  Pieces pieces(text);
  size_t end = text.find('-');
  if (end == text.npos) end = std::min(text.find('+'), text.size());
  int64_t offset = 0;
  if (end < text.size()) {
    size_t from = end + 1;
    offset = pieces.ReadUpTo(':', from, text.size(), 0) * kMillisPerHour;
    if (from != text.npos) offset += pieces.Read(from, text.size()) * kMillisPerMinute;
    if (text[end] == '-') offset = -offset;
  }
  size_t from = 0;
  const int hour = pieces.ReadUpTo(':', from, end, 0);
  const int minute = pieces.ReadUpTo(':', from, end, 0);
  const int second = pieces.ReadUpTo('.', from, end, 0);
  if (pieces.overflows) return kLeaveToJvm;
  if (pieces.malformed || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  const std::string_view fraction =
      from == text.npos ? "" : WithoutOuterBlanks(text.substr(from, end - from)).substr(0, 4);
  if (std::ranges::any_of(fraction, [](char c) { return (c & 0x80) != 0; })) return kLeaveToJvm;
  return static_cast<int32_t>(hour * kMillisPerHour + minute * kMillisPerMinute +
                              second * kMillisPerSecond + MillisOfFraction(fraction) + offset);
}

std::optional<Timestamp> ParseSqlTimestamp(std::string_view text, int precision) {
  TimestampFields fields;
  if (!ReadUsualFields(text, fields) && !ReadFields(text, fields)) return std::nullopt;
  auto [date, hour, minute, second, nanos] = fields;
  if (date.year < 1 || date.year > 999'999'999 || date.month == 0 || date.month > 12 ||
      date.day == 0 || date.day > 31 || hour > 24 || minute > 59 || second > 59) {
    return std::nullopt;
  }
  if (hour == 24) {
    const bool has_gap = (minute < 0 && second >= 0) || (second < 0 && nanos >= 0);
    if (has_gap || minute > 0 || second > 0 || nanos > 0) return std::nullopt;
    if (date.day < 0) hour = 0;
  }
  date.month = std::max(date.month, 1);
  date.day = std::clamp(date.day, 1, DaysInMonth(date.year, date.month));
  nanos = std::max(nanos, 0);
  if (nanos != 0) nanos -= nanos % static_cast<int>(TenToThe(9 - precision));
  const int64_t of_day = std::max(hour, 0) * kMillisPerHour +
                         std::max(minute, 0) * kMillisPerMinute +
                         std::max(second, 0) * kMillisPerSecond + nanos / kNanosPerMilli;
  return Timestamp{WrappingAdd(Wrap<std::multiplies<>>(DaysOf(date), kMillisPerDay), of_day),
                   nanos % kNanosPerMilli};
}

}  // namespace millrace
