// Flink's MAP constructor takes two keys for one if its code for them is the same. The later entry
// then takes the earlier one's place, whose value is never evaluated.
// Flink counterpart: ScalarOperatorGens.generateMap.
#pragma once

#include <vector>

#include "expr/expression.h"

namespace millrace {

// Leaves the keys and values that count. Any others become the operands of a last, NULL operand,
// where Flink's code for an enclosing call still finds its inputs.
void DropRepeatedKeys(std::vector<Expression>& operands);

}  // namespace millrace
