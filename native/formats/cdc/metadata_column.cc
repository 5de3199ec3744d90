#include "formats/cdc/metadata_column.h"

#include <optional>
#include <string_view>

#include "formats/json/numbers.h"
#include "functions/time/calendar.h"
#include "functions/time/time_text.h"

namespace millrace::cdc {
namespace {

using Form = Metadata::Form;

constexpr std::string_view kIsoTimeExample = R"("2000-01-01T00:00:00.000000")";

bool HasValue(const char* at) { return at != nullptr && !json::IsNull(at); }

}  // namespace

MetadataColumn::MetadataColumn(const Metadata& metadata, ColumnBuilder& column,
                               json::DecodeContext& context)
    : metadata_(metadata), column_(column), scanner_(context.scanner), as_is_(column, context) {
  if (!metadata.property.empty()) property_.Add(metadata.property);
}

bool MetadataColumn::Decode(const char* member, uint32_t first, uint32_t end) {
  const char* value = member;
  if (HasValue(member) && property_.size() > 0 &&
      property_.Locate(member, scanner_, {&value, 1}) == nullptr) {
    return false;
  }
  if (!HasValue(value)) return true;
  if (!DecodeValue(value, first)) return false;
  for (uint32_t row = first + 1; row < end; ++row) column_.Copy(first, row);
  return true;
}

// Flink cuts every time off at milliseconds.
bool MetadataColumn::DecodeValue(const char* at, uint32_t row) {
  int64_t millis = 0;
  switch (metadata_.form) {
    case Form::kAsIs:
      return as_is_.DecodeValue(at, row) != nullptr;
    case Form::kMillis:
    case Form::kSeconds: {
      const int64_t unit = metadata_.form == Form::kSeconds ? kMillisPerSecond : 1;
      if (json::ScanInteger(at, millis) == nullptr ||
          __builtin_mul_overflow(millis, unit, &millis)) {
        return false;
      }
      break;
    }
    case Form::kSqlTime: {
      std::string_view text;
      if (scanner_.ScanString(at, text) == nullptr) return false;
      const std::optional<Timestamp> time = ParseSqlTimestamp(text, 3);
      if (!time) return false;
      millis = time->millis;
      break;
    }
    case Form::kIsoTime: {
      int32_t nanos = 0;
      if (iso_times_.Scan(at, millis, nanos) != at + kIsoTimeExample.size()) return false;
      break;
    }
  }
  column_.SetTimestamp(row, millis, 0);
  return true;
}

}  // namespace millrace::cdc
