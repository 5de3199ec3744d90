// The nodes that call a function: a kernel, or Flink's generated code.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "core/batch.h"
#include "core/type.h"
#include "expr/node.h"
#include "functions/kernel.h"

namespace millrace {

// A JvmCall and the nodes that compute its arguments.
struct JvmInvocation {
  // Returns what Host::CallJvm does: a row for each of `rows`, which are cut at a failure.
  Batch Run(Selection& rows, Frame& frame) const;

  int call = 0;
  std::vector<Node*> arguments;
};

// The JvmCall for the rows that a kernel defers.
struct Standby {
  int call = 0;
  // Its arguments: operands of the kernel, by position, and then what the others are made from.
  std::vector<size_t> operands;
  std::vector<Node*> inputs;
};

// The call has one result and no condition.
std::unique_ptr<Node> MakeJvmCall(const Type& type, JvmInvocation invocation);
// If `unboxed`, a NULL that does not come from a NULL operand is a NullPointerException.
std::unique_ptr<Node> MakeKernelCall(const Type& type, Binding binding, std::vector<Node*> operands,
                                     std::optional<Standby> standby, bool unboxed);

}  // namespace millrace
