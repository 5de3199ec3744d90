// What gives a Correlate or a lookup join its rows: any number of them for each row of the input.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

#include "core/batch.h"
#include "core/host.h"

namespace millrace {

class RowCollector {
 public:
  virtual ~RowCollector() = default;

  // `causes` has the row of arguments that gave each of `rows`. Neither outlives the call.
  virtual void Collect(const Batch& rows, Selection causes) = 0;
};

// What the Host of an operator with a table function in the JVM is as well.
class TableFunctionHost {
 public:
  virtual ~TableFunctionHost() = default;

  // Calls the node's function for each row of `arguments`, or ends its input if that is nullptr.
  // Returns the number of calls before the first that throws, whose exception the host keeps as
  // for Host::CallJvm. What `collector` throws passes through.
  virtual uint32_t CallTableFunction(const Batch* arguments, RowCollector& collector) = 0;
};

class TableFunction {
 public:
  struct Progress {
    // The row of arguments that failed, or else their number.
    uint32_t end = 0;
    std::exception_ptr failure = nullptr;
  };

  virtual ~TableFunction() = default;

  // Hands `collector` the rows for each row of `arguments`, in order and in bounded batches.
  // What `collector` throws passes through.
  virtual Progress Apply(const Batch& arguments, Host& host, RowCollector& collector) = 0;
  // All input has ended. Further rows belong to the last row of arguments, as number 0.
  virtual void Finish(Host& /*host*/, RowCollector& /*collector*/) {}
};

// Repeats the arguments at `fields` as often as the one at `count_field` says, for INTERSECT ALL
// and EXCEPT ALL. Flink counterpart: ReplicateRowsFunction.
std::unique_ptr<TableFunction> MakeReplicateRows(int count_field, std::vector<int> fields,
                                                 uint32_t batch_size);

// A user's function or a connector's lookup, by TableFunctionHost.
std::unique_ptr<TableFunction> MakeJvmTableFunction();

}  // namespace millrace
