// Frames records as a section (docs/checkpoint-format.md), for a reader that takes it bit by bit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "state/snapshot_format.h"

namespace millrace {

class SectionWriter {
 public:
  SectionWriter(uint32_t key_group, uint32_t max_parallelism);

  void BeginTable(std::string_view description);
  void AddRecords(std::string_view bytes);
  void Finish();

  // Moves as many finished bytes as there are to `to`, and returns the rest of it.
  std::span<char> Take(std::span<char> to);

 private:
  void EndRecords();
  void AddFrame(FrameKind kind, std::string_view payload);
  void AddChecked(std::string_view bytes);

  std::string records_;  // Too few for a frame.
  std::string finished_;
  size_t taken_ = 0;
  uint32_t checksum_ = 0;
};

// The bytes of a number, or of an array of them.
template <typename T>
std::string_view BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

}  // namespace millrace
