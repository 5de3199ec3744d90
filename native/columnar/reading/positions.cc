#include "columnar/reading/positions.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "columnar/reading/refusal.h"

namespace millrace::reading {
namespace {

std::span<const int64_t> Within(std::span<const int64_t> sorted, int64_t first, int64_t end) {
  return {std::ranges::lower_bound(sorted, first), std::ranges::lower_bound(sorted, end)};
}

}  // namespace

Positions::Positions(std::vector<int64_t> ranges, Input& input)
    : ranges_(std::move(ranges)), input_(input) {
  Require(ranges_.size() % 2 == 0 && std::ranges::is_sorted(ranges_), "its ranges do not ascend");
}

bool Positions::Overlaps(int64_t first, int64_t end) {
  while (next_range_ < ranges_.size() && ranges_[next_range_ + 1] <= first) next_range_ += 2;
  return next_range_ < ranges_.size() && ranges_[next_range_] < end;
}

template <typename Body>
void Positions::ForEachPart(int64_t first, int64_t end, Body body) {
  if (!Overlaps(first, end)) return;
  const std::span<const int64_t> deleted = Deleted(first, end);
  for (size_t i = next_range_; i < ranges_.size() && ranges_[i] < end; i += 2) {
    const int64_t from = std::max(first, ranges_[i]);
    const int64_t to = std::min(end, ranges_[i + 1]);
    body(from, to, Within(deleted, from, to));
  }
}

std::span<const int64_t> Positions::Deleted(int64_t first, int64_t end) {
  while (has_more_deleted_ && (deleted_.empty() || deleted_.back() < end)) {
    deleted_.erase(deleted_.begin(), std::ranges::lower_bound(deleted_, first));
    const auto checked = std::max<ptrdiff_t>(std::ssize(deleted_) - 1, 0);
    has_more_deleted_ = input_.ReadDeleted(deleted_);
    Require(std::is_sorted(deleted_.begin() + checked, deleted_.end()),
            "its deleted positions do not ascend");
    deleted_.erase(std::unique(deleted_.begin() + checked, deleted_.end()), deleted_.end());
  }
  return Within(deleted_, first, end);
}

int64_t Positions::Count(int64_t first, int64_t end) {
  int64_t count = 0;
  ForEachPart(first, end, [&](int64_t from, int64_t to, std::span<const int64_t> deleted) {
    count += to - from - std::ssize(deleted);
  });
  return count;
}

void Positions::Mark(int64_t first, std::span<uint8_t> wanted) {
  std::ranges::fill(wanted, 0);
  ForEachPart(first, first + std::ssize(wanted),
              [&](int64_t from, int64_t to, std::span<const int64_t> deleted) {
                std::ranges::fill(wanted.subspan(from - first, to - from), 1);
                for (const int64_t position : deleted) wanted[position - first] = 0;
              });
}

}  // namespace millrace::reading
