#include "plan/windowing.h"

#include <string>

#include "core/errors.h"

namespace millrace {
namespace {

// What Duration.toString writes, such as "PT1H30M" or "PT-0.5S", as Duration.toMillis gives it.
// An absent duration is zero.
int64_t ParseMillis(const Json& json) {
  if (json.is_null()) return 0;
  const std::string& text = json.AsString();
  MILLRACE_CHECK(text.starts_with("PT") && text.size() < 40, "a bad duration: " + text);
  Int128 total = 0;
  Int128 digits = 0;
  Int128 divisor = 1;  // Of the digits, and their sign.
  bool in_fraction = false;
  for (const char c : text.substr(2)) {
    if (c == '-') {
      divisor = -1;
    } else if (c == '.') {
      in_fraction = true;
    } else if (c >= '0' && c <= '9') {
      digits = digits * 10 + (c - '0');
      if (in_fraction) divisor *= 10;
    } else {
      MILLRACE_CHECK(c == 'H' || c == 'M' || c == 'S', "a bad duration: " + text);
      total += digits * (c == 'H' ? 3'600'000 : c == 'M' ? 60'000 : 1'000) / divisor;
      digits = 0;
      divisor = 1;
    }
  }
  return static_cast<int64_t>(total);
}

void ReadSource(const Json& windowing, Slicing& slicing) {
  const std::string& strategy = windowing["strategy"].AsString();
  if (strategy == "SliceAttached") {
    slicing.source = Slicing::Source::kSliceEnd;
    slicing.field = windowing["sliceEnd"].AsInt();
  } else if (strategy == "WindowAttached") {
    slicing.source = Slicing::Source::kWindowEnd;
    slicing.field = windowing["windowEnd"].AsInt();
  } else {
    slicing.source =
        windowing["isRowtime"].AsBool() ? Slicing::Source::kRowtime : Slicing::Source::kClock;
    slicing.field = windowing["timeAttributeIndex"].AsInt();
  }
}

}  // namespace

Refusable<int64_t> PlanZoneOffset(const Json& windowing, const Settings& settings) {
  if (Type::FromJson(windowing["timeAttributeType"]).id != TypeId::kTimestampLtz) return 0;
  if (!settings.fixed_zone_offset_millis) {
    return Refuse(kChangingZone);
  }
  return *settings.fixed_zone_offset_millis;
}

Refusable<Slicing> PlanWindows(const Json& windowing, const Settings& settings) {
  const Json& window = windowing["window"];
  const std::string& type = window["type"].AsString();
  Slicing slicing;
  if (type == "TumblingWindow") {
    slicing.size = slicing.step = ParseMillis(window["size"]);
  } else if (type == "HoppingWindow") {
    slicing.shape = Slicing::Shape::kHop;
    slicing.size = ParseMillis(window["size"]);
    slicing.step = ParseMillis(window["slide"]);
  } else if (type == "CumulativeWindow") {
    slicing.shape = Slicing::Shape::kCumulate;
    slicing.size = ParseMillis(window["maxSize"]);
    slicing.step = ParseMillis(window["step"]);
  } else {
    return Refuse(kSession);
  }
  if (slicing.step <= 0 || slicing.size <= 0) return Refuse(kWindowSize);
  slicing.offset = ParseMillis(window["offset"]);
  ReadSource(windowing, slicing);

  const Refusable<int64_t> zone_offset = PlanZoneOffset(windowing, settings);
  if (const auto* refusal = std::get_if<Refusal>(&zone_offset)) return *refusal;
  slicing.zone_offset = std::get<int64_t>(zone_offset);
  return slicing;
}

Refusable<Slicing> PlanSlicing(const Json& windowing, const Settings& settings) {
  Refusable<Slicing> windows = PlanWindows(windowing, settings);
  const auto* slicing = std::get_if<Slicing>(&windows);
  if (slicing != nullptr && slicing->size % slicing->step != 0) return Refuse(kWindowSize);
  return windows;
}

}  // namespace millrace
