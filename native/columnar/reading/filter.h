// A condition that a connector has pushed down. Filter.java says what it means.
// Every value that is no string has an integer key of the same order, which Java gives the
// literals too. So a comparison asks whether a key lies in a range.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "core/column.h"
#include "core/demand.h"
#include "core/json.h"

namespace millrace::reading {

// What is known of a field's values in a row group.
struct Extent {
  bool may_have_nulls = true;
  bool may_have_values = true;
  // Two rows, between which all values lie but for NaN.
  std::optional<Column> bounds;
};

class Filter {
 public:
  // Takes the positions of a field in the row, and in the rows within it.
  using ExtentOf = std::function<Extent(std::span<const int>)>;

  Filter(const Json& json, const Type& row_type);

  void AddFieldsTo(Demand& demand) const;
  // 1 for each row that passes, else 0.
  uint8_t* Evaluate(const Column& rows, uint32_t size, Arena& arena) const;
  bool MayPass(const ExtentOf& extent_of) const { return Foresee(extent_of).may_pass; }

 private:
  enum class Operator : uint8_t {
    kAnd,
    kOr,
    kNot,
    kEqual,
    kLess,
    kLessOrEqual,
    kGreater,
    kGreaterOrEqual,
    kStartsWith,
    kIn,
    kIsNull,
    kIsNan
  };
  struct Outcomes {
    bool may_pass;
    bool may_fail;
  };

  void SetKeyRange();
  bool Passes(Int128 key) const;
  bool Passes(std::string_view string) const;
  void Test(const Column& column, std::span<uint8_t> passes) const;
  Outcomes Foresee(const ExtentOf& extent_of) const;
  Outcomes ForeseeKeys(const Column& bounds) const;
  Outcomes ForeseeStrings(std::string_view least, std::string_view greatest) const;

  Operator operator_;
  std::vector<Filter> operands_;
  std::vector<int> path_;
  const Type* type_;
  // The literals, sorted.
  std::vector<Int128> keys_;
  std::vector<std::string> strings_;
  // No other keys pass.
  Int128 first_key_ = 0;
  Int128 last_key_ = -1;
};

}  // namespace millrace::reading
