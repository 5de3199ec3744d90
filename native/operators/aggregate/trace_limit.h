// How many rows a trace should have. A result may be as long as all of its group's rows, so traces
// are kept to a few megabytes, going by the last one.
#pragma once

#include <algorithm>
#include <cstddef>

namespace millrace {

class TraceLimit {
 public:
  size_t rows() const { return rows_; }
  // Takes the size of the last trace's longest row of results.
  void Adapt(size_t longest) {
    rows_ = std::clamp<size_t>(kBytes / std::max<size_t>(longest, 1), 1, kMostRows);
  }

 private:
  static constexpr size_t kBytes = size_t{4} << 20;
  static constexpr size_t kMostRows = 256;

  size_t rows_ = 16;
};

}  // namespace millrace
