// What gives a Correlate or a lookup join its rows: any number of them for each row of the input.
#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

#include "core/batch.h"
#include "core/host.h"

namespace millrace {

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

// A user's function or a connector's lookup, by Host::CallTableFunction.
std::unique_ptr<TableFunction> MakeJvmTableFunction();

}  // namespace millrace
