// Casts of text to booleans, numbers and times. Flink counterpart: BinaryStringDataUtil.
#include <algorithm>
#include <string_view>
#include <utility>

#include "functions/ascii.h"
#include "functions/cast/rules.h"
#include "functions/number/float_text.h"
#include "functions/number/number_text.h"
#include "functions/number/numbers.h"
#include "functions/time/time_text.h"
#include "functions/time/zones.h"

namespace millrace {
namespace {

bool IsSpace(char c) { return c == ' '; }
bool IsBlank(char c) { return c == ' ' || c == '\n' || c == '\t'; }

template <bool kSkips(char)>
std::string_view Trim(std::string_view text) {
  while (!text.empty() && kSkips(text.front())) text.remove_prefix(1);
  while (!text.empty() && kSkips(text.back())) text.remove_suffix(1);
  return text;
}

std::optional<bool> ToBoolean(std::string_view text) {
  char lower[8];
  if (text.size() >= sizeof(lower)) return std::nullopt;
  for (size_t i = 0; i < sizeof(lower); ++i) {
    const char c = i < text.size() ? text[i] : ' ';
    lower[i] = static_cast<char>(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
  }
  const std::string_view word(lower, text.size());
  if (word == "true" || word == "t" || word == "yes" || word == "y" || word == "1") return true;
  if (word == "false" || word == "f" || word == "no" || word == "n" || word == "0") return false;
  return std::nullopt;
}

// A fraction is dropped, and needs no digit on either side of its point.
template <typename T>
std::optional<T> ToInteger(std::string_view text) {
  text = Trim<IsSpace>(text);
  if (text.empty()) return std::nullopt;
  const bool minus = TakeSign(text);
  if (text.empty()) return std::nullopt;
  uint64_t magnitude = 0;
  size_t at = 0;
  for (; at < text.size() && IsAsciiDigit(text[at]); ++at) {
    if (magnitude >= uint64_t{1} << 60) return std::nullopt;
    magnitude = magnitude * 10 + static_cast<uint64_t>(text[at] - '0');
  }
  if (at < text.size() &&
      (text[at] != '.' || !std::ranges::all_of(text.substr(at + 1), IsAsciiDigit))) {
    return std::nullopt;
  }
  if (magnitude > uint64_t{std::numeric_limits<T>::max()} + (minus ? 1 : 0)) return std::nullopt;
  return static_cast<T>(minus ? 0 - magnitude : magnitude);
}

// Flink's own parser, for up to 18 bytes and digits. It needs no digit, and overlooks any one
// character after the number. It checks the precision before it rounds, counting leading zeros.
std::optional<int64_t> ToShortDecimal(std::string_view text, int precision, int scale) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  const bool minus = TakeSign(text);
  if (text.empty()) return std::nullopt;

  size_t at = 0;
  int64_t digits = 0;
  const auto take_digits = [&] {
    const size_t first = at;
    for (; at < text.size() && IsAsciiDigit(text[at]); ++at) {
      digits = digits * 10 + (text[at] - '0');
    }
    return static_cast<int>(at - first);
  };
  const int whole = take_digits();
  int places = 0;
  if (at < text.size() && text[at] == '.') {
    ++at;
    places = take_digits();
    if (at < text.size() && text[at] == '.') return std::nullopt;
  }

  int exponent = 0;
  if (at + 1 < text.size() && (text[at] == 'e' || text[at] == 'E')) {
    text.remove_prefix(at + 1);
    const int sign = TakeSign(text) ? -1 : 1;
    if (text.empty()) return std::nullopt;
    for (at = 0; at < text.size() && IsAsciiDigit(text[at]); ++at) {
      if (exponent < 40) exponent = exponent * 10 + (text[at] - '0');
    }
    exponent *= sign;
  }
  if (at < text.size() && !std::ranges::all_of(text.substr(at + 1), IsBlank)) return std::nullopt;

  const int zeros = exponent + scale - places;
  if (whole + places + zeros > precision || zeros < -Type::kMaxCompactDecimalPrecision) {
    return std::nullopt;
  }
  const auto unit = static_cast<int64_t>(kPowersOfTen[zeros < 0 ? -zeros : zeros]);
  digits = zeros >= 0 ? digits * unit : (digits + unit / 2) / unit;
  return minus ? -digits : digits;
}

// Turns the results of a parser, which are empty where Flink throws, into those of the cast.
class Outcome {
 public:
  explicit Outcome(OnCastFailure on_failure) : throws_(on_failure == OnCastFailure::kThrow) {}

