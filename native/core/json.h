// A read-only JSON tree, for plans and settings. simdjson parses; this keeps its large header out
// of the files that read a plan. Asking for a value of the wrong kind throws InternalError.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/errors.h"

namespace millrace {

class Json {
 public:
  enum class Kind : uint8_t { kNull, kBool, kInt, kDouble, kString, kArray, kObject };

  // Bounds every recursion over a plan. An operand costs two levels.
  static constexpr size_t kMaxDepth = 900;

  struct TooDeep : InternalError {
    using InternalError::InternalError;
  };

  static Json Parse(std::string_view text);

  Kind kind() const { return kind_; }
  bool is_null() const { return kind_ == Kind::kNull; }

  bool AsBool() const;
  int64_t AsInt64() const;
  int AsInt() const;
  double AsDouble() const;  // Of an integer too.
  const std::string& AsString() const;
  std::vector<int> AsInts() const;

  // An array's elements or an object's values. None for null, so an absent list is empty.
  std::span<const Json> items() const { return items_; }
  // An object's member. Null if there is none, or if this is null.
  const Json& operator[](std::string_view key) const;

 private:
  friend struct JsonBuilder;

  void Expect(Kind kind) const;

  Kind kind_ = Kind::kNull;
  int64_t int_ = 0;
  double double_ = 0;
  std::string string_;
  std::string key_;  // This value's name in its object.
  std::vector<Json> items_;
};

// `text` as a JSON string literal.
std::string JsonQuote(std::string_view text);

}  // namespace millrace
