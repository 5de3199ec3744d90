#include "expr/generated_code.h"

#include <algorithm>
#include <string>
#include <vector>

namespace millrace {
namespace {

using Kind = Expression::Kind;

bool IsNested(const Type& type) { return !type.children.empty() || type.id == TypeId::kRow; }

// The declared type of what ITEM, ELEMENT or DOT picks, or null.
const Type* PickedPart(const Expression& call) {
  const Type& whole = call.operands[0].type;
  if (whole.id != TypeId::kRow) return whole.children.empty() ? nullptr : &whole.children.back();
  const Literal* name = call.operands.back().literal.get();
  if (name == nullptr) return nullptr;
  const auto index =
      static_cast<size_t>(std::ranges::find(whole.names, name->text()) - whole.names.begin());
  return index < whole.children.size() ? &whole.children[index] : nullptr;
}

bool CastCanFail(const Type& from, const Type& to) {
  if (from.is_text()) return !to.is_text() && !to.is_binary();
  if (from.is_binary()) return to.id == TypeId::kRaw;
  for (size_t i = 0; i < std::min(from.children.size(), to.children.size()); ++i) {
    if (CastCanFail(from.children[i], to.children[i])) return true;
  }
  return false;
}

bool PicksAnOperand(const Expression& expression) {
  return expression.kind == Kind::kCase || expression.name == "COALESCE" ||
         expression.name == "IFNULL";
}

}  // namespace

bool IsNullableInCode(const Expression& call, const Settings& settings) {
  if (call.operands.empty()) return call.type.nullable;
  const std::string& name = call.name;
  if (name == "ITEM" || name == "ELEMENT" || name == "DOT") {
    if (const Type* part = PickedPart(call)) return part->nullable;
  }
  if (name == "CAST" && settings.legacy_cast && CastCanFail(call.operands[0].type, call.type)) {
    return true;
  }
  return call.type.nullable;
}

bool NullHolds(const Expression& expression) {
  if (expression.kind == Kind::kIdentity) return NullHolds(expression.operands[0]);
  return expression.name == "<>" && IsNested(expression.operands[0].type);
}

bool ExceedsAColumn(const Expression& call) {
  if (NullHolds(call)) return true;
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
  if (expression.kind == Kind::kIdentity || expression.kind == Kind::kField) {
    return operands[0].mixes_forms;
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
         name == "JSON_ARRAY" || name == "JSON_OBJECT" || expression.synthetic;
}

}  // namespace millrace
