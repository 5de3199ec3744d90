// The functions that Flink builds on SimpleDateFormat: FROM_UNIXTIME, UNIX_TIMESTAMP, CONVERT_TZ,
// TO_DATE with a pattern, and DATE_FORMAT of a text. Flink counterpart: DateTimeUtils.
#include <limits>
#include <memory>
#include <utility>

#include "functions/number/numbers.h"
#include "functions/time/families.h"
#include "functions/time/operands.h"
#include "functions/time/pattern_kernel.h"
#include "functions/time/pattern_parsers.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

using Text = std::string_view;

constexpr Text kDefaultPattern = "yyyy-MM-dd HH:mm:ss";
constexpr int64_t kUnparsed = std::numeric_limits<int64_t>::min();

Binding WithDefaultPattern(Binding binding) {
  return WithDefaultSecondOperand(std::move(binding), &kDefaultPattern, Layout::kBytes);
}

ParsedTime Parse(const TimePattern& pattern, Text text, const Zone& zone, TimeLocale& locale,
                 KernelCall& call) {
  if (pattern.status != TimePattern::Status::kValid) return {Outcome::kUnsure};
  return ParseClassic(pattern, AsJavaString(text, call.arena), zone, locale, call.host);
}

Partial<Text> Print(RowPrinter& printer, Text pattern, int64_t epoch, const Zone& zone,
                    TimeLocale& locale, Host& host) {
  if (!HasWallTime(epoch)) return kLeaveToJvm;
  const int64_t offset = zone.classic.OffsetAt(epoch);
  const bool daylight = printer.Compiled(pattern).has(TimeField::kDaylight) &&
                        locale.standard_time(host).OffsetAt(epoch) != offset;
  return printer.Print({{epoch + offset, 0}, offset, daylight});
}

MaybeBinding BindFromUnixTime(const CallSite& site) {
  if (!IsInteger(site.operand_type(0)) || !AreTexts(site, 1)) return std::nullopt;
  const auto kernel =
      [state = PatternKernelState::Make(Dialect::kClassic, site.settings)](KernelCall& call) {
        RowPrinter printer(*state, call);
        const Zone& zone = state->locale.zone(call.host);
        ApplyToRows(call, [&](int64_t seconds, Text pattern) {
          const int64_t epoch = Wrap<std::multiplies<>>(seconds, kMillisPerSecond);
          return Print(printer, pattern, epoch, zone, state->locale, call.host);
        });
      };
  std::vector<Type> types = {Type::Of(TypeId::kBigInt)};
  if (site.operands.size() > 1) types.push_back(site.operand_type(1));
  return WithOperandTypes(WithDefaultPattern({kernel, PatternTraits(site)}), site,
                          std::move(types));
}

// `finish` takes the epoch time, or kUnparsed.
template <typename Result>
Binding BindParser(const CallSite& site, const Settings& settings, Result (*finish)(int64_t)) {
  const auto kernel = [state = PatternKernelState::Make(Dialect::kClassic, settings),
                       finish](KernelCall& call) {
    PatternLookup patterns(*state, call.host);
    const Zone& zone = state->locale.zone(call.host);
    ApplyToRows(call, [&](Text text, Text pattern) -> Partial<Result> {
      const ParsedTime parsed = Parse(patterns(pattern).pattern(), text, zone, state->locale, call);
      if (parsed.outcome == Outcome::kUnsure) return kLeaveToJvm;
      return finish(parsed.outcome == Outcome::kParsed ? parsed.time.millis : kUnparsed);
    });
  };
  return WithDefaultPattern({kernel, PatternTraits(site)});
}

MaybeBinding BindUnixTimestamp(const CallSite& site) {
  if (!AreTexts(site, 0)) return std::nullopt;
  return BindParser<int64_t>(site, site.settings, [](int64_t epoch) {
    return epoch == kUnparsed ? kUnparsed : epoch / kMillisPerSecond;
  });
}

// A text that does not match gives a date too: what is left of that of kUnparsed.
MaybeBinding BindToDate(const CallSite& site) {
  if (!AreTexts(site, 0)) return std::nullopt;
  return BindParser<int32_t>(site, Settings(), [](int64_t epoch) {
    const int64_t days = FloorDiv(epoch, kMillisPerDay);
    return IsOrdinaryDay(days) ? static_cast<int32_t>(days) : FlinkDaysOf(DateOf(days));
  });
}

// Parses by the default pattern, and prints.
class Reprinter {
 public:
  Reprinter(PatternKernelState& reading, PatternKernelState& writing, KernelCall& call)
      : pattern_(PatternLookup(reading, call.host)(kDefaultPattern).pattern()),
        locale_(writing.locale),
        printer_(writing, call),
        call_(call) {}

  Partial<Text> Run(Text text, const Zone& from, const Zone& to, Text pattern) {
    if (printer_.Compiled(pattern).status != TimePattern::Status::kValid) return kLeaveToJvm;
    const ParsedTime parsed = Parse(pattern_, text, from, locale_, call_);
    if (parsed.outcome == Outcome::kUnsure) return kLeaveToJvm;
    if (parsed.outcome != Outcome::kParsed) return std::nullopt;
    return Print(printer_, pattern, parsed.time.millis, to, locale_, call_.host);
  }

 private:
  const TimePattern& pattern_;
  TimeLocale& locale_;
  RowPrinter printer_;
  KernelCall& call_;
};

struct ReprintState {
  PatternKernelState reading{Dialect::kClassic, Settings()};
  PatternKernelState writing{Dialect::kClassic, Settings()};
  TextCache<std::shared_ptr<const Zone>> sources;
  TextCache<std::shared_ptr<const Zone>> targets;
};

MaybeBinding BindDateFormat(const CallSite& site) {
  if (!AreTexts(site, 0)) return std::nullopt;
  const auto kernel = [state = std::make_shared<ReprintState>()](KernelCall& call) {
    Reprinter reprinter(state->reading, state->writing, call);
    const Zone& utc = state->writing.locale.zone(call.host);
    ApplyToRows(call,
                [&](Text text, Text pattern) { return reprinter.Run(text, utc, utc, pattern); });
  };
  return Binding{kernel, PatternTraits(site)};
}

MaybeBinding BindConvertTz(const CallSite& site) {
  if (!AreTexts(site, 0)) return std::nullopt;
  const auto kernel = [state = std::make_shared<ReprintState>()](KernelCall& call) {
    Reprinter reprinter(state->reading, state->writing, call);
    const auto find = [&](Text name) { return FindZone(name, call.host); };
    BatchLookup source(state->sources, find);
    BatchLookup target(state->targets, find);
    ApplyToRows(call, [&](Text text, Text from, Text to) {
      return reprinter.Run(text, *source(from), *target(to), kDefaultPattern);
    });
  };
  return Binding{kernel, {.can_defer = true, .java_objects = true}};
}

}  // namespace

void RegisterClassicPatternFunctions(FunctionRegistry& registry) {
  registry.Add("FROM_UNIXTIME", 1, 2, BindFromUnixTime);
  registry.Add("UNIX_TIMESTAMP", 1, 2, BindUnixTimestamp);
  registry.Add("TO_DATE", 2, BindToDate);
  registry.Add("DATE_FORMAT", 2, BindDateFormat);
  registry.Add("CONVERT_TZ", 3, BindConvertTz);
}

}  // namespace millrace
