// What native code may ask of the task that it runs in. Java answers in a job, a fake in a test.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/batch.h"
#include "core/math_function.h"
#include "core/opaque_access.h"
#include "core/settings.h"

namespace millrace {

// A piece of a node's expressions that Flink's generated code evaluates. The planner gives every
// expression in a node's JSON an "id"; these are such ids.
struct JvmCall {
  // Subexpressions that native code computes and passes as columns, in this order. In `condition`
  // and `results`, every subexpression equal to one of them reads that column. Together they must
  // cover all references to the input.
  std::vector<int> arguments;
  // If set, `results` are evaluated only for the rows that pass it.
  std::optional<int> condition;
  std::vector<int> results;
  // A kernel evaluates the same expression, and hands over only the rare rows that it cannot do.
  // EXPLAIN does not list such a call.
  bool standby = false;
  // The results are operands of other calls, which see a NULL even where the type is NOT NULL.
  bool inner = false;
};

class RowCollector {
 public:
  virtual ~RowCollector() = default;

  // `causes` has the row of arguments that gave each of `rows`. Neither outlives the call.
  virtual void Collect(const Batch& rows, Selection causes) = 0;
};

// What the JVM made of some rows of a GroupAggregate.
struct AggregatedRows {
  // An INT column of the input row that caused each change, and then a column per aggregate.
  Batch changes;
  // How many rows were applied and their accumulators stored. 0 if one threw.
  uint32_t row_count = 0;
};

class Host {
 public:
  virtual ~Host() = default;

  virtual const JvmTraits& jvm() const = 0;
  // Processing time, in milliseconds since the epoch.
  virtual int64_t Now() = 0;
  // Milliseconds on a clock that stands still while the task is under back pressure. Only
  // differences have a meaning. Too slow to call per row.
  virtual int64_t ActivityTime() = 0;
  // The last watermark that the operator received, or INT64_MIN.
  virtual int64_t CurrentWatermark() const = 0;

  // Evaluates the node's JvmCall number `call` for each row of `arguments`, in order. Returns a
  // column per result, after a BOOLEAN column of who passed if the call has a condition. They are
  // valid until that call is made again.
  // If a row throws, only the rows before it are returned. The host then keeps that exception, and
  // throwing HostError fails the job with the one that it kept last.
  virtual Batch CallJvm(int call, const Batch& arguments) = 0;

  // What only the task's JVM knows, such as a zone's rules. JvmFacts.java has the topics. Too slow
  // to call per row.
  virtual std::string AskJvm(std::string_view topic, std::string_view subject) = 0;
  // Replaces each of `values` by what java.lang.Math makes of it, and of its place in `others` if
  // the function takes two.
  virtual void CallMath(MathFunction function, std::span<double> values, const double* others) = 0;

  // Applies the first of `rows` and maybe more, in order, with Flink's generated code for the
  // node's aggregates. jvm_group_aggregate.cc and jvm_accumulators.cc each have a form of rows.
  // The changes are valid until the next call. If a row throws, they are those before it, and the
  // host keeps the exception as for CallJvm.
  virtual AggregatedRows CallAggregates(const Batch& rows, OpaqueAccess& states) = 0;

  // Calls the node's table function for each row of `arguments`, or ends its input if that is
  // nullptr. Returns the number of calls before the first that throws, whose exception the host
  // keeps as for CallJvm. What `collector` throws passes through.
  virtual uint32_t CallTableFunction(const Batch* arguments, RowCollector& collector) = 0;

  // Adds to the operator's counter of this name, creating it if need be. Too slow to call per row.
  virtual void Count(std::string_view counter, int64_t amount) = 0;

  // Throws HostError if the task is cancelled or its thread is interrupted. Work that the size of a
  // batch does not bound calls it from time to time. Too slow to call per row.
  virtual void CheckCancelled() = 0;
};

}  // namespace millrace
