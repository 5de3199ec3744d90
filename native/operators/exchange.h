// The sending half of an exchange: which rows go to which subtask.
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
  const Batch* batch = nullptr;
  const uint32_t* rows = nullptr;
  uint32_t size = 0;
  uint32_t channel = 0;
};

class Exchange {
 public:
  // A part holds about this many bytes of strings at most, unless it is a single row. Flink's
  // receiver allocates an array for each record that spans buffers, and spills large ones to disk.
  static constexpr size_t kMaxPartBytes = size_t{256} << 10;
  // Of held rows, with what describes them. Joining them may take as much again.
  static constexpr size_t kMaxHeldBytes = size_t{2} << 20;

  // With one channel, the keys are ignored.
  Exchange(const Type& row_type, std::vector<int> keys, uint32_t max_parallelism, uint32_t channels,
           uint32_t part_rows = kMaxBatchRows);

  // The parts, none empty, followed in memory by an empty one. Valid until the next call.
  // Requires: no rows are held.
  std::span<const ExchangePart> Split(const Batch& batch);

  // Keeps the rows. Returns true once there are enough to fill a part for each channel, however
  // they are spread: a hot key must not make the other channels' parts leave early. That last batch
  // is only borrowed, so Release must follow at once.
  bool Hold(const Batch& batch);
  // Splits all held rows together. Requires: there are some.
  std::span<const ExchangePart> Release();

 private:
  // Notes each row's channel and size.
  void Route(const Batch& batch);
  std::span<const ExchangePart> Divide(const Batch& batch);
  void AddParts(const Batch& batch, Selection rows, uint32_t channel);

  const std::vector<int> keys_;
  const Type key_type_;
  const uint32_t channels_;
  const uint32_t part_rows_;
  std::vector<uint32_t> channel_of_key_group_;

  Arena arena_;
  std::vector<uint32_t> channel_of_row_;
  std::vector<size_t> row_bytes_;
  std::vector<ExchangePart> parts_;

  Arena held_arena_;
  std::vector<Batch> held_;
  size_t held_bytes_ = 0;
  Batch released_;
};

}  // namespace millrace
