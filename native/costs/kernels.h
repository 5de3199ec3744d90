// The hot kernels, each with a fixed input. `./millrace test costs` counts their instructions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "core/batch.h"
#include "core/type.h"

namespace millrace {

// Seeded rows like Nexmark's bids, in time order.
struct Bids {
  enum Position : uint8_t { kAuction, kBidder, kPrice, kChannel, kUrl, kTime, kExtra };
  static constexpr uint32_t kBatchRows = 1024;
  static constexpr size_t kRows = size_t{16} * kBatchRows;

  Bids();

  const std::vector<std::string> fields = {"BIGINT",  "BIGINT",  "BIGINT",
                                           "VARCHAR", "VARCHAR", "TIMESTAMP_WITHOUT_TIME_ZONE 3",
                                           "VARCHAR"};
  Type type;
  Arena arena;
  std::vector<Batch> batches;
};

// Runs `work`, which handles each bid once and returns how many rows or bytes came of it. Nothing
// outside this call is counted. Throws if nothing came of it.
void Count(std::string_view kernel, const std::function<size_t()>& work);

void CountEdges(const Bids& bids);
void CountOperators(const Bids& bids);

}  // namespace millrace
