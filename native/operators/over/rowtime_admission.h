// Lateness in a bounded OVER window. A row is late unless it comes after the last timer that fired
// for its key, or at first after the epoch. The watermark plays no part.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "operators/operator.h"
#include "operators/timed/long_state.h"
#include "operators/timed/rowtime.h"

namespace millrace {

class RowtimeAdmission {
 public:
  RowtimeAdmission(const Type& row_type, int rowtime_field) : rowtime_(row_type, rowtime_field) {}

  void Declare(StateRegistry& state, const Type& key) {
    last_fired_.Declare(state, "lastTriggeringTsState", key);
  }
  LongState& last_fired() { return last_fired_; }

  // Calls `admit(position, time)` for the rows that are not late, and counts the others.
  template <typename Admit>
  void ForEachOnTime(std::span<const Key> keys, std::span<const std::string_view> rows, Host& host,
                     Arena& arena, Admit admit) {
    const auto fired = last_fired_.Probe(keys, arena);
    int64_t late = 0;
    for (size_t row = 0; row < rows.size(); ++row) {
      const int64_t time = rowtime_.Of(rows[row]);
      if (time > last_fired_.Get(fired[row]).value_or(0)) {
        admit(row, time);
      } else {
        ++late;
      }
    }
    if (late != 0) host.Count(kLateRowCounter, late);
  }

 private:
  const Rowtime rowtime_;
  LongState last_fired_;
};

}  // namespace millrace
