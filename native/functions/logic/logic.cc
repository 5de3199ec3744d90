// NOT, the IS tests and COALESCE. AND, OR and CASE skip operands, so the evaluator has them.
#include "functions/cast/casts.h"
#include "functions/logic/families.h"

namespace millrace {
namespace {

bool Not(bool value) { return !value; }

template <bool kIfNull>
MaybeBinding BindNullTest(const CallSite& site) {
  const Type& type = site.operand_type(0);
  // Flink answers from the declared type, or from how it happens to represent the value.
  if (!type.nullable) return std::nullopt;
  return Binding{[](KernelCall& call) {
    const Vector operand = call.operands[0];
    call.result = Column::Allocate(call.type, call.size(), call.arena);
    auto* results = call.result.data<bool>();
    for (const uint32_t row : call.rows) results[row] = operand.IsNull(row) == kIfNull;
  }};
}

template <bool kValue, bool kNegated>
MaybeBinding BindTruthTest(const CallSite& site) {
  if (site.operand_type(0).id != TypeId::kBoolean) return std::nullopt;
  return Binding{[](KernelCall& call) {
    const Vector operand = call.operands[0];
    const Reader<bool> values(operand);
    call.result = Column::Allocate(call.type, call.size(), call.arena);
    auto* results = call.result.data<bool>();
    for (const uint32_t row : call.rows) {
      results[row] = (!operand.IsNull(row) && values(row) == kValue) != kNegated;
    }
  }};
}

// An ordinary function to Flink: every operand is evaluated.
void FirstNonNull(KernelCall& call) {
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

MaybeBinding BindCoalesce(const CallSite& site) {
  Type nullable = site.type;
  nullable.nullable = true;
  for (const CallSite::Operand& operand : site.operands) {
    if (!NeedsNoCast(operand.type, nullable)) return std::nullopt;
  }
  return Binding{FirstNonNull};
}

}  // namespace

void RegisterLogic(FunctionRegistry& registry) {
  registry.AddScalar<Not>("NOT");
  registry.Add("IS NULL", 1, BindNullTest<true>);
  registry.Add("IS NOT NULL", 1, BindNullTest<false>);
  registry.Add("IS TRUE", 1, BindTruthTest<true, false>);
  registry.Add("IS NOT TRUE", 1, BindTruthTest<true, true>);
  registry.Add("IS FALSE", 1, BindTruthTest<false, false>);
  registry.Add("IS NOT FALSE", 1, BindTruthTest<false, true>);
  registry.Add("COALESCE", 1, SIZE_MAX, BindCoalesce);
}

}  // namespace millrace