  template <typename T>
  Partial<T> operator()(std::optional<T> parsed) const {
    if (!parsed && throws_) return kLeaveToJvm;
    return parsed;
  }
  // `finish` takes a parsed value.
  template <typename T, typename Finish>
  auto operator()(Partial<T> parsed, Finish finish) const -> Partial<decltype(finish(T{}))> {
    if (parsed.value) return finish(*parsed.value);
    if (parsed.deferred || throws_) return kLeaveToJvm;
    return std::nullopt;
  }

  KernelTraits traits(KernelTraits parser = {}) const {
    parser.can_fail = throws_;
    parser.can_defer = parser.can_defer || throws_;
    return parser;
  }

 private:
  bool throws_;
};

template <auto kParse>
Binding BindParser(Outcome outcome) {
  return BindRows([outcome](std::string_view text) { return outcome(kParse(text)); },
                  outcome.traits());
}

Binding BindDecimalParser(const Type& to, Outcome outcome) {
  const KernelTraits traits = outcome.traits({.can_defer = true});
  const auto parse_long = [p = to.precision, s = to.scale](std::string_view text) {
    return ParseBigDecimal(Trim<IsBlank>(text), p, s);
  };
  if (to.layout() == Layout::kBits128) {
    const auto parse = [=](std::string_view text) {
      return outcome(parse_long(text), [](Int128 value) { return value; });
    };
    return BindRows(parse, traits);
  }
  const auto parse = [=, p = to.precision, s = to.scale](std::string_view text) {
    if (text.size() <= Type::kMaxCompactDecimalPrecision) {
      return outcome(ToShortDecimal(text, p, s));
    }
    return outcome(parse_long(text), [](Int128 value) { return static_cast<int64_t>(value); });
  };
  return BindRows(parse, traits);
}

Binding BindTimestampParser(const CastSite& site, Outcome outcome) {
  const int precision = site.to.precision;
  const KernelTraits traits = outcome.traits();
  if (site.to.id == TypeId::kTimestamp) {
    return BindRows(
        [=](std::string_view text) { return outcome(ParseSqlTimestamp(text, precision)); }, traits);
  }
  auto parse = [=, zone = SessionZone(site.settings)](KernelCall& call, std::string_view text) {
    return outcome(Partial<Timestamp>(ParseSqlTimestamp(text, precision)),
                   [&](Timestamp wall) { return zone.Get(call.host).ToEpoch(wall); });
  };
  return BindRows(std::move(parse), traits);
}

}  // namespace

MaybeBinding BindCastFromText(const CastSite& site) {
  const Outcome outcome(site.on_failure);
  switch (site.to.id) {
    case TypeId::kBoolean:
      return BindParser<ToBoolean>(outcome);
    case TypeId::kTinyInt:
      return BindParser<ToInteger<int8_t>>(outcome);
    case TypeId::kSmallInt:
      return BindParser<ToInteger<int16_t>>(outcome);
    case TypeId::kInt:
      return BindParser<ToInteger<int32_t>>(outcome);
    case TypeId::kBigInt:
      return BindParser<ToInteger<int64_t>>(outcome);
    case TypeId::kFloat:
      return BindParser<ParseFloat>(outcome);
    case TypeId::kDouble:
      return BindParser<ParseDouble>(outcome);
    case TypeId::kDecimal:
      return BindDecimalParser(site.to, outcome);
    case TypeId::kDate:
    case TypeId::kTime: {
      const bool date = site.to.id == TypeId::kDate;
      const auto parse =
          [=, unit = date ? 1 : MillisPerUnit(site.to.precision)](std::string_view text) {
            return outcome(date ? ParseSqlDate(text) : ParseSqlTime(text),
                           [=](int32_t value) { return value - value % unit; });
          };
      return BindRows(parse, outcome.traits({.can_defer = true}));
    }
    case TypeId::kTimestamp:
    case TypeId::kTimestampLtz:
      return BindTimestampParser(site, outcome);
    default:
      return std::nullopt;
  }
}

}  // namespace millrace
