// An expression of Flink's plan as a tree that knows who evaluates each part: a kernel, the
// evaluator itself, or Flink's generated code. Lives only as long as the planning.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.h"
#include "core/settings.h"
#include "core/type.h"
#include "functions/kernel.h"
#include "functions/literal.h"

namespace millrace {

struct Expression {
  enum class Kind : uint8_t {
    kInput,
    kField,
    kLiteral,
    kIdentity,
    kKernel,
    kAnd,
    kOr,
    kCase,
    kWatermark,
    kClock,
    kJvm,
  };

  bool in_jvm() const { return kind == Kind::kJvm; }
  bool is_repeatable() const { return native && !varies; }

  Kind kind = Kind::kJvm;
  int id = 0;
  Type type;
  std::string name;  // Of a built-in.
  size_t index = 0;  // Of an input or a field.
  std::vector<Expression> operands;
  std::shared_ptr<const Literal> literal;
  const Json* sarg = nullptr;
  Binding binding;
  bool user_function = false;
  // Only Flink's code for the enclosing call can use this value as Flink does.
  bool inseparable = false;
  bool mixes_forms = false;  // See CallSite::Operand.
  bool retyped = false;      // Its type is that of Flink's code, and not the plan's.
  bool unboxed = false;      // A condition for which NullThrows.
  // A step that Flink's code takes with its only operand, whose id it has.
  bool synthetic = false;

  // These describe the whole subtree.
  bool native = false;    // No part is in the JVM.
  bool constant = false;  // Native, and computed from literals alone.
  bool can_fail = true;
  bool varies = false;  // See KernelTraits.
  // Has a call that must run in one loop with all others of its sort: a user's function, which
  // may have state, or PRINT.
  bool ordered = false;
  // Equal for native expressions that have the same values, and unique for all others.
  int shape = 0;
};

class ExpressionParser {
 public:
  ExpressionParser(const Type& input, const Settings& settings)
      : input_(input), settings_(settings) {}

  Expression Parse(const Json& json);
  Expression ParseCondition(const Json& json);

 private:
  void ReadInput(const Json& json, Expression& expression) const;
  void ReadCall(const Json& json, Expression& expression);
  bool AdaptBranches(Expression& expression);
  void MakeCondition(Expression& expression);
  void Wrap(Expression& expression, std::string_view name, Type type);
  void Bind(Expression& expression) const;
  // `detail` is what tells the expression from others of its name, type and operands.
  void Describe(Expression& expression, const std::string& detail);

  const Type& input_;
  const Settings& settings_;
  std::map<std::string, int> shapes_;
  int next_shape_ = 0;
};

}  // namespace millrace
