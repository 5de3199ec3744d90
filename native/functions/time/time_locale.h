// What patterns take from the JVM's default locale, and the zone that they are used in. Each fact
// is asked for when it is first needed. Java counterpart: TimeFacts and TimeNames.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/host.h"
#include "functions/time/classic_calendar.h"
#include "functions/time/text_cache.h"
#include "functions/time/zones.h"

namespace millrace {

// The two kinds of pattern.
enum class Dialect : uint8_t {
  kModern,   // java.time.format.DateTimeFormatter's
  kClassic,  // java.text.SimpleDateFormat's
};

// The names of a field's values, such as months.
struct FieldNames {
  struct Match {
    int value;
    size_t size;
  };
  // The longest name that the text begins with. Requires: valid UTF-8.
  std::optional<Match> Find(std::string_view text) const;

  std::vector<std::string> printed;  // By value.
  size_t longest = 0;
  std::vector<std::pair<std::string, int>> parsed;  // The longest first.
  // If so, `parsed` is in lower case, and `folds` has the letters beyond ASCII that become one of
  // its.
  bool ignores_case = false;
  std::vector<std::pair<char32_t, char32_t>> folds;
};

struct LocaleFacts {
  // Whether the text begins with a digit beyond ASCII. Requires: valid UTF-8.
  bool StartsWithForeignDigit(std::string_view text) const;

  WeekRule modern_weeks;
  WeekRule classic_weeks;
  // SimpleDateFormat has the usual calendar and digits, and signs only before numbers.
  bool plain = true;
  std::string minus;
  std::string exponent;
  std::string not_a_number;
  std::string infinity;
  std::vector<char32_t> foreign_zeros;
  // SimpleDateFormat puts a year of two digits in the century that begins then.
  int64_t century_start = 0;
  int century_start_year = 0;
};

// A zone that is spelled out in a text.
struct ZoneMention {
  static constexpr int kAbsent = -1;
  static constexpr int kUnsure = -2;

  int size = kAbsent;
  std::optional<int32_t> offset;
  // These are SimpleDateFormat's alone. With `saving`, a time is that far ahead of `standard`.
  std::shared_ptr<const Zone> zone;
  std::optional<int32_t> saving;
  std::shared_ptr<const TimeZone> standard;
};

class TimeLocale {
 public:
  explicit TimeLocale(SessionZone zone) : zone_(std::move(zone)) {}

  const Zone& zone(Host& host) const { return zone_.Get(host); }
  // The zone's classic offsets without daylight saving.
  const TimeZone& standard_time(Host& host);
  // TimeZone.getDefault()
  const Zone& default_zone(Host& host);

  const LocaleFacts& facts(Host& host) { return facts_ ? *facts_ : LoadFacts(host); }
  // `letters` is a pattern that ends with the field.
  std::shared_ptr<const FieldNames> Names(Dialect dialect, std::string_view letters, Host& host);
  // What the pattern `letters` makes of the start of `text`. The result lasts until the next call.
  const ZoneMention& FindMention(Dialect dialect, std::string_view letters, std::string_view text,
                                 Host& host);

 private:
  const LocaleFacts& LoadFacts(Host& host);
  std::shared_ptr<const TimeZone> StandardTime(std::string_view zone, Host& host);
  std::string Subject(Dialect dialect, std::string_view letters, Host& host);

  SessionZone zone_;
  std::string zone_name_;
  std::shared_ptr<const TimeZone> standard_time_;
  std::shared_ptr<const Zone> default_zone_;
  std::optional<LocaleFacts> facts_;
  TextCache<std::shared_ptr<const FieldNames>> names_;
  TextCache<std::shared_ptr<const TimeZone>> standard_times_;
  TextCache<ZoneMention> mentions_;
};

}  // namespace millrace
