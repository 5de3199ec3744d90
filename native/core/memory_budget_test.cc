#include "core/memory_budget.h"

#include <gtest/gtest.h>

#include <memory>

namespace millrace {
namespace {

TEST(MemoryBudget, ALargeCacheMakesRoomOnceASmallOneHadToShrink) {
  const auto budget = std::make_shared<MemoryBudget>(1000);
  MemoryAccount idle(budget, MemoryAccount::Use::kCache);
  MemoryAccount busy(budget, MemoryAccount::Use::kCache);
  idle.Set(700);
  busy.Set(150);
  EXPECT_FALSE(idle.MustShrink());

  busy.Set(301);
  EXPECT_TRUE(busy.MustShrink());
  busy.Set(0);
  EXPECT_TRUE(idle.MustShrink());

  idle.Set(200);
  busy.Set(600);
  EXPECT_FALSE(idle.MustShrink());
  EXPECT_FALSE(busy.MustShrink());
}

}  // namespace
}  // namespace millrace
