// A lookup join that retracts what it found before, since the table may have changed since.
// Flink counterpart: KeyedLookupJoinWrapper.
// State: key -> the rows that its last lookup gave, or one row of NULLs if it gave none.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "operators/table/table_join.h"

namespace millrace {

struct LookupStateSpec {
  std::vector<int> key_fields;
  bool keeps_one_row = false;  // The lookup is by the table's primary key.
  int64_t ttl = 0;
};

// Requires: the right rows come with all their fields.
std::unique_ptr<Operator> MakeKeyedLookupJoin(TableJoinSpec join, LookupStateSpec state);

}  // namespace millrace
