// How Flink's decoder of JSON is set up.
#pragma once

#include "core/json.h"
#include "core/settings.h"
#include "formats/codec.h"

namespace millrace::json {

struct DecodeOptions {
  // Reads what JsonFormat.java writes.
  static DecodeOptions Of(const CodecSpec& spec) {
    const Json& settings = spec.settings;
    return {.iso_timestamps = settings["isoTimestamps"].AsBool(),
            .fail_on_missing_field = settings["failOnMissingField"].AsBool(),
            .tree = settings["tree"].AsBool(),
            .big_decimals = settings["bigDecimals"].AsBool(),
            .arrays = settings["objectsOnly"].is_null(),
            .reals_overflow = !settings["realsOverflow"].is_null(),
            .time_fractions = !settings["timeFractions"].is_null(),
            .jvm = spec.jvm};
  }

  bool iso_timestamps = false;  // timestamp-format.standard is ISO-8601, not SQL.
  bool fail_on_missing_field = false;
  // Flink reads each message into a tree of Jackson's first, and converts that.
  bool tree = false;
  // A tree holds real numbers as BigDecimals, not doubles, because some field is a DECIMAL.
  bool big_decimals = false;
  bool arrays = true;           // A message may be an array of rows, except in Flink 1.20.
  bool reals_overflow = false;  // In Flink 1.20, a tree holds one beyond doubles as infinite.
  bool time_fractions = false;  // Flink drops those of a TIME before 2.3.
  JvmTraits jvm = {};
};

}  // namespace millrace::json
