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

WindowProperty ParseProperty(const Json& named) {
  const std::string& kind = named["property"]["kind"].AsString();
  if (kind == "WindowStart") return WindowProperty::kStart;
  if (kind == "WindowEnd") return WindowProperty::kEnd;
  if (kind == "Rowtime") return WindowProperty::kRowtime;
  MILLRACE_CHECK(kind == "Proctime", "the window property " + kind + " is unknown");
  return WindowProperty::kProctime;
}

}  // namespace

std::vector<WindowProperty> ReadWindowProperties(const PlanNode& node) {
  std::vector<WindowProperty> properties;
  for (const Json& named : node.json["namedWindowProperties"].items()) {
    properties.push_back(ParseProperty(named));
  }
  return properties;
}

TimeZone WindowZone(const PlanNode& node, const Json& time_type) {
  if (Type::FromJson(time_type).id != TypeId::kTimestampLtz) return TimeZone();
  const std::optional<int32_t>& offset = node.settings.fixed_zone_offset_millis;
  return offset ? TimeZone(*offset) : TimeZone::FromJson(node.json["timeZone"]);
}

bool HasSessions(const PlanNode& node) {
  return node.json["windowing"]["window"]["type"].AsString() == "SessionWindow";
}

Refusable<Slicing> PlanWindows(const PlanNode& node) {
  const Json& windowing = node.json["windowing"];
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
    MILLRACE_CHECK(HasSessions(node), "the window " + type + " is unknown");
    slicing.size = slicing.step = ParseMillis(window["gap"]);
  }
  if (slicing.step <= 0 || slicing.size <= 0) return Refuse(kWindowSize);
  slicing.offset = ParseMillis(window["offset"]);
  if (IsTrue(node.json["looksAtOffset"])) slicing.look_offset = slicing.offset;
  ReadSource(windowing, slicing);
  slicing.zone = WindowZone(node, windowing["timeAttributeType"]);
  return slicing;
}

Refusable<Slicing> PlanSlicing(const PlanNode& node) {
  Refusable<Slicing> windows = PlanWindows(node);
  const auto* slicing = std::get_if<Slicing>(&windows);
  if (slicing != nullptr && slicing->size % slicing->step != 0) return Refuse(kWindowSize);
  return windows;
}

Refusable<Slicing> PlanGroupWindows(const PlanNode& node) {
  const Json& window = node.json["window"];
  const std::string& kind = window["kind"].AsString();
  const auto length = [&](std::string_view member) {
    return kind == "SESSION" || window["isTimeWindow"].AsBool() ? ParseMillis(window[member])
                                                                : window[member].AsInt64();
  };
  Slicing windows;
  windows.size = windows.step = length(kind == "SESSION" ? "gap" : "size");
  if (kind == "SLIDING") {
    windows.shape = Slicing::Shape::kHop;
    windows.step = length("slide");
  }
  if (windows.step <= 0 || windows.size <= 0) return Refuse(kWindowSize);
  const Json& time = window["timeField"];
  const Json& time_kind = time["fieldType"]["kind"];
  if (time_kind.is_null() || time_kind.AsString() != "ROWTIME") {
    windows.source = Slicing::Source::kClock;
  }
  windows.field = time["fieldIndex"].AsInt();
  windows.zone = WindowZone(node, time["fieldType"]);
  return windows;
}

}  // namespace millrace
