// Avro's JSON encoding, as a translation from and to the binary one.
// Avro counterparts: JsonDecoder and JsonEncoder. The plans are those of schemas that Flink derives
// from a table: no enum, no fixed, and only unions with null.
#pragma once

#include <string_view>

#include "core/arena.h"
#include "core/settings.h"
#include "formats/avro/plan.h"
#include "formats/byte_buffer.h"
#include "formats/json/scanner.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::avro {

class JsonReader {
 public:
  explicit JsonReader(Arena& arena) : scanner_(arena) {}

  // Whether the text is surely one value. Requires: json::kScanPadding follows it.
  bool Translate(const Plan& plan, std::string_view text);
  // The last translation, which kLookAhead follows. It lies in the arena.
  std::string_view TakeBinary();

 private:
  // All return the position behind what they read, or nullptr.
  const char* ReadValue(const Plan& plan, const char* at, bool outermost = false);
  const char* ReadUnion(const Plan& plan, const char* at, bool outermost);
  const char* ReadRecord(const Plan& plan, const char* at, bool outermost);
  const char* ReadItems(const Plan& plan, const char* at);
  const char* ReadFloating(Kind kind, const char* at);
  const char* ReadLatin1(const char* at);

  json::Scanner scanner_;
  ByteBuffer binary_;
  int postponed_ = 0;  // Of the fields that are open, those that came too early.
};

// Returns the position behind the value. Requires: Writer wrote it, and kLookAhead follows `end`.
const char* AppendJson(const Plan& plan, const char* at, const char* end, const JvmTraits& jvm,
                       ByteBuffer& out, TextBuffer& scratch);

}  // namespace millrace::avro
