// The functions that Flink builds on DateTimeFormatter: DATE_FORMAT of a timestamp, TO_TIMESTAMP,
// and TO_TIMESTAMP_LTZ of a text; also TO_DATE without a pattern.
// Flink counterparts: DateTimeUtils and ToTimestampLtzFunction.
#include <memory>

#include "core/json.h"
#include "functions/time/families.h"
#include "functions/time/pattern_kernel.h"
#include "functions/time/pattern_parsers.h"
#include "functions/time/time_text.h"

namespace millrace {
namespace {

using Text = std::string_view;

constexpr int kParsedPrecision = 3;
constexpr KernelTraits kThrowingParser = {.can_fail = true, .can_defer = true};

MaybeBinding BindDateFormat(const CallSite& site) {
  const Type& type = site.operand_type(0);
  if (!type.is_timestamp() || !AreTexts(site, 1)) return std::nullopt;
  const Settings settings = type.id == TypeId::kTimestampLtz ? site.settings : Settings();
  const auto kernel = [state =
                           PatternKernelState::Make(Dialect::kModern, settings)](KernelCall& call) {
    RowPrinter printer(*state, call);
    const TimeZone& zone = state->locale.zone(call.host).modern;
    ApplyToRows(call, [&](Timestamp time, Text pattern) -> Partial<Text> {
      if (!HasWallTime(time.millis)) return kLeaveToJvm;
      printer.Compiled(pattern);
      return printer.Print({{time.millis + zone.OffsetAt(time.millis), time.nanos}});
    });
  };
  return Binding{kernel, PatternTraits(site)};
}

// A text that does not match gets a second chance, and is NULL after that, as with a bad pattern.
// For impossible fields Flink throws, and TO_TIMESTAMP alone catches that.
Partial<Timestamp> Parse(const TimePattern& pattern, Text text, bool catches, TimeLocale& locale,
                         KernelCall& call) {
  if (pattern.status == TimePattern::Status::kInvalid) return std::nullopt;
  if (pattern.status == TimePattern::Status::kExotic) return kLeaveToJvm;
  text = AsJavaString(text, call.arena);
  ParsedTime parsed = ParseModern(pattern, text, locale, call.host);
  if (parsed.outcome == Outcome::kMismatch) parsed = ParseJdbc(text, locale, call.host);
  if (parsed.outcome == Outcome::kParsed) return parsed.time;
  if (parsed.outcome == Outcome::kUnsure || (parsed.outcome == Outcome::kImpossible && !catches)) {
    return kLeaveToJvm;
  }
  return std::nullopt;
}

// Neither function minds the session's zone.
MaybeBinding BindParseByPattern(const CallSite& site) {
  if (!AreTexts(site, 0)) return std::nullopt;
  const bool catches = site.type.id == TypeId::kTimestamp;
  const auto kernel = [state = PatternKernelState::Make(Dialect::kModern, Settings()),
                       catches](KernelCall& call) {
    PatternLookup patterns(*state, call.host);
    ApplyToRows(call, [&](Text text, Text pattern) {
      return Parse(patterns(pattern).pattern(), text, catches, state->locale, call);
    });
  };
  return Binding{kernel, {.can_fail = !catches, .can_defer = true}};
}

// Null where ZoneId.of throws.
std::shared_ptr<const Zone> FindZoneById(Text id, Host& host) {
  constexpr size_t kLongestId = 100;
  if (id.size() > kLongestId || !IsAscii(id)) return nullptr;
  const Json zone = Json::Parse(host.AskJvm("time/zone-id", id));
  if (zone.is_null()) return nullptr;
  if (zone.kind() == Json::Kind::kString) return FindZone(zone.AsString(), host);
  return std::make_shared<const Zone>(Zone{TimeZone(zone.AsInt()), TimeZone(zone.AsInt())});
}

MaybeBinding BindParseInZone(const CallSite& site) {
  if (!AreTexts(site, 0)) return std::nullopt;
  const auto kernel =
      [state = PatternKernelState::Make(Dialect::kModern, Settings()),
       known = std::make_shared<TextCache<std::shared_ptr<const Zone>>>()](KernelCall& call) {
        PatternLookup patterns(*state, call.host);
        BatchLookup zones(*known, [&](Text id) { return FindZoneById(id, call.host); });
        ApplyToRows(call, [&](Text text, Text pattern, Text id) -> Partial<Timestamp> {
          const Partial<Timestamp> wall =
              Parse(patterns(pattern).pattern(), text, false, state->locale, call);
          if (!wall.value) return wall;
          const std::shared_ptr<const Zone>& zone = zones(id);
          if (zone == nullptr) return std::nullopt;
          return zone->ToEpoch(*wall.value);
        });
      };
  return Binding{kernel, kThrowingParser};
}

std::optional<Timestamp> ToTimestamp(Text text) {
  return ParseSqlTimestamp(text, kParsedPrecision);
}

MaybeBinding BindParseOrThrow(const CallSite& site) {
  if (!AreTexts(site, 0)) return std::nullopt;
  return BindRows(
      [](Text text) -> Partial<Timestamp> {
        const std::optional<Timestamp> time = ToTimestamp(text);
        if (!time) return kLeaveToJvm;
        return time;
      },
      kThrowingParser);
}

MaybeBinding BindToDate(const CallSite& site) {
  if (!AreTexts(site, 0)) return std::nullopt;
  return BindRows<ParseSqlDate>(kThrowingParser);
}

}  // namespace

void RegisterModernPatternFunctions(FunctionRegistry& registry) {
  registry.Add("DATE_FORMAT", 2, BindDateFormat);
  registry.Add("TO_DATE", 1, BindToDate);
  registry.AddScalar<ToTimestamp>("TO_TIMESTAMP");
  registry.Add("TO_TIMESTAMP", 2, BindParseByPattern);
  registry.Add("TO_TIMESTAMP_LTZ", 1, BindParseOrThrow);
  registry.Add("TO_TIMESTAMP_LTZ", 2, BindParseByPattern);
  registry.Add("TO_TIMESTAMP_LTZ", 3, BindParseInZone);
}

}  // namespace millrace
