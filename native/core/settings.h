// What native code must know of the job that a node's JSON does not say.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace millrace {

class Json;

// Taken where the job is planned, from the node's persisted options over the table's.
struct Settings {
  static Settings FromJson(const Json& json);

  // Operators cut their output into batches of at most this many rows.
  uint32_t batch_size = 1024;
  std::string zone = "UTC";  // The id of table.local-time-zone.
  // Its offset from UTC, if it is the same at all times.
  std::optional<int32_t> fixed_zone_offset_millis = 0;
  bool legacy_cast = false;  // table.exec.legacy-cast-behaviour
};

// Facts of the JVM that runs the task, which need not be the one that planned it.
struct JvmTraits {
  int feature_version = 17;
  // The default locale maps the case of ASCII letters as English does. Turkish does not.
  bool plain_ascii_case = true;
};

}  // namespace millrace
