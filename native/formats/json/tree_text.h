// The text that a value has once Jackson has read it into a tree: JsonNode.toString. It has no
// white space and only the escapes that it needs, and its numbers are spelled as Java spells them.
#pragma once

#include <string_view>

#include "formats/json/decode_options.h"
#include "formats/json/open_objects.h"
#include "formats/json/scanner.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::json {

class TreeText {
 public:
  TreeText(const DecodeOptions& options, Scanner& scanner) : options_(options), scanner_(scanner) {}

  // By the conventions of scanner.h. Refuses an object with a repeated name. `text` is in the
  // scanner's arena, or in the message.
  const char* Scan(const char* at, std::string_view& text);

 private:
  const char* Append(const char* at, int nesting, TextBuffer& out);
  const char* AppendObject(const char* at, int nesting, TextBuffer& out);
  const char* AppendNumber(const char* at, TextBuffer& out) const;

  const DecodeOptions& options_;
  Scanner& scanner_;
  OpenObjects objects_;
};

}  // namespace millrace::json
