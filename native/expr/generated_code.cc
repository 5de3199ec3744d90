#include "expr/generated_code.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "functions/cast/casts.h"
#include "functions/logic/search.h"
#include "functions/number/numbers.h"

namespace millrace {
namespace {

using Kind = Expression::Kind;

bool IsNested(const Type& type) { return !type.children.empty() || type.id == TypeId::kRow; }

bool PicksAPart(const Expression& call) {
  return call.name == "ITEM" || call.name == "ELEMENT" || call.name == "DOT";
}

// The declared type of what ITEM, ELEMENT or DOT picks, or null.
const Type* PickedPart(const Expression& call) {
  const Type& whole = call.operands.at(0).type;
  if (whole.id != TypeId::kRow) return whole.children.empty() ? nullptr : &whole.children.back();
  const Literal* name = call.operands.back().literal.get();
  if (name == nullptr) return nullptr;
  const auto index =
      static_cast<size_t>(std::ranges::find(whole.names, name->text()) - whole.names.begin());
  return index < whole.children.size() ? &whole.children[index] : nullptr;
}

bool PicksAnOperand(const Expression& expression) {
  return expression.kind == Kind::kCase || expression.name == "COALESCE" ||
         expression.name == "IFNULL";
}

bool IsDynamicLike(const Expression& call) {
  const auto is_literal = [](const Expression& operand) { return operand.kind == Kind::kLiteral; };
  return call.name == "LIKE" &&
         !std::all_of(call.operands.begin() + 1, call.operands.end(), is_literal);
}

bool SearchMayBeNull(const Expression& call) {
  const Expression& set = call.operands.back();
  if (call.name != "SEARCH" || set.sarg == nullptr) return false;
  const Json& null_as = (*set.sarg)["nullAs"];
  if (null_as.kind() != Json::Kind::kString || null_as.AsString() != "UNKNOWN") return false;
  return call.operands.at(0).type.nullable || set.type.nullable ||
         SearchesPoints(*set.sarg, set.type);
}

// Flink has two encodings of such a row: see RowForm. An overflow is NULL whatever its type says.
bool MayHaveAWideNull(const Type& row) {
  return row.id == TypeId::kRow && std::ranges::any_of(row.children, [](const Type& field) {
           return field.stores_nanos() || field.layout() == Layout::kBits128 ||
                  MayHaveAWideNull(field);
         });
}

bool IsConstructor(const Expression& call) {
  return call.name == "ARRAY" || call.name == "MAP" || call.name == "ROW";
}

bool MayHideANull(const Expression& expression) {
  if (expression.kind == Kind::kIdentity) return MayHideANull(expression.operands.at(0));
  return !IsConstructor(expression) && !expression.operands.empty() &&
         expression.kind != Kind::kField;
}

}  // namespace

Type TypeInCode(const Expression& call, const Settings& settings) {
  Type type = call.type;
  if (call.operands.empty()) return type;
  const std::string& name = call.name;
  const Type& first = call.operands.at(0).type;
  const bool binary = call.operands.size() == 2;
  if (PicksAPart(call)) {
    if (const Type* part = PickedPart(call)) type.nullable = part->nullable;
  } else if (name == "CAST") {
    type.nullable = type.nullable || (settings.legacy_cast && CastParses(first, type));
  } else if (name == "TIMESTAMPDIFF" || IsDynamicLike(call) || SearchMayBeNull(call)) {
    type.nullable = true;
  } else if ((name == "FLOOR" || name == "CEIL") && (binary || IsInteger(first)) &&
             first.id == type.id) {
    return first;
  } else if ((name == "+" || name == "-") && binary && first.id == type.id &&
             IsInterval(call.operands.at(1).type)) {
    return type.id == TypeId::kDate || type.id == TypeId::kTime ? Type::Of(type.id) : first;
  }
  return type;
}

const Expression* CallWithNullReferences(const Expression& expression) {
  if (expression.kind == Kind::kIdentity) {
    // A cast that has code gives the type's default, even if it changes no text.
    const Expression& operand = expression.operands.at(0);
    const bool has_code =
        expression.name.ends_with("CAST") && !NeedsNoCast(operand.type, expression.type);
    return has_code ? nullptr : CallWithNullReferences(operand);
  }
  const bool has_them = expression.kind == Kind::kKernel && expression.type.is_text() &&
                        !PicksAPart(expression) && !PicksAnOperand(expression);
  return has_them ? &expression : nullptr;
}

bool HasOnlyNullReferences(const Expression& call) {
  const std::string& name = call.name;
  return name == "CONCAT" || name == "CONCAT_WS" || name == "JSON_STRING";
}

bool NullThrows(const Expression& call) {
  return !call.type.is_text() && (call.name == "JSON_EXISTS" || call.name == "JSON_VALUE");
}

bool ReadsABoxedNull(const Expression& call) {
  constexpr std::array<std::string_view, 5> kReaders = {"GREATEST", "LEAST", "JSON_VALUE",
                                                        "IS_DIGIT", "IS_DECIMAL"};
  return std::ranges::find(kReaders, call.name) != kReaders.end() &&
         std::ranges::any_of(call.operands, NullThrows);
}

bool NullHolds(const Expression& expression) {
  if (expression.kind == Kind::kIdentity) return NullHolds(expression.operands.at(0));
  return expression.name == "<>" && IsNested(expression.operands.at(0).type);
}

bool WritesNullAsTrue(const Expression& call) {
  return !call.type.nullable && NullHolds(call) && std::ranges::any_of(call.operands, MayHideANull);
}

bool MayThrowBetweenOperands(const Expression& call) {
  const auto may_overflow = [](const Expression& operand) {
    return operand.type.id == TypeId::kDecimal && !operand.type.nullable && MayHideANull(operand);
  };
  const auto first = std::ranges::find_if(call.operands, may_overflow);
  return IsConstructor(call) && first != call.operands.end() &&
         std::ranges::any_of(first + 1, call.operands.end(), &Expression::can_fail);
}

bool ExceedsAColumn(const Expression& call) {
  if (NullHolds(call) || NullThrows(call)) return true;
  // Its fields may have other types than its own type says.
  if (call.name == "OBJECT_UPDATE") return true;
  // A rounded decimal may have another scale than its type, and other calls may pass it on.
  return call.type.id == TypeId::kDecimal &&
         (call.name == "ROUND" || call.name == "TRUNCATE" ||
          std::ranges::any_of(call.operands, &Expression::inseparable));
}

bool MixesForms(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  const Type& type = expression.type;
  if (!type.is_text() && !IsNested(type)) return false;
  if (expression.in_jvm() || expression.binding.traits.mixes_forms) return true;
  if (expression.kind == Kind::kKernel && MayHaveAWideNull(type)) return true;
  if (expression.kind == Kind::kIdentity || expression.kind == Kind::kField) {
    return operands.at(0).mixes_forms;
  }
  // Literal texts are all Java's.
  return PicksAnOperand(expression) && std::ranges::any_of(operands, [&](const Expression& branch) {
           return branch.type.layout() == type.layout() && (!branch.constant || branch.mixes_forms);
         });
}

bool DiffersAsAColumn(const Expression& expression) {
  // A JSON constructor embeds the result of another, and quotes any other text.
  const std::string& name = expression.name;
  return expression.mixes_forms || expression.retyped || NullHolds(expression) || name == "JSON" ||
         name == "JSON_ARRAY" || name == "JSON_OBJECT" || expression.synthetic ||
         NullThrows(expression);
}

}  // namespace millrace
