// Which of a file's rows are wanted, by their numbers in it: those in some ranges that are not
// deleted. Each call's `first` must be at least the last one's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "columnar/reading/input.h"

namespace millrace::reading {

class Positions {
 public:
  // `ranges` are pairs of a first and an end, ascending. `input` must outlive this.
  Positions(std::vector<int64_t> ranges, Input& input);

  // Whether a range has any of these rows, deleted or not.
  bool Overlaps(int64_t first, int64_t end);
  int64_t Count(int64_t first, int64_t end);
  // Sets a byte for each row from `first` on: 1 if it is wanted, else 0.
  void Mark(int64_t first, std::span<uint8_t> wanted);

 private:
  // Calls `body` with the first, the end and the deleted rows of each range's part in there.
  template <typename Body>
  void ForEachPart(int64_t first, int64_t end, Body body);
  std::span<const int64_t> Deleted(int64_t first, int64_t end);

  std::vector<int64_t> ranges_;
  size_t next_range_ = 0;
  Input& input_;
  std::vector<int64_t> deleted_;
  bool has_more_deleted_ = true;
};

}  // namespace millrace::reading
