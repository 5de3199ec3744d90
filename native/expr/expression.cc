#include "expr/expression.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "core/errors.h"
#include "expr/generated_code.h"
#include "expr/map_keys.h"
#include "functions/registry.h"

namespace millrace {
namespace {

using Kind = Expression::Kind;

std::string_view TextOf(const Json& json) {
  return json.kind() == Json::Kind::kString ? std::string_view(json.AsString()) : "";
}

// "$IS NULL$1" gives IS NULL. Another version of a function is another function.
std::string BuiltInName(const Json& call) {
  const std::string_view qualified = TextOf(call["internalName"]);
  if (qualified.size() < 3 || !qualified.starts_with('$') || !qualified.ends_with("$1")) return "";
  std::string name(qualified.substr(1, qualified.size() - 3));
  for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return name;
}

std::optional<Type> KnownType(const Json& json) {
  if (json.is_null()) return std::nullopt;
  try {
    return Type::FromJson(json);
  } catch (const InternalError&) {
    return std::nullopt;
  }
}

// Appends a text that differs for different trees of values. It leaves out the members' names.
void AppendKey(const Json& json, std::string& key) {
  if (json.kind() == Json::Kind::kString) key += JsonQuote(json.AsString());
  if (json.kind() == Json::Kind::kInt) key += std::to_string(json.AsInt64());
  if (json.kind() == Json::Kind::kBool) key += json.AsBool() ? 't' : 'f';
  key += '(';
  for (const Json& item : json.items()) AppendKey(item, key);
  key += ')';
}

void AppendKey(const Type& type, std::string& key) {
  for (const int part : {static_cast<int>(type.id), type.precision, type.scale}) {
    key += std::to_string(part) + (type.nullable ? '?' : '!');
  }
  if (type.structured) key += 's';
  for (const std::string& name : type.names) key += JsonQuote(name);
  for (const Type& child : type.children) AppendKey(child, key);
  key += ';';
}

std::string ReadLiteral(const Json& json, Expression& expression) {
  expression.sarg = json["sarg"].is_null() ? nullptr : &json["sarg"];
  expression.literal = Literal::Parse(json["value"], expression.type);
  if (expression.literal != nullptr) expression.kind = Kind::kLiteral;
  expression.inseparable = expression.literal == nullptr;
  std::string detail;
  AppendKey(json["value"], detail);
  for (const Json& range : json["sarg"]["ranges"].items()) {
    AppendKey(range["lower"], detail);
    AppendKey(range["upper"], detail);
  }
  AppendKey(json["sarg"]["nullAs"], detail);
  return detail;
}

void ResolveField(std::string_view name, Expression& expression) {
  const Expression& row = expression.operands.at(0);
  const auto found = std::ranges::find(row.type.names, name);
  expression.index = static_cast<size_t>(found - row.type.names.begin());
  if (found == row.type.names.end() || expression.index >= row.type.children.size()) return;
  const Type& declared = row.type.children[expression.index];
  expression.retyped = declared.nullable != expression.type.nullable;
  expression.type = declared;
  expression.inseparable = row.inseparable;
  if (!row.in_jvm()) expression.kind = Kind::kField;
}

// Flink leaves a time attribute its milliseconds, whatever the precision of the cast.
bool CastsTimeAttribute(const Json& call, const Expression& expression) {
  return expression.name.ends_with("CAST") && expression.type.id == TypeId::kTimestamp &&
         expression.operands.at(0).type.id == TypeId::kTimestamp &&
         !call["operands"].items()[0]["type"]["kind"].is_null();
}

bool Contains(const Expression& expression, std::string_view name) {
  return expression.name == name || std::ranges::any_of(expression.operands, [&](const auto& part) {
           return Contains(part, name);
         });
}

bool IsTruthTest(std::string_view name) {
  return name == "IS TRUE" || name == "IS NOT TRUE" || name == "IS FALSE" || name == "IS NOT FALSE";
}

bool IsBoolean(const Expression& expression) { return expression.type.id == TypeId::kBoolean; }

}  // namespace

Expression ExpressionParser::Parse(const Json& json) {
  Expression expression;
  expression.id = json["id"].AsInt();
  if (std::optional<Type> type = KnownType(json["type"])) {
    expression.type = std::move(*type);
  } else {
    expression.inseparable = true;
  }
  const std::string_view kind = TextOf(json["kind"]);
  std::string detail;
  if (kind == "INPUT_REF") {
    ReadInput(json, expression);
  } else if (kind == "FIELD_ACCESS") {
    expression.operands.push_back(Parse(json["expr"]));
    ResolveField(TextOf(json["name"]), expression);
  } else if (kind == "LITERAL" && !expression.inseparable) {
    detail = ReadLiteral(json, expression);
  } else {
    ReadCall(json, expression);
  }
  Describe(expression, detail);
  return expression;
}

Expression ExpressionParser::ParseCondition(const Json& json) {
  Expression condition = Parse(json);
  MakeCondition(condition);
  return condition;
}

void ExpressionParser::ReadInput(const Json& json, Expression& expression) const {
  expression.kind = Kind::kInput;
  expression.index = static_cast<size_t>(json["inputIndex"].AsInt());
  MILLRACE_CHECK(expression.index < input_.children.size(), "an expression reads no input field");
  expression.type = input_.children[expression.index];
  expression.inseparable = false;
}

void ExpressionParser::ReadCall(const Json& json, Expression& expression) {
  expression.user_function = !json["userFunction"].is_null();
  if (!expression.user_function) expression.name = BuiltInName(json);
  const std::string& name = expression.name;

  // Flink evaluates no operand of these.
  if (name == "PROCTIME") {
    expression.kind = Kind::kLiteral;
    expression.type.nullable = true;
    expression.literal = Literal::Parse(Json(), expression.type);
    return;
  }
  if (name == "CURRENT_WATERMARK" || name == "PROCTIME_MATERIALIZE") {
    expression.kind = name == "CURRENT_WATERMARK" ? Kind::kWatermark : Kind::kClock;
    return;
  }

  std::vector<Expression>& operands = expression.operands;
  for (const Json& operand : json["operands"].items()) operands.push_back(Parse(operand));
  if (!json["disabled"].is_null() || expression.inseparable ||
      std::ranges::any_of(operands, &Expression::inseparable) ||
      std::ranges::count_if(operands, &Expression::ordered) > 1 || ReadsABoxedNull(expression) ||
      WritesNullAsTrue(expression) || MayThrowBetweenOperands(expression)) {
    // Left to the JVM.
  } else if (name == "AND" || name == "OR") {
    if (!operands.empty() && std::ranges::all_of(operands, IsBoolean)) {
      expression.kind = name == "AND" ? Kind::kAnd : Kind::kOr;
    }
  } else if (name == "CASE" || name == "IF") {
    if (operands.size() % 2 == 1 && AdaptBranches(expression)) expression.kind = Kind::kCase;
  } else if (CastsTimeAttribute(json, expression)) {
    expression.kind = Kind::kIdentity;
  } else {
    if (IsTruthTest(name)) MakeCondition(operands.at(0));
    if (name == "MAP") DropRepeatedKeys(operands);
    Bind(expression);
  }
  Type type = TypeInCode(expression, settings_);
  expression.retyped =
      type.nullable != expression.type.nullable || type.precision != expression.type.precision;
  expression.type = std::move(type);
  if (expression.in_jvm() && ExceedsAColumn(expression)) expression.inseparable = true;
}

bool ExpressionParser::AdaptBranches(Expression& expression) {
  std::vector<Expression>& operands = expression.operands;
  for (size_t i = 0; i < operands.size(); ++i) {
    Expression& operand = operands[i];
    if (i % 2 == 0 && i + 1 < operands.size()) {
      if (!IsBoolean(operand)) return false;
      MakeCondition(operand);
    } else if (operand.literal != nullptr && operand.literal->is_null()) {
      operand.type = expression.type;
    } else {
      // IF lets a cast fail.
      Wrap(operand, expression.name == "IF" ? "CAST" : "TRY_CAST", expression.type);
      if (operand.in_jvm() || operand.binding.traits.can_defer) return false;
    }
  }
  return true;
}

void ExpressionParser::MakeCondition(Expression& expression) {
  if (expression.inseparable) return;
  if (NullHolds(expression)) {
    Wrap(expression, "IS NOT FALSE", Type::Of(TypeId::kBoolean));
  } else if (NullThrows(expression)) {
    expression.unboxed = true;
    Describe(expression, "unboxed");
  }
}

void ExpressionParser::Wrap(Expression& expression, std::string_view name, Type type) {
  Expression outer;
  outer.id = expression.id;
  outer.synthetic = true;
  outer.name = name;
  outer.type = std::move(type);
  outer.operands.push_back(std::move(expression));
  Bind(outer);
  Describe(outer, "");
  expression = std::move(outer);
}

void ExpressionParser::Bind(Expression& expression) const {
  CallSite site{.operands = {}, .type = expression.type, .settings = settings_};
  for (const Expression& operand : expression.operands) {
    site.operands.push_back(
        {.type = operand.type,
         .literal = operand.literal.get(),
         .sarg = operand.sarg,
         .repeatable = operand.is_repeatable(),
         .mixes_forms = operand.mixes_forms,
         .call = operand.name,
         .can_fail = operand.can_fail,
         .contains = [&operand](std::string_view name) { return Contains(operand, name); }});
  }
  MaybeBinding binding = FunctionRegistry::BuiltIns().Bind(expression.name, site);
  if (!binding) return;
  expression.kind = binding->is_identity() ? Kind::kIdentity : Kind::kKernel;
  expression.binding = std::move(*binding);
}

void ExpressionParser::Describe(Expression& expression, const std::string& detail) {
  const std::vector<Expression>& operands = expression.operands;
  expression.native = !expression.in_jvm() && std::ranges::all_of(operands, &Expression::native);
  expression.varies =
      expression.binding.traits.varies || std::ranges::any_of(operands, &Expression::varies);
  expression.constant = expression.kind == Kind::kLiteral ||
                        (expression.native && !expression.varies && !operands.empty() &&
                         std::ranges::all_of(operands, &Expression::constant));
  expression.can_fail = expression.in_jvm() || expression.unboxed ||
                        expression.binding.traits.can_fail ||
                        std::ranges::any_of(operands, &Expression::can_fail);
  expression.ordered = expression.user_function || expression.name == "PRINT" ||
                       std::ranges::any_of(operands, &Expression::ordered);
  expression.mixes_forms = MixesForms(expression);

  expression.shape = next_shape_++;
  if (!expression.is_repeatable()) return;
  std::string key = std::to_string(static_cast<int>(expression.kind)) + ' ' + expression.name +
                    ' ' + std::to_string(expression.index) + ' ';
  AppendKey(expression.type, key);
  for (const Expression& operand : operands) key += std::to_string(operand.shape) + ',';
  expression.shape = shapes_.emplace(key + detail, expression.shape).first->second;
}

}  // namespace millrace
