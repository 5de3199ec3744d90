// NOT, the IS tests, COALESCE and IFNULL. AND, OR, CASE and IF skip operands, so the evaluator has
// them.
#include <cstring>

#include "functions/logic/families.h"
#include "functions/logic/null_tests.h"
#include "functions/number/simd_kernel.h"

namespace millrace {
namespace {

bool Not(uint8_t value) { return value == 0; }

MaybeBinding BindNot(const CallSite& site) {
  if (site.operand_type(0).id != TypeId::kBoolean) return std::nullopt;
  return BindSimd<Not>();
}

// Gives each row whether its byte of `flags` is set, or the opposite. Null has none set.
void CopyFlags(KernelCall& call, const uint8_t* flags, bool negated) {
  call.Begin();
  auto* __restrict results = call.result.data<uint8_t>();
  const uint8_t flip = negated ? 1 : 0;
  const size_t size = call.size();
  if (flags == nullptr) {
    std::memset(results, flip, size);
    return;
  }
  for (size_t row = 0; row < size; ++row) results[row] = (flags[row] & 1) ^ flip;
}

// The operand is a scalar only if the call has one row.
template <bool kNegated>
MaybeBinding BindNullTest(const CallSite& site) {
  // Of a text that is NOT NULL, Flink asks whether it is a null reference.
  if (const CallSite::Operand& operand = site.operands[0];
      operand.type.is_text() && !operand.type.nullable && !operand.call.empty()) {
    const auto test = [](std::optional<std::string_view> text) -> Partial<bool> {
      if (!text) return kLeaveToJvm;
      return kNegated;
    };
    return BindRows(test, {.can_defer = true});
  }
  return Binding{[shows = ShowsNulls(site.operand_type(0))](KernelCall& call) {
    CopyFlags(call, shows ? call.operands[0].column.nulls : nullptr, kNegated);
  }};
}

template <bool kValue, bool kNegated>
MaybeBinding BindTruthTest(const CallSite& site) {
  if (site.operand_type(0).id != TypeId::kBoolean) return std::nullopt;
  return Binding{[](KernelCall& call) {
    const Column& operand = call.operands[0].column;
    CopyFlags(call, operand.data<uint8_t>(), kValue == kNegated);
    if (operand.nulls == nullptr) return;
    auto* __restrict results = call.result.data<uint8_t>();
    const uint8_t* nulls = operand.nulls;
    const size_t size = call.size();
    for (size_t row = 0; row < size; ++row) {
      results[row] = (kNegated ? results[row] | nulls[row] : results[row] & ~nulls[row]) & 1;
    }
  }};
}

// An ordinary function to Flink: every operand is evaluated.
void FirstNonNull(KernelCall& call) {
  if (const Vector& first = call.operands[0]; first.column.nulls == nullptr && !first.is_scalar()) {
    call.result = first.column;
    return;
  }
  ColumnAssembler result(call.type, call.size(), call.arena);
  auto* taken = call.arena.Allocate<uint32_t>(call.rows.size());
  auto* rest = call.arena.Allocate<uint32_t>(call.rows.size());
  Selection pending = call.rows;
  for (const Vector& operand : call.operands.first(call.operands.size() - 1)) {
    const Selection rows = KeepRows(pending, taken, [&](uint32_t r) { return !operand.IsNull(r); });
    result.Copy(operand, rows, rows);
    pending = KeepRows(pending, rest, [&](uint32_t row) { return operand.IsNull(row); });
  }
  result.Copy(call.operands.back(), pending, pending);
  call.result = result.column();
}

// The planner has cast the operands to the result's type.
MaybeBinding BindCoalesce(const CallSite& site) {
  for (const CallSite::Operand& operand : site.operands) {
    if (operand.type.layout() != site.type.layout()) return std::nullopt;
  }
  return Binding{FirstNonNull};
}

}  // namespace

void RegisterLogic(FunctionRegistry& registry) {
  registry.Add("NOT", 1, BindNot);
  registry.Add("IS NULL", 1, BindNullTest<false>);
  registry.Add("IS NOT NULL", 1, BindNullTest<true>);
  registry.Add("IS TRUE", 1, BindTruthTest<true, false>);
  registry.Add("IS NOT TRUE", 1, BindTruthTest<true, true>);
  registry.Add("IS FALSE", 1, BindTruthTest<false, false>);
  registry.Add("IS NOT FALSE", 1, BindTruthTest<false, true>);
  registry.Add("COALESCE", 1, SIZE_MAX, BindCoalesce);
  registry.Add("IFNULL", 2, BindCoalesce);
}

}  // namespace millrace
