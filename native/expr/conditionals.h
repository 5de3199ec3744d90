// AND, OR and CASE, which evaluate an operand only for the rows that the earlier ones left open.
// Flink counterparts: generateAnd, generateOr and generateIfElse of ScalarOperatorGens.
#pragma once

#include <memory>
#include <vector>

#include "core/type.h"
#include "expr/node.h"

namespace millrace {

// After a NULL, Flink goes on to the next operand. A filter need not if `tail_can_fail` is false.
std::unique_ptr<Node> MakeAnd(std::vector<Node*> operands, bool tail_can_fail);
std::unique_ptr<Node> MakeOr(std::vector<Node*> operands);
// Pairs of a condition and a value, then the value for the other rows. All values have `type`.
std::unique_ptr<Node> MakeCase(const Type& type, std::vector<Node*> operands);

}  // namespace millrace
