#include "core/settings.h"

#include "core/column.h"
#include "core/errors.h"
#include "core/json.h"

namespace millrace {

Settings Settings::FromJson(const Json& json) {
  Settings settings;
  settings.batch_size = json["batchSize"].AsInt();
  MILLRACE_CHECK(settings.batch_size >= 1 && settings.batch_size <= kMaxBatchRows,
                 "the batch size is out of range");
  settings.zone = json["zone"].AsString();
  const Json& offset = json["fixedZoneOffsetMillis"];
  settings.fixed_zone_offset_millis =
      offset.is_null() ? std::nullopt : std::optional<int32_t>(offset.AsInt());
  settings.legacy_cast = json["legacyCast"].AsBool();
  return settings;
}

}  // namespace millrace
