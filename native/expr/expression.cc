#include "expr/expression.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "core/errors.h"
#include "functions/registry.h"

namespace millrace {
namespace {

using Kind = Expression::Kind;

constexpr auto kOrderedBuiltIns = std::to_array<std::string_view>(
    {"CURRENT_DATE", "CURRENT_ROW_TIMESTAMP", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME",
     "LOCALTIMESTAMP", "NOW", "PRINT"});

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
  const Expression& row = expression.operands[0];
  const auto found = std::ranges::find(row.type.names, name);
  expression.index = static_cast<size_t>(found - row.type.names.begin());
  if (found == row.type.names.end() || expression.index >= row.type.children.size()) return;
  expression.type = row.type.children[expression.index];
  expression.inseparable = row.in_jvm() && (row.inseparable || !expression.type.nullable);
  if (!row.in_jvm()) expression.kind = Kind::kField;
}

// Flink leaves a time attribute its milliseconds, whatever the precision of the cast.
bool NarrowsTimeAttribute(const Json& call, const Expression& expression) {
  return expression.name.ends_with("CAST") && expression.type.is_timestamp() &&
         expression.type.precision < 3 && !call["operands"].items()[0]["type"]["kind"].is_null();
}

// Whether Flink's code for this call yields more than a column of its type can hold.
bool ExceedsAColumn(const Expression& call) {
  // Where <> of arrays, maps or rows is NULL, a condition takes it for TRUE.
  if (call.name == "<>") return true;
  // A rounded decimal may have another scale than its type, and other calls may pass it on.
  return call.type.id == TypeId::kDecimal &&
         (call.name == "ROUND" || call.name == "TRUNCATE" ||
          std::ranges::any_of(call.operands, &Expression::inseparable));
}

bool HasNotNullPart(const Type& type) {
  return !type.nullable || std::ranges::any_of(type.children, HasNotNullPart);
}

// Flink's code hands the enclosing call a NULL even where it has typed the value NOT NULL. As the
// result of a JvmCall, that NULL would turn into -1, FALSE or ''.
bool MayHideANull(const Expression& call) {
  const std::string& name = call.name;
  if (call.operands.empty() || name.starts_with("IS ") || name == "ROW" || name == "ARRAY" ||
      name == "MAP") {
    return false;
  }
  if (!call.type.nullable) return true;
  if (name != "ITEM" && name != "ELEMENT" && name != "DOT") return false;
  // These have the declared type of the part that they pick, whatever the plan says.
  const Expression& whole = call.operands[0];
  const std::span parts(whole.type.children);
  return whole.inseparable ||
         std::ranges::any_of(
             whole.type.id == TypeId::kMap && !parts.empty() ? parts.last(1) : parts,
             HasNotNullPart);
}

bool MixesForms(const Expression& expression) {
  const std::vector<Expression>& operands = expression.operands;
  if (!expression.type.is_text()) return false;
  if (expression.kind == Kind::kIdentity) return operands[0].mixes_forms;
  if (expression.kind != Kind::kCase && expression.name != "COALESCE") return expression.in_jvm();
  return std::ranges::any_of(
      operands, [](const Expression& branch) { return branch.type.is_text() && !branch.constant; });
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
  if (expression.inseparable || std::ranges::any_of(operands, &Expression::inseparable) ||
      std::ranges::count_if(operands, &Expression::ordered) > 1) {
    // Left to the JVM.
  } else if (name == "AND" || name == "OR") {
    if (std::ranges::all_of(operands, IsBoolean)) {
      expression.kind = name == "AND" ? Kind::kAnd : Kind::kOr;
    }
  } else if (name == "CASE") {
    if (operands.size() % 2 == 1 && CastBranches(expression)) expression.kind = Kind::kCase;
  } else if (!NarrowsTimeAttribute(json, expression)) {
    Bind(expression);
  }
  if (expression.in_jvm() && (ExceedsAColumn(expression) || MayHideANull(expression))) {
    expression.inseparable = true;
  }
}

bool ExpressionParser::CastBranches(Expression& expression) {
  std::vector<Expression>& operands = expression.operands;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (i % 2 == 0 && i + 1 < operands.size()) {
      if (!IsBoolean(operands[i])) return false;
      continue;
    }
    if (operands[i].literal != nullptr && operands[i].literal->is_null()) {
      operands[i].type = expression.type;
      continue;
    }
    Expression cast;
    cast.name = "TRY_CAST";
    cast.type = expression.type;
    cast.operands.push_back(std::move(operands[i]));
    Bind(cast);
    Describe(cast, "");
    operands[i] = std::move(cast);
    if (operands[i].in_jvm() || operands[i].binding.traits.can_defer) return false;
  }
  return true;
}

void ExpressionParser::Bind(Expression& expression) const {
  CallSite site{.operands = {}, .type = expression.type, .settings = settings_};
  for (const Expression& operand : expression.operands) {
    site.operands.push_back({operand.type, operand.literal.get(), operand.sarg,
                             operand.native && !operand.varies, operand.mixes_forms, operand.name});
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
  expression.can_fail = expression.in_jvm() || expression.binding.traits.can_fail ||
                        std::ranges::any_of(operands, &Expression::can_fail);
  expression.ordered =
      expression.user_function ||
      (expression.in_jvm() && std::ranges::count(kOrderedBuiltIns, expression.name) > 0) ||
      std::ranges::any_of(operands, &Expression::ordered);
  expression.mixes_forms = MixesForms(expression);

  expression.shape = next_shape_++;
  if (!expression.native || expression.varies) return;
  std::string key = std::to_string(static_cast<int>(expression.kind)) + ' ' + expression.name +
                    ' ' + std::to_string(expression.index) + ' ';
  AppendKey(expression.type, key);
  for (const Expression& operand : operands) key += std::to_string(operand.shape) + ',';
  expression.shape = shapes_.emplace(key + detail, expression.shape).first->second;
}

}  // namespace millrace
