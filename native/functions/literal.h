// A literal of Flink's plan. Flink counterparts: RexNodeJsonSerializer and RexLiteralUtil.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/arena.h"
#include "core/json.h"
#include "core/type.h"
#include "functions/vector.h"

namespace millrace {

class Literal {
 public:
  // Null if `value` has a form that only Flink understands. A symbol is kept as its name.
  static std::unique_ptr<Literal> Parse(const Json& value, const Type& type);

  bool is_null() const { return is_null_; }
  // Of a boolean, an integer, a date, a time or an interval; a decimal's unscaled value.
  Int128 integer() const { return integer_; }
  double real() const { return real_; }
  Timestamp timestamp() const { return {static_cast<int64_t>(integer_), nanos_}; }
  const std::string& text() const { return text_; }

  // Points into this literal. Requires: `type` is the one that it was parsed as.
  Vector ToVector(const Type& type, Arena& arena) const;

 private:
  bool Read(const Json& value, const Type& type);

  Int128 integer_ = 0;
  double real_ = 0;
  std::string text_;
  int32_t nanos_ = 0;
  bool is_null_ = false;
};

}  // namespace millrace
