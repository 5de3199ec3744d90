// Writes a document's values as Flink's ObjectMapper does once it has read them: with no white
// space, members sorted by name, and real numbers as BigDecimals.
#pragma once

#include <optional>
#include <string_view>

#include "core/arena.h"
#include "functions/json/arena_vector.h"
#include "functions/json/document.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::json {

// Its results live as long as the arena's contents.
class DocumentPrinter {
 public:
  DocumentPrinter(const Document& document, Arena& arena)
      : document_(document), out_(arena), members_(arena) {}

  // Scans and repeated indexes multiply a document. The JVM's heap decides about a larger result.
  size_t size_limit() const { return 32 * document_.text_size() + (size_t{1} << 12); }

  // Empty if it is too large or too deep, which only a value that was added to the document can be.
  std::optional<std::string_view> Print(Node node);
  // String.valueOf, which does not quote a string.
  std::string_view PrintScalar(Node node);

 private:
  bool Append(Node node, int depth);
  void AppendScalar(const Token& token);
  void AppendString(const Token& token);

  const Document& document_;
  TextBuffer out_;
  ArenaVector<Member> members_;  // Of all objects that are being printed.
};

}  // namespace millrace::json
