// Evaluates a condition and projections from Flink's plan, a batch at a time, with the results,
// failures and user-function calls of Flink's row-by-row generated code. No expression is refused:
// what has no kernel becomes a JvmCall.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <vector>

#include "core/arena.h"
#include "core/batch.h"
#include "core/demand.h"
#include "core/host.h"
#include "core/json.h"
#include "core/settings.h"
#include "core/type.h"

namespace millrace {

struct Program;

struct Evaluation {
  // Call this after emitting what `rows` gave.
  void RethrowFailure() const {
    if (failure) std::rethrow_exception(failure);
  }

  // The rows before `end` for which the condition is TRUE, ascending.
  Selection rows;
  // A column per projection, with a value for each of `rows`.
  std::span<const Column> columns;
  // The first row that failed, or else the size of the batch.
  uint32_t end = 0;
  // That row's UserError or HostError, or null.
  std::exception_ptr failure;
};

class Evaluator {
 public:
  // A null `condition` passes every row. `demand` is on the row of projections. The calls that the
  // expressions need are appended to `jvm_calls`, which is the node's list. Keeps no argument.
  Evaluator(const Json& condition, std::span<const Json> projections, const Demand& demand,
            const Type& input, const Settings& settings, std::vector<JvmCall>& jvm_calls);
  // For a join, `input` has the left fields and then the right ones.
  static Evaluator OfCondition(const Json& condition, const Type& input, const Settings& settings,
                               std::vector<JvmCall>& jvm_calls) {
    return {condition, {}, Demand::Nothing(), input, settings, jvm_calls};
  }
  Evaluator(Evaluator&&) noexcept;
  Evaluator& operator=(Evaluator&&) noexcept;
  ~Evaluator();

  // All that Evaluate reads of its batch. The other columns may be absent.
  const Demand& input_demand() const;
  // The ids of the calls that kernels compute, each after those of its operands.
  const std::vector<int>& kernel_calls() const;
  // Whether the projections are the input's fields, in their order.
  bool only_filters() const;

  // The result points into `batch`, `arena` and the host, and is valid until the next call.
  Evaluation Evaluate(const Batch& batch, Host& host, Arena& arena);
  // The same, but it may be partial, after at least one row.
  Evaluation EvaluateSome(const Batch& batch, Host& host, Arena& arena);

 private:
  std::unique_ptr<Program> program_;
};

}  // namespace millrace
