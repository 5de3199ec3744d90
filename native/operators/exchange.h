// The sending half of an exchange: which rows of a batch go to which subtask.
// Flink counterpart: KeyGroupStreamPartitioner. Each channel gets its rows in their order.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/arena.h"
#include "core/batch.h"
#include "core/type.h"

namespace millrace {

// Rows that travel as one record. Java reads this in place.
struct ExchangePart {
  const uint32_t* rows = nullptr;
  uint32_t size = 0;
  uint32_t channel = 0;
};

class Exchange {
 public:
  // A part holds about this many bytes of strings at most, unless it is a single row. Flink's
  // receiver allocates an array for each record that spans buffers, and spills large ones to disk.
  static constexpr size_t kMaxPartBytes = size_t{256} << 10;

  // With one channel, the keys are ignored.
  Exchange(const Type& row_type, std::vector<int> keys, uint32_t max_parallelism,
           uint32_t channels);

  // The parts, none empty, followed in memory by an empty one. Valid until the next call.
  std::span<const ExchangePart> Split(const Batch& batch);

 private:
  void SplitByKey(const Batch& batch);
  void AddParts(Selection rows, uint32_t channel);

  const std::vector<int> keys_;
  const Type key_type_;
  const uint32_t channels_;
  std::vector<uint32_t> channel_of_key_group_;

  Arena arena_;
  const size_t* row_bytes_ = nullptr;
  std::vector<ExchangePart> parts_;
};

}  // namespace millrace
