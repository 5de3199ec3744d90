#include "core/arena.h"

#include <gtest/gtest.h>

#include <thread>

namespace millrace {
namespace {

TEST(ArenaTest, CountsAgainstTheBudgetOfItsThreadUntilItIsGone) {
  constexpr size_t kMebibyte = size_t{1} << 20;
  const auto budget = std::make_shared<MemoryBudget>(kMebibyte);
  {
    Arena arena;
    std::thread([&] {
      BudgetOfThisThread() = budget;
      arena.Allocate<char>(kMebibyte);
      arena.Allocate<char>(20 * kMebibyte);
    }).join();
    EXPECT_EQ(budget->used() / kMebibyte, 21U);

    arena.Reset();
    EXPECT_EQ(budget->used(), 0U);
    arena.Allocate<char>(kMebibyte);
    Arena elsewhere;
    elsewhere.Allocate<char>(kMebibyte);
    EXPECT_EQ(budget->used() / kMebibyte, 1U);
  }
  EXPECT_EQ(budget->used(), 0U);
}

}  // namespace
}  // namespace millrace
