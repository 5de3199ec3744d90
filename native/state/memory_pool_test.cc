#include "state/memory_pool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>

#include "core/errors.h"
#include "state/state_store.h"

namespace millrace {
namespace {

Key BigintKey(std::array<int64_t, 2>& row, int64_t value) {
  row = {0, value};
  return Key::Of({reinterpret_cast<const char*>(row.data()), sizeof(row)});
}

TEST(MemoryPoolTest, BlocksOfAllSizesKeepApartAndAreReused) {
  MemoryPool pool;
  size_t reserved = 0;
  for (int round = 0; round < 2; ++round) {
    std::vector<std::span<char>> blocks;
    for (size_t size = 1; size < size_t{3} << 20; size += 1 + size / 7) {
      blocks.emplace_back(pool.Allocate(size), size);
      std::memset(blocks.back().data(), static_cast<char>(size), size);
    }
    for (const std::span<char> block : blocks) {
      EXPECT_EQ(block.front(), static_cast<char>(block.size()));
      EXPECT_EQ(block.back(), static_cast<char>(block.size()));
      pool.Free(block.data(), block.size());
    }
    if (round == 0) reserved = pool.reserved_bytes();
  }
  EXPECT_EQ(pool.reserved_bytes(), reserved);
}

TEST(MemoryPoolTest, RefusalBySystemIsAnError) {
  MemoryPool pool;
  EXPECT_THROW(pool.Allocate(size_t{1} << 60), UserError);
  EXPECT_EQ(pool.reserved_bytes(), 0U);
}

TEST(MemoryPoolTest, StateThatTurnsOverStaysSmall) {
  StateStore store(0, 0, 1);
  ValueTable& table = store.AddValueTable({.name = "rows", .shape = {0, 1}});
  std::array<int64_t, 2> row{};
  for (int64_t i = 0; i < 20000; ++i) {
    table.WriteBlob(table.ProbeOne(BigintKey(row, i)), 0, std::string(100, 'x'));
    table.Remove(table.ProbeOne(BigintKey(row, i - 10)));
    table.ProbeOne(BigintKey(row, -i - 100));
    store.EndBatch();
  }
  EXPECT_LT(store.reserved_bytes(), 16U << 10);
}

TEST(MemoryPoolTest, RepeatsOfFewRowsStaySmall) {
  StateStore store(0, 0, 1);
  MultisetTable& table = store.AddMultisetTable({.name = "rows", .shape = {4, 0}});
  std::array<int64_t, 2> row{};
  const Key key = BigintKey(row, 1);
  Arena arena;
  for (int i = 0; i < 20000; ++i) {
    table.Append(table.Probe({&key, 1}, {}, arena)[0], std::to_string(i % 50));
    store.EndBatch();
  }
  EXPECT_LT(store.reserved_bytes(), 16U << 10);
}

}  // namespace
}  // namespace millrace
