// A VARIANT as JSON. Flink counterpart: BinaryVariant.toString.
#pragma once

#include <optional>
#include <string_view>

#include "core/arena.h"
#include "core/host.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::json {

// One object serves all rows of a batch.
class VariantPrinter {
 public:
  VariantPrinter(Host& host, Arena& arena) : host_(host), arena_(arena), out_(arena) {}

  // Takes any bytes. Empty for what only the JVM can judge: a malformed or very deep value, and
  // text beyond ASCII where the default charset, which Flink decodes it by, is not UTF-8.
  std::optional<std::string_view> Print(std::string_view variant);

 private:
  // Each takes the bytes from its subject to the variant's end.
  bool AppendValue(std::string_view bytes, int depth);
  bool AppendItems(std::string_view bytes, bool is_object, int depth);
  bool AppendPrimitive(std::string_view bytes);
  bool AppendDecimal(std::string_view bytes, size_t width, int precision);
  bool AppendTimestamp(std::string_view bytes, std::string_view suffix);
  bool AppendName(size_t index);
  bool AppendString(std::optional<std::string_view> text);

  Host& host_;
  Arena& arena_;
  TextBuffer out_;
  std::string_view dictionary_;
  size_t values_left_ = 0;  // Offsets that overlap could make a few bytes print for ever.
  size_t size_limit_ = 0;   // A name is stored once, and printed any number of times.
  std::optional<bool> decodes_utf8_;
};

}  // namespace millrace::json
