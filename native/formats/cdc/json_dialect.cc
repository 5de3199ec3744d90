#include "formats/cdc/json_dialect.h"

#include <algorithm>
#include <iterator>

#include "core/errors.h"

namespace millrace::cdc {
namespace {

using enum Operation;
using enum Metadata::Form;

constexpr OperationName kDebeziumOperations[] = {
    {"c", kInsert}, {"u", kUpdate}, {"d", kDelete}, {"r", kInsert}};
constexpr Metadata kDebeziumMetadata[] = {
    {.key = "schema", .member = "schema", .in_payload = false},
    {"ingestion-timestamp", "ts_ms", kMillis},
    {"source.timestamp", "source", kMillis, "ts_ms"},
    {"source.database", "source", kAsIs, "db"},
    {"source.schema", "source", kAsIs, "schema"},
    {"source.table", "source", kAsIs, "table"},
    {"source.properties", "source"},
};

constexpr OperationName kCanalOperations[] = {
    {"INSERT", kInsert}, {"UPDATE", kUpdate}, {"DELETE", kDelete}};
constexpr Metadata kCanalMetadata[] = {
    {"database", "database"},
    {"table", "table"},
    {"sql-type", "sqlType"},
    {"pk-names", "pkNames"},
    {"ingestion-timestamp", "ts", kMillis},
    {"event-timestamp", "es", kMillis},
};

constexpr OperationName kMaxwellOperations[] = {
    {"insert", kInsert}, {"update", kUpdate}, {"delete", kDelete}};
constexpr Metadata kMaxwellMetadata[] = {
    {"database", "database"},
    {"table", "table"},
    {"primary-key-columns", "primary_key_columns"},
    {"ingestion-timestamp", "ts", kSeconds},
};

constexpr OperationName kOggOperations[] = {{"I", kInsert}, {"U", kUpdate}, {"D", kDelete}};
constexpr Metadata kOggMetadata[] = {
    {"table", "table"},
    {"primary-keys", "primary_keys"},
    {"ingestion-timestamp", "current_ts", kIsoTime},
    {"event-timestamp", "op_ts", kSqlTime},
};

constexpr JsonDialect kDialects[] = {
    {.name = "debezium",
     .before = "before",
     .after = "after",
     .operation = "op",
     .operations = kDebeziumOperations,
     .metadata = kDebeziumMetadata},
    {.name = "canal",
     .before = "old",
     .after = "data",
     .operation = "type",
     .is_terse = true,
     .has_arrays = true,
     .operations = kCanalOperations,
     .idle_operation = "CREATE",
     .metadata = kCanalMetadata},
    {.name = "maxwell",
     .before = "old",
     .after = "data",
     .operation = "type",
     .is_terse = true,
     .operations = kMaxwellOperations,
     .metadata = kMaxwellMetadata},
    {.name = "ogg",
     .before = "before",
     .after = "after",
     .operation = "op_type",
     .operations = kOggOperations,
     .metadata = kOggMetadata},
};

}  // namespace

const JsonDialect& JsonDialect::Of(const CodecSpec& spec) {
  const std::string_view name = spec.settings["dialect"].AsString();
  const auto* dialect = std::ranges::find(kDialects, name, &JsonDialect::name);
  MILLRACE_CHECK(dialect != std::end(kDialects), "a dialect of JSON is unknown");
  return *dialect;
}

}  // namespace millrace::cdc
