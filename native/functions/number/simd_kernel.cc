#include "functions/number/simd_kernel.h"

#include <algorithm>
#include <array>

namespace millrace::simd_kernel {
namespace {

// A scalar is repeated so often, and the loop runs over so many rows at a time.
constexpr size_t kBlockRows = 256;
// If fewer than one row in so many is selected, the rows are computed one by one.
constexpr size_t kSparseRatio = 16;

Loop ForThisCpu(Loops loops) {
#ifdef __x86_64__
  static const bool kHasAvx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  if (kHasAvx2) return loops.avx2;
#endif
  return loops.baseline;
}

void MergeNulls(KernelCall& call, size_t first, size_t count) {
  for (const Vector& operand : call.operands) {
    if (operand.is_scalar() || operand.column.nulls == nullptr) continue;
    if (call.result.nulls == nullptr) {
      call.result.nulls = call.arena.AllocateZeroed<uint8_t>(call.size());
    }
    uint8_t* __restrict merged = call.result.nulls + first;
    const uint8_t* __restrict nulls = operand.column.nulls + first;
    for (size_t i = 0; i < count; ++i) merged[i] |= nulls[i];
  }
}

bool IsNullScalar(const Vector& operand) { return operand.is_scalar() && operand.IsNull(0); }

const char* Repeat(const Column& scalar, size_t count, Arena& arena) {
  char* repeated = arena.AllocateAligned(count * ValueWidth(scalar.layout));
  WithBits(scalar.layout, [&]<typename Bits>() {
    std::fill_n(reinterpret_cast<Bits*>(repeated), count, Bits(*scalar.data<Bits>()));
  });
  return repeated;
}

}  // namespace

void Run(KernelCall& call, Loops loops, const void* body) {
  const size_t first = call.rows.front();
  const size_t end = call.size();
  if (std::ranges::any_of(call.operands, IsNullScalar)) {
    call.BeginStrict();
    return;
  }
  call.Begin();
  MergeNulls(call, first, end - first);

  const bool sparse = call.rows.size() * kSparseRatio < end - first;
  std::array<const char*, kMaxOperands> values{};
  std::array<size_t, kMaxOperands> strides{};
  size_t block = end - first;
  for (size_t i = 0; i < call.operands.size(); ++i) {
    const Column& column = call.operands[i].column;
    values[i] = column.data<char>();
    if (!call.operands[i].is_scalar()) {
      strides[i] = ValueWidth(column.layout);
    } else if (!sparse) {
      block = std::min(block, kBlockRows);
      values[i] = Repeat(column, block, call.arena);
    }
  }

  const Loop loop = ForThisCpu(loops);
  const size_t width = ValueWidth(call.result.layout);
  const auto compute = [&](size_t row, size_t count) {
    std::array<const void*, kMaxOperands> operands{};
    for (size_t i = 0; i < kMaxOperands; ++i) operands[i] = values[i] + row * strides[i];
    loop(body, operands.data(), call.result.data<char>() + row * width, count);
  };
  if (sparse) {
    for (const uint32_t row : call.rows) compute(row, 1);
  } else {
    for (size_t row = first; row < end; row += block) compute(row, std::min(block, end - row));
  }
}

Binding Bind(Loops loops, const void* body) {
  return {[loops, body](KernelCall& call) { Run(call, loops, body); }};
}

}  // namespace millrace::simd_kernel
