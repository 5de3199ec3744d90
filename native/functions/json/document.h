// A JSON text as a flat list of its tokens, read as Jackson 2.18 reads a String with its defaults.
// That is RFC 8259, except that whatever follows the first value is ignored, a repeated name takes
// its last value, and nesting and lengths have limits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/arena.h"
#include "core/host.h"
#include "functions/json/arena_vector.h"

namespace millrace::json {

// Jackson's limit on containers within each other, both in reading and in writing.
inline constexpr int kMaxDepth = 1000;

// kUnknown is for what only the JVM can judge: a name with half a surrogate pair, a text or a real
// number of a size near Jackson's or BigDecimal's limits, and a character beyond ASCII in a \u
// escape or right after a keyword that is the whole value.
enum class Verdict : uint8_t { kValid, kInvalid, kUnknown };

// The position of a token.
using Node = uint32_t;
inline constexpr Node kRoot = 0;

struct Token {
  // A container's items follow it; in an object, a name precedes each. A link stands for another
  // value.
  enum class Kind : uint8_t {
    kNull,
    kBoolean,
    kInteger,
    kReal,
    kString,
    kName,
    kLink,
    kArray,
    kObject,
  };

  bool is_container() const { return kind >= Kind::kArray; }
  // Of a scalar or a name. A string has no quotes, and its escapes are resolved.
  std::string_view text() const { return {data, size}; }

  const char* data;
  uint32_t size;  // For a container the tokens that it spans, and for a link its target.
  Kind kind;
  bool had_escapes = false;
};

struct Member {
  Node first_name;  // Where the object has this name first.
  Node value;
};

struct Escape {
  char32_t code = 0;  // A surrogate if it has no partner.
  size_t size = 0;    // 0 if it is malformed.
};
// Requires: `text` begins with a backslash.
Escape ReadEscape(std::string_view text);

// One object serves all rows of a batch.
class Document {
 public:
  Document(Host& host, Arena& arena) : host_(host), arena_(arena), bytes_(arena), tokens_(arena) {}

  // Ends the life of the earlier tokens and their texts. Invalid UTF-8 is repaired as Java does.
  Verdict Read(std::string_view text);

  size_t text_size() const { return static_cast<size_t>(end_ - bytes_.data()); }
  Node size() const { return static_cast<Node>(tokens_.size()); }
  const Token& operator[](Node node) const { return tokens_[node]; }
  // The token behind a value and all that it contains.
  Node After(Node node) const {
    return node + (tokens_[node].is_container() ? tokens_[node].size : 1);
  }
  Node Resolve(Node node) const {
    return tokens_[node].kind == Token::Kind::kLink ? tokens_[node].size : node;
  }

  // Requires: `object` is from the text.
  std::optional<Node> FindMember(Node object, std::string_view name) const;
  // Adds one member per name, in the order of Java's strings. Returns whether a name repeats.
  bool ListMembers(Node object, ArenaVector<Member>& members) const;

  // These make values that are not in the text, of nodes that are not links.
  Node AddNull();
  Node AddCount(size_t count);
  Node AddArray(std::span<const Node> elements);
  // Requires: `values` are those of members.
  Node AddObject(std::span<const Node> values);

 private:
  void Charge(size_t bytes) const;
  Verdict Scan(std::string_view text);
  // Each adds a token and returns its end; or returns nullptr, and `failure_` says why.
  const char* ScanScalar(const char* at);
  const char* ScanString(const char* open, Token::Kind kind);
  const char* ScanSpecialString(const char* first, const char* at, Token::Kind kind);
  const char* ScanNumber(const char* first);
  Verdict JudgeEnd(const char* at) const;
  bool HasLongText() const;

  Host& host_;
  Arena& arena_;
  ArenaVector<char> bytes_;  // The text and padding. Strings are unescaped in place.
  ArenaVector<Token> tokens_;
  const char* end_ = nullptr;
  mutable size_t unchecked_bytes_ = 0;  // Since the last look for a cancellation.
  Verdict failure_ = Verdict::kInvalid;
  bool beyond_ascii_ = false;
};

}  // namespace millrace::json
