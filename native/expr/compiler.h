// Turns expressions into nodes and JvmCalls, and gathers what they read of the input.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "core/demand.h"
#include "core/host.h"
#include "expr/calls.h"
#include "expr/expression.h"
#include "expr/node.h"

namespace millrace {

struct CompiledNodes {
  std::vector<std::unique_ptr<Node>> nodes;
  Demand input_demand = Demand::Nothing();
  std::vector<int> kernel_calls;
};

class Compiler {
 public:
  Compiler(CompiledNodes& compiled, std::vector<JvmCall>& jvm_calls)
      : compiled_(compiled), jvm_calls_(jvm_calls) {}

  // `demand` is on the expression's value.
  Node* Compile(const Expression& expression, const Demand& demand = Demand::Everything());
  // One call that evaluates `condition`, which may be null, and then `results` in Flink's code.
  JvmInvocation CompileForJvm(const Expression* condition,
                              std::span<const Expression* const> results);

 private:
  std::unique_ptr<Node> CompileCall(const Expression& expression);
  Standby CompileStandby(const Expression& expression);
  Node* Keep(std::unique_ptr<Node> node);
  int Add(JvmCall call);

  CompiledNodes& compiled_;
  std::vector<JvmCall>& jvm_calls_;
  std::map<int, Node*> by_shape_;
};

}  // namespace millrace
