// Converts between a table's bytes and what Flink's serializers write, as a Serializer says.
// Reading throws UnreadableEntry.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "mirror/flink_bytes.h"
#include "state/table_schema.h"

namespace millrace {

// As a ValueShape has it.
struct StoredValue {
  std::string fixed = {};
  std::vector<std::string> blobs = {};
};

void WriteValue(const Serializer& serializer, const StoredValue& value, std::string& to);
StoredValue ReadValue(const Serializer& serializer, ValueShape shape, FlinkInput& in,
                      Arena& scratch);

// Of a map key, or of a value that is one blob.
void WriteBlob(const Serializer& serializer, std::string_view blob, std::string& to);
std::string ReadBlob(const Serializer& serializer, FlinkInput& in, Arena& scratch);

// As TakePacked, for bytes that may be damaged.
std::string_view TakePackedRow(std::string_view& packed);

}  // namespace millrace
