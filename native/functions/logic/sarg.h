// The ranges of a SEARCH, over keys that ascend as its values do. Flink counterpart: Calcite's
// Sarg.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace millrace {

template <typename Key>
struct Sarg {
  struct Range {
    std::optional<Key> lower;
    std::optional<Key> upper;
    bool lower_closed = false;
    bool upper_closed = false;
  };

  // `less` orders keys and values alike.
  template <typename Value, typename Less>
  bool Contains(const Value& value, Less less) const {
    if (!points.empty()) return std::binary_search(points.begin(), points.end(), value) != negated;
    return std::ranges::any_of(ranges, [&](const Range& range) {
      const auto& [lower, upper, lower_closed, upper_closed] = range;
      return (!lower || less(*lower, value) || (lower_closed && *lower == value)) &&
             (!upper || less(value, *upper) || (upper_closed && *upper == value));
    });
  }

  // Takes the lower bounds for all that is in the set, or else for all that is not.
  void MakePoints() {
    negated = !ranges.front().lower;
    for (const Range& range : ranges) {
      if (range.lower) points.push_back(*range.lower);
    }
    std::sort(points.begin(), points.end());
  }

  std::vector<Range> ranges;
  std::vector<Key> points;
  bool negated = false;
};

}  // namespace millrace
