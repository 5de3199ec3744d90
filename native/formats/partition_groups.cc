#include "formats/partition_groups.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <string_view>
#include <unordered_map>

namespace millrace {
namespace {

// Hashes and compares rows by their positions.
class RowKeys {
 public:
  explicit RowKeys(std::span<const Column> keys) : keys_(keys) {}

  size_t operator()(uint32_t row) const {
    size_t hash = 0;
    for (const Column& key : keys_) {
      hash *= 31;
      if (!key.IsNull(row)) hash += std::hash<std::string_view>()(Bytes(key, row)) + key.Nanos(row);
    }
    return hash;
  }

  bool operator()(uint32_t a, uint32_t b) const {
    return std::ranges::all_of(keys_, [&](const Column& key) {
      if (key.IsNull(a) || key.IsNull(b)) return key.IsNull(a) == key.IsNull(b);
      return Bytes(key, a) == Bytes(key, b) && key.Nanos(a) == key.Nanos(b);
    });
  }

 private:
  static std::string_view Bytes(const Column& key, uint32_t row) {
    if (key.layout == Layout::kBytes) return key.data<std::string_view>()[row];
    const size_t width = ValueWidth(key.layout);
    return {key.data<char>() + row * width, width};
  }

  std::span<const Column> keys_;
};

}  // namespace

PartitionGroups GroupByPartition(std::span<const Column> keys, uint32_t size, Arena& arena) {
  const RowKeys row_keys(keys);
  std::unordered_map<uint32_t, uint32_t, RowKeys, RowKeys> numbers(0, row_keys, row_keys);
  auto* groups = arena.Allocate<uint32_t>(size);
  auto* counts = arena.AllocateZeroed<uint32_t>(size);
  for (uint32_t row = 0; row < size; ++row) {
    groups[row] = row > 0 && row_keys(row - 1, row)
                      ? groups[row - 1]
                      : numbers.try_emplace(row, numbers.size()).first->second;
    ++counts[groups[row]];
  }
  // Each group's start, which moves to its end as its rows are placed.
  std::exclusive_scan(counts, counts + numbers.size(), counts, uint32_t{0});
  auto* rows = arena.Allocate<uint32_t>(size);
  for (uint32_t row = 0; row < size; ++row) rows[counts[groups[row]]++] = row;
  return {.rows = {rows, size}, .ends = {counts, numbers.size()}};
}

}  // namespace millrace
