#include "functions/number/simd_kernel.h"

#include <gtest/gtest.h>

#include <array>
#include <vector>

#include "core/testing/fake_host.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

TEST(SimdKernel, ComputesDenseAndSparseSelectionsAlike) {
  constexpr uint32_t kSize = 1000;
  const Type type = Type::Of(TypeId::kInt);
  FakeHost host;
  Arena arena;
  Column constant = Column::Allocate(type, 1, arena);
  *constant.data<int32_t>() = 7;
  Column column = Column::Allocate(type, kSize, arena);
  column.nulls = arena.Allocate<uint8_t>(kSize);
  for (uint32_t row = 0; row < kSize; ++row) {
    column.data<uint32_t>()[row] = row;
    column.nulls[row] = row % 3 == 0 ? 1 : 0;
  }
  const std::array operands = {Vector::Scalar(constant), Vector{column}};

  for (const uint32_t step : {1, 2, 100}) {
    std::vector<uint32_t> rows;
    for (uint32_t row = 5; row < kSize; row += step) rows.push_back(row);
    KernelCall call(type, operands, rows, host, arena);
    BindSimd<WrappingSubtract<int32_t>>().kernel(call);
    for (const uint32_t row : rows) {
      ASSERT_EQ(call.result.IsNull(row), row % 3 == 0) << row;
      ASSERT_EQ(call.result.data<int32_t>()[row], 7 - static_cast<int32_t>(row));
    }
  }
}

}  // namespace
}  // namespace millrace
