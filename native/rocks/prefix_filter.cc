#include "rocks/prefix_filter.h"

#include <algorithm>

namespace millrace {
namespace {

constexpr size_t kLeastBytes = 512;
constexpr size_t kMostBytes = size_t{8} << 20;

}  // namespace

PrefixFilter::PrefixFilter(const std::shared_ptr<MemoryBudget>& budget)
    : words_(std::clamp(budget->limit() / 64, kLeastBytes, kMostBytes) / sizeof(uint64_t)),
      account_(budget, MemoryAccount::Use::kFixed) {
  account_.Set(words_.size() * sizeof(uint64_t));
}

}  // namespace millrace
