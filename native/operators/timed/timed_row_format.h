// How a sorted map holds rows by their time, and those of one time by arrival.
//
//   key     time:u64 turn:u32      Both big-endian, and the time has its top bit flipped.
//   fixed   count:u32 mark:u32
//   blob    the row
//
// Turns count from 0, but a time's newest row has the greatest turn there is. So one lookup finds
// it, it is the last of them to be removed, and it holds how many rows the time has been given.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/big_endian.h"
#include "core/unaligned.h"

namespace millrace {

inline constexpr std::string_view kTimedRowsMapping = "timed rows";

class TimedRowKey {
 public:
  static constexpr uint32_t kNewest = UINT32_MAX;

  TimedRowKey(int64_t time, uint32_t turn) {
    StoreOrdered(bytes_.data(), time);
    Store(bytes_.data() + sizeof(time), __builtin_bswap32(turn));
  }

  static int64_t TimeOf(std::string_view key) { return LoadOrdered(key.data()); }
  std::string_view bytes() const { return {bytes_.data(), bytes_.size()}; }

 private:
  std::array<char, 12> bytes_ = {};
};

struct TimedRowHeader {
  uint32_t count = 0;
  uint32_t mark = 0;
};

}  // namespace millrace
