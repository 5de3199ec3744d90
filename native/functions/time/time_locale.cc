#include "functions/time/time_locale.h"

#include <algorithm>

#include "core/json.h"
#include "functions/text.h"

namespace millrace {
namespace {

char32_t Fold(char32_t code, const FieldNames& names) {
  if (code < 0x80) return code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code;
  for (const auto& [from, to] : names.folds) {
    if (from == code) return to;
  }
  return code;
}

// The bytes of `text` that spell `name`, or 0.
size_t MatchFolded(std::string_view text, std::string_view name, const FieldNames& names) {
  size_t in_text = 0;
  for (size_t in_name = 0; in_name < name.size();) {
    if (in_text == text.size()) return 0;
    if (Fold(NextCodePoint(text, in_text), names) != NextCodePoint(name, in_name)) return 0;
  }
  return in_text;
}

FieldNames ReadNames(const Json& json) {
  FieldNames names;
  for (const Json& name : json["printed"].items()) {
    names.printed.push_back(name.AsString());
    names.longest = std::max(names.longest, name.AsString().size());
  }
  for (const Json& pair : json["parsed"].items()) {
    names.parsed.emplace_back(pair.items()[0].AsString(), pair.items()[1].AsInt());
  }
  names.ignores_case = !json["folds"].is_null();
  for (const Json& pair : json["folds"].items()) {
    names.folds.emplace_back(pair.items()[0].AsInt(), pair.items()[1].AsInt());
  }
  return names;
}

WeekRule ReadWeekRule(const Json& json) {
  return {json["firstWeekday"].AsInt(), json["leastDays"].AsInt()};
}

std::optional<int32_t> OptionalInt(const Json& json) {
  return json.is_null() ? std::nullopt : std::optional(json.AsInt());
}

}  // namespace

std::optional<FieldNames::Match> FieldNames::Find(std::string_view text) const {
  if (text.empty()) return std::nullopt;
  for (const auto& [name, value] : parsed) {
    if (ignores_case) {
      if (const size_t size = MatchFolded(text, name, *this); size > 0) return Match{value, size};
    } else if (text[0] == name[0] && text.starts_with(name)) {
      return Match{value, name.size()};
    }
  }
  return std::nullopt;
}

bool LocaleFacts::StartsWithForeignDigit(std::string_view text) const {
  if (text.empty() || (text[0] & 0x80) == 0) return false;
  size_t offset = 0;
  const char32_t code = NextCodePoint(text, offset);
  const auto above = std::ranges::upper_bound(foreign_zeros, code);
  return above != foreign_zeros.begin() && code - above[-1] < 10;
}

const TimeZone& TimeLocale::standard_time(Host& host) {
  if (standard_time_ == nullptr) standard_time_ = StandardTime(zone_.Name(host), host);
  return *standard_time_;
}

const Zone& TimeLocale::default_zone(Host& host) {
  if (default_zone_ == nullptr)
    default_zone_ = FindZone(host.AskJvm("time/default-zone", ""), host);
  return *default_zone_;
}

std::shared_ptr<const FieldNames> TimeLocale::Names(Dialect dialect, std::string_view letters,
                                                    Host& host) {
  return names_.Get(Subject(dialect, letters, host), [&](std::string_view subject) {
    return std::make_shared<const FieldNames>(
        ReadNames(Json::Parse(host.AskJvm("time/names", subject))));
  });
}

// Little follows a zone in most texts, so there are few different questions.
const ZoneMention& TimeLocale::FindMention(Dialect dialect, std::string_view letters,
                                           std::string_view text, Host& host) {
  constexpr size_t kLongestMention = 256;
  size_t size = std::min(text.size(), kLongestMention);
  while (size < text.size() && IsContinuation(text[size])) ++size;
  const std::string question =
      Subject(dialect, letters, host).append(" ").append(text.substr(0, size));
  return mentions_.Get(question, [&](std::string_view subject) {
    const Json json = Json::Parse(host.AskJvm("time/mention", subject));
    ZoneMention mention;
    mention.size = json["size"].AsInt();
    mention.offset = OptionalInt(json["offset"]);
    if (mention.offset || json["zone"].is_null()) return mention;
    mention.zone = FindZone(json["zone"].AsString(), host);
    mention.saving = OptionalInt(json["saving"]);
    if (mention.saving) mention.standard = StandardTime(json["zone"].AsString(), host);
    return mention;
  });
}

const LocaleFacts& TimeLocale::LoadFacts(Host& host) {
  const Json json = Json::Parse(host.AskJvm("time/locale", ""));
  const std::vector<int> zeros = json["foreignZeros"].AsInts();
  return facts_.emplace(LocaleFacts{.modern_weeks = ReadWeekRule(json["modernWeeks"]),
                                    .classic_weeks = ReadWeekRule(json["classicWeeks"]),
                                    .plain = json["plain"].AsBool(),
                                    .minus = json["minus"].AsString(),
                                    .exponent = json["exponent"].AsString(),
                                    .not_a_number = json["notANumber"].AsString(),
                                    .infinity = json["infinity"].AsString(),
                                    .foreign_zeros = {zeros.begin(), zeros.end()},
                                    .century_start = json["centuryStart"].AsInt64(),
                                    .century_start_year = json["centuryStartYear"].AsInt()});
}

std::shared_ptr<const TimeZone> TimeLocale::StandardTime(std::string_view zone, Host& host) {
  return standard_times_.Get(zone, [&](std::string_view name) {
    return std::make_shared<const TimeZone>(
        TimeZone::FromJson(Json::Parse(host.AskJvm("time/standard-time", name))));
  });
}

std::string TimeLocale::Subject(Dialect dialect, std::string_view letters, Host& host) {
  if (zone_name_.empty()) zone_name_ = zone_.Name(host);
  return ((dialect == Dialect::kModern ? "modern " : "classic ") + zone_name_ + ' ')
      .append(letters);
}

}  // namespace millrace
