#include "functions/collection/equality.h"

#include <gtest/gtest.h>

#include <limits>

#include "core/testing/fake_host.h"

namespace millrace::collection {
namespace {

class SetOfDoubles : public testing::Test {
 protected:
  FakeHost host_;
  Arena arena_;
  Type type_ = Type::Of(TypeId::kDouble);
  KernelCall call_{type_, {}, AllRows(1), host_, arena_};
  Inquiry inquiry_{call_};
  Equality equality_{type_, Equality::Rule::kSql, Form::kBinary, inquiry_};
  DatumSet set_{equality_};
};

TEST_F(SetOfDoubles, TakesLinearTime) {
  for (int i = 0; i < 400'000; ++i) set_.Insert(Datum::Of(i % 200'000 * 1.0));
  EXPECT_EQ(set_.members().size(), 200'000U);
  EXPECT_TRUE(set_.Contains(Datum::Of(-0.0)));
  EXPECT_FALSE(set_.Contains(Datum()));
}

TEST_F(SetOfDoubles, CanBeCancelledWhenAllCollide) {
  host_.cancelled = true;
  const Datum nan = Datum::Of(std::numeric_limits<double>::quiet_NaN());
  const auto fill = [&] {
    for (int i = 0; i < 10'000; ++i) set_.Insert(nan);
  };
  EXPECT_THROW(fill(), HostError);
}

}  // namespace
}  // namespace millrace::collection
