// A file as the connector shows it. What these calls throw passes through the reader.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace millrace::reading {

class Input {
 public:
  virtual ~Input() = default;

  virtual int64_t Length() = 0;
  // Requires: the bytes lie within the file.
  virtual void Read(int64_t position, std::span<char> to) = 0;
  // Appends the next positions of deleted rows, which ascend. False if there are no more.
  virtual bool ReadDeleted(std::vector<int64_t>& to) = 0;
};

}  // namespace millrace::reading
