// The regular join under mini-batch: within a bundle, changes of an input that undo or replace each
// other are never joined. When it ends, one input's rows are joined and then the other's.
// Flink counterpart: MiniBatchStreamingJoinOperator. Rows with one join key that differ in their
// unique key, or without one in any field, come in the order of their arrival, not of their hashes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "operators/join/regular_join.h"

namespace millrace {

// Requires: it is neither a semi nor an anti join.
std::unique_ptr<Operator> MakeMiniBatchJoin(const JoinSpec& spec,
                                            std::optional<Evaluator> condition,
                                            int64_t bundle_size);

}  // namespace millrace
