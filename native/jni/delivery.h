// Where JvmTableFunction.java sends its rows during one call. Java's frames lie between that call
// and the collector, so what the collector throws waits here until they have returned.
#pragma once

#include <exception>

#include "operators/table/table_function.h"

namespace millrace {

struct Delivery {
  RowCollector& collector;
  std::exception_ptr failure = nullptr;
};

}  // namespace millrace
