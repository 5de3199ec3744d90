#include "functions/pattern/char_set.h"

#include <algorithm>

namespace millrace {

size_t CharSet::Seek(char32_t code) const {
  const auto before = [code](const Range& range) { return range.last < code; };
  return std::partition_point(ranges_.begin(), ranges_.end(), before) - ranges_.begin();
}

void CharSet::Add(char32_t first, char32_t last) {
  const auto begin = ranges_.begin() + static_cast<ptrdiff_t>(Seek(first == 0 ? 0 : first - 1));
  auto end = begin;
  for (; end != ranges_.end() && end->first <= last + 1; ++end) {
    first = std::min(first, end->first);
    last = std::max(last, end->last);
  }
  ranges_.insert(ranges_.erase(begin, end), {first, last});
}

void CharSet::Add(const CharSet& other) {
  for (const Range& range : other.ranges_) Add(range.first, range.last);
}

CharSet CharSet::Complement() const {
  CharSet rest;
  char32_t next = 0;
  for (const Range& range : ranges_) {
    if (range.first > next) rest.ranges_.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= kLast) rest.ranges_.push_back({next, kLast});
  return rest;
}

CharSet CharSet::Intersection(const CharSet& other) const {
  CharSet both;
  for (const Range& range : other.ranges_) {
    for (size_t i = Seek(range.first); i < ranges_.size() && ranges_[i].first <= range.last; ++i) {
      both.ranges_.push_back(
          {std::max(range.first, ranges_[i].first), std::min(range.last, ranges_[i].last)});
    }
  }
  return both;
}

bool CharSet::HasAll(char32_t first, char32_t last) const {
  const size_t i = Seek(first);
  return i < ranges_.size() && ranges_[i].first <= first && ranges_[i].last >= last;
}

bool CharSet::HasAny(char32_t first, char32_t last) const {
  const size_t i = Seek(first);
  return i < ranges_.size() && ranges_[i].first <= last;
}

}  // namespace millrace
