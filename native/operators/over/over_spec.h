// What an OVER aggregate is asked to do. Its frame always ends with the current row.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/demand.h"
#include "core/type.h"

namespace millrace {

struct OverSpec {
  Type input = Type::Row({});
  std::vector<int> partition = {};
  // Without one, rows are ordered by processing time or by an ordinary column.
  std::optional<int> rowtime_field = std::nullopt;
  // ROWS, as opposed to RANGE, under which the rows of one time share their results.
  bool counts_rows = false;
  // How many rows the frame holds, or how many milliseconds it reaches back, unless it is
  // unbounded.
  std::optional<int64_t> length = std::nullopt;
  // Version 1 of the unbounded frame by event time: a key's timer fires at every watermark.
  bool fires_at_each_watermark = false;
  int64_t retention = 0;  // table.exec.state.ttl
  // By an ordinary column, Flink 2.3 drops an idle key whole, and has no TTL on its entries.
  bool expires_whole_keys = false;
  Demand demand = Demand::Everything();
  uint32_t batch_size = 1024;
};

}  // namespace millrace
