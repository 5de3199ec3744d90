#include "expr/map_keys.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>

#include "functions/cast/casts.h"
#include "functions/number/numbers.h"

namespace millrace {
namespace {

using Kind = Expression::Kind;

constexpr auto kCallsWithoutVariables = std::to_array<std::string_view>(
    {"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "IS FALSE", "IS NOT FALSE", "IS NOT TRUE",
     "IS NULL", "IS TRUE", "LOCALTIME", "LOCALTIMESTAMP", "NOW"});

// Most code has variables, whose names are new each time.
bool HasNoVariable(const Expression& key) {
  if (key.kind == Kind::kInput) return true;
  if (key.kind == Kind::kLiteral) {
    return key.literal->is_null() || (key.type.id != TypeId::kDecimal && !key.type.is_binary());
  }
  if (key.name == "CAST")
    return !key.type.is_binary() && NeedsNoCast(key.operands.at(0).type, key.type);
  return std::ranges::count(kCallsWithoutVariables, key.name) > 0;
}

// The plan may spell one float in several ways.
bool AreSameFloat(const Expression& a, const Expression& b) {
  const auto is_float = [](const Expression& key) {
    return key.kind == Kind::kLiteral && !key.literal->is_null() && IsFloating(key.type);
  };
  return is_float(a) && is_float(b) && a.type.id == b.type.id &&
         a.type.nullable == b.type.nullable &&
         std::bit_cast<uint64_t>(a.literal->real()) == std::bit_cast<uint64_t>(b.literal->real());
}

// Its code is that of its operand.
bool RoundsAnInteger(const Expression& key) {
  return (key.name == "FLOOR" || key.name == "CEIL") && key.operands.size() == 1 &&
         IsInteger(key.type);
}

bool HaveSameCode(const Expression& a, const Expression& b) {
  if (RoundsAnInteger(a)) return HaveSameCode(a.operands.at(0), b);
  if (RoundsAnInteger(b)) return HaveSameCode(a, b.operands.at(0));
  if (AreSameFloat(a, b)) return true;
  const bool is_clock = a.operands.empty() && !a.name.empty();
  return (is_clock ? a.name == b.name : a.shape == b.shape) && HasNoVariable(a) &&
         std::ranges::equal(a.operands, b.operands, HaveSameCode);
}

}  // namespace

void DropRepeatedKeys(std::vector<Expression>& operands) {
  std::vector<Expression> kept;
  Expression rest;
  for (size_t i = 0; i + 1 < operands.size(); i += 2) {
    size_t entry = 0;
    while (entry < kept.size() && !HaveSameCode(kept[entry], operands[i])) entry += 2;
    for (size_t part = 0; part < 2; ++part) {
      Expression& operand = operands[i + part];
      if (entry + part == kept.size()) {
        kept.push_back(std::move(operand));
      } else {
        rest.operands.push_back(std::exchange(kept[entry + part], std::move(operand)));
      }
    }
  }
  operands = std::move(kept);
  if (rest.operands.empty()) return;
  rest.kind = Kind::kLiteral;
  rest.type = Type::Of(TypeId::kBoolean);
  rest.literal = Literal::Parse(Json(), rest.type);
  rest.native = std::ranges::all_of(rest.operands, &Expression::native);
  rest.can_fail = false;
  rest.shape = -1;
  operands.push_back(std::move(rest));
}

}  // namespace millrace
