#include "expr/compiler.h"

#include <algorithm>
#include <utility>

#include "expr/conditionals.h"
#include "expr/generated_code.h"
#include "expr/values.h"

namespace millrace {
namespace {

using Kind = Expression::Kind;
using Expressions = std::vector<const Expression*>;

// Flink's code cannot compute these itself.
bool IsOutsideValue(const Expression& expression) {
  return expression.kind == Kind::kInput || expression.kind == Kind::kWatermark ||
         expression.kind == Kind::kClock;
}

// Flink's generator specialises on constants, so they stay where they are.
bool CanBeArgument(const Expression& expression) {
  return expression.is_repeatable() && !expression.constant &&
         expression.type.id != TypeId::kNull && !DiffersAsAColumn(expression);
}

bool IsPath(const Expression& expression) {
  return expression.kind == Kind::kField ? IsPath(expression.operands[0])
                                         : expression.kind == Kind::kInput;
}

void AddArgument(const Expression& expression, Expressions& arguments) {
  // Only paths are sure to be equal to Flink whenever their values are.
  const auto same = [&](const Expression* other) { return other->shape == expression.shape; };
  if (!IsPath(expression) || std::ranges::none_of(arguments, same)) {
    arguments.push_back(&expression);
  }
}

// Finds the largest parts that can be computed beforehand, for rows that may never reach them.
void FindArguments(const Expression& expression, bool only_outside_values, Expressions& arguments) {
  if (IsOutsideValue(expression) ||
      (!only_outside_values && CanBeArgument(expression) && !expression.can_fail)) {
    AddArgument(expression, arguments);
    return;
  }
  // The MAP constructor drops a key whose generated code equals that of another.
  only_outside_values = only_outside_values || expression.name == "MAP";
  for (const Expression& operand : expression.operands) {
    FindArguments(operand, only_outside_values, arguments);
  }
}

// What Flink evaluates first may fail natively too: a user function's leading operands.
void FindArgumentsOfFirst(const Expression& expression, Expressions& arguments) {
  if (!expression.user_function) return FindArguments(expression, false, arguments);
  bool leading = true;
  for (const Expression& operand : expression.operands) {
    if (leading && CanBeArgument(operand)) {
      AddArgument(operand, arguments);
    } else {
      leading = leading && !operand.can_fail;
      FindArguments(operand, false, arguments);
    }
  }
}

}  // namespace

Node* Compiler::Compile(const Expression& expression, const Demand& demand) {
  const Type& type = expression.type;
  switch (expression.kind) {
    case Kind::kInput:
      compiled_.input_demand.Add(Demand::OfField(expression.index, demand));
      return Keep(MakeInput(type, expression.index));
    case Kind::kField: {
      Node* row = Compile(expression.operands[0], Demand::OfField(expression.index, demand));
      return Keep(MakeField(type, row, expression.index));
    }
    case Kind::kIdentity:
      return Compile(expression.operands[0], demand);
    case Kind::kLiteral:
      return Keep(MakeLiteral(type, expression.literal));
    default:
      break;
  }
  if (const auto found = by_shape_.find(expression.shape); found != by_shape_.end()) {
    found->second->Share();
    return found->second;
  }
  Node* node = Keep(CompileCall(expression));
  by_shape_.emplace(expression.shape, node);
  return node;
}

std::unique_ptr<Node> Compiler::CompileCall(const Expression& expression) {
  const Type& type = expression.type;
  if (expression.kind == Kind::kWatermark) return MakeWatermark(type);
  if (expression.kind == Kind::kClock) return MakeClock(type);
  if (expression.in_jvm()) {
    JvmInvocation invocation = CompileForJvm(nullptr, {{&expression}});
    jvm_calls_[invocation.call].inner = true;
    return MakeJvmCall(type, std::move(invocation));
  }

  const bool tests_null = expression.name == "IS NULL" || expression.name == "IS NOT NULL";
  std::vector<Node*> operands;
  for (const Expression& operand : expression.operands) {
    const bool only_nullness = tests_null && operand.type.id == TypeId::kRow;
    operands.push_back(Compile(operand, only_nullness ? Demand::Nullness() : Demand::Everything()));
  }
  if (expression.kind == Kind::kAnd) {
    const auto tail = std::span(expression.operands).subspan(1);
    return MakeAnd(std::move(operands), std::ranges::any_of(tail, &Expression::can_fail));
  }
  if (expression.kind == Kind::kOr) return MakeOr(std::move(operands));
  if (expression.kind == Kind::kCase) return MakeCase(type, std::move(operands));

  const KernelTraits& traits = expression.binding.traits;
  if (!expression.synthetic) compiled_.kernel_calls.push_back(expression.id);
  return MakeKernelCall(type, expression.binding, std::move(operands),
                        traits.can_defer ? std::optional(CompileStandby(expression)) : std::nullopt,
                        expression.unboxed);
}

Standby Compiler::CompileStandby(const Expression& expression) {
  Standby standby;
  JvmCall call;
  call.results = {expression.id};
  call.standby = call.inner = true;
  Expressions inputs;
  for (size_t i = 0; i < expression.operands.size(); ++i) {
    const Expression& operand = expression.operands[i];
    if (operand.constant) continue;
    const bool hides_nulls = !operand.type.nullable && CallWithNullReferences(operand) != nullptr;
    if (operand.is_repeatable() &&
        (DiffersAsAColumn(operand) || hides_nulls || expression.name == "MAP")) {
      FindArguments(operand, true, inputs);
    } else {
      standby.operands.push_back(i);
      call.arguments.push_back(operand.id);
    }
  }
  for (const Expression* input : inputs) {
    standby.inputs.push_back(Compile(*input));
    call.arguments.push_back(input->id);
  }
  standby.call = Add(std::move(call));
  return standby;
}

JvmInvocation Compiler::CompileForJvm(const Expression* condition,
                                      std::span<const Expression* const> results) {
  JvmCall call;
  Expressions arguments;
  if (condition != nullptr) {
    call.condition = condition->id;
    FindArgumentsOfFirst(*condition, arguments);
  }
  for (const Expression* result : results) {
    if (condition == nullptr && call.results.empty()) {
      FindArgumentsOfFirst(*result, arguments);
    } else {
      FindArguments(*result, false, arguments);
    }
    call.results.push_back(result->id);
  }
  JvmInvocation invocation;
  for (const Expression* argument : arguments) {
    call.arguments.push_back(argument->id);
    invocation.arguments.push_back(Compile(*argument));
  }
  invocation.call = Add(std::move(call));
  return invocation;
}

Node* Compiler::Keep(std::unique_ptr<Node> node) {
  return compiled_.nodes.emplace_back(std::move(node)).get();
}

int Compiler::Add(JvmCall call) {
  jvm_calls_.push_back(std::move(call));
  return static_cast<int>(jvm_calls_.size()) - 1;
}

}  // namespace millrace
