// How Debezium, Canal, Maxwell and Oracle GoldenGate each wrap a change in JSON.
// Flink counterparts: their DeserializationSchemas, SerializationSchemas and ReadableMetadata.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "formats/cdc/changes.h"
#include "formats/codec.h"

namespace millrace::cdc {

struct OperationName {
  std::string_view name;
  Operation operation;
};

// Where a message has the value of a metadata column.
struct Metadata {
  enum class Form : uint8_t {
    kAsIs,
    kMillis,   // Since the epoch.
    kSeconds,  // Since the epoch.
    kSqlTime,  // As for a cast.
    kIsoTime,  // With microseconds.
  };

  std::string_view key;
  std::string_view member;
  Form form = Form::kAsIs;
  std::string_view property = {};  // Of the member, which is then an object.
  bool in_payload = true;          // If the message has a schema beside that.
};

struct JsonDialect {
  // That which the settings name.
  static const JsonDialect& Of(const CodecSpec& spec);

  std::string_view name;
  // The members of a message.
  std::string_view before;
  std::string_view after;
  std::string_view operation;
  // `after` has a deleted row too, and `before` only the fields that an update has changed.
  bool is_terse = false;
  bool has_arrays = false;  // Of images.
  // Flink writes the first name that an operation has.
  std::span<const OperationName> operations;
  std::string_view idle_operation = {};  // One that changes no row.
  std::span<const Metadata> metadata;
};

}  // namespace millrace::cdc
