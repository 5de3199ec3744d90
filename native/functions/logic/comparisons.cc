// = <> < <= > >= of values without parts, and IS [NOT] DISTINCT FROM.
// Flink counterpart: ScalarOperatorGens.generateComparison.
#include <algorithm>
#include <array>
#include <utility>

#include "functions/cast/casts.h"
#include "functions/logic/families.h"
#include "functions/logic/null_tests.h"
#include "functions/logic/order.h"
#include "functions/number/decimal.h"
#include "functions/number/numbers.h"
#include "functions/number/simd_kernel.h"
#include "functions/text.h"

namespace millrace {
namespace {

using Text = std::string_view;

// The outcomes for which an operator is TRUE. Only NaN is unordered, and <> holds for it.
struct Relation {
  // NOLINTBEGIN(readability-implicit-bool-conversion): no branches, as the data decide.
  template <typename T>
  bool Holds(T left, T right) const {
    const bool ordered =
        (less & (left < right)) | (equal & (left == right)) | (greater & (left > right));
    if constexpr (std::is_floating_point_v<T>) return ordered | (less & greater & (left != right));
    return ordered;
  }
  // NOLINTEND(readability-implicit-bool-conversion)
  bool orders() const { return less != greater; }

  bool less = false;
  bool equal = false;
  bool greater = false;
};

template <typename T>
void CompareValues(KernelCall& call, Relation relation) {
  ApplySimd(call, [relation](T left, T right) { return relation.Holds(left, right); });
}

template <typename T>
Binding Compare(Relation relation) {
  return {[relation](KernelCall& call) { CompareValues<T>(call, relation); }};
}

MaybeBinding ComparePrimitives(const Type& type, Relation relation) {
  return ForPrimitive(type, [&]<typename T>(T) { return Compare<T>(relation); });
}

MaybeBinding CompareNumbers(const CallSite& site, Relation relation) {
  const Type& left = site.operand_type(0);
  const Type& right = site.operand_type(1);
  if (left.id != TypeId::kDecimal && right.id != TypeId::kDecimal) {
    const Type promoted = Type::Of(std::max(left.id, right.id));
    return WithOperandTypes(ComparePrimitives(promoted, relation), site, {promoted, promoted});
  }
  if (IsFloating(left) || IsFloating(right)) {
    const Type real = Type::Of(TypeId::kDouble);
    const auto compare = [relation](double a, double b) {
      return relation.Holds(TotalOrderKey(a), TotalOrderKey(b));
    };
    return WithOperandTypes(BindSimd(compare), site, {real, real});
  }
  const int l = WideDecimal(left).scale;
  const int r = WideDecimal(right).scale;
  if (l == r && left.layout() == Layout::kBits64 && right.layout() == Layout::kBits64) {
    return Compare<int64_t>(relation);
  }
  const auto whole_digits = [](const Type& type) {
    if (type.id == TypeId::kDecimal) return type.precision - type.scale;
    return type.id == TypeId::kBigInt ? 19 : 10;
  };
  const int digits = std::max(whole_digits(left), whole_digits(right)) + std::max(l, r);
  if (digits <= kMaxDecimalPrecision) {
    const Type common = Type::Of(TypeId::kDecimal, digits, std::max(l, r));
    const bool compact = common.layout() == Layout::kBits64;
    return WithOperandTypes(compact ? Compare<int64_t>(relation) : Compare<Int128>(relation), site,
                            {common, common});
  }
  const auto compare = [relation, l, r](Int128 a, Int128 b) {
    return relation.Holds(CompareDecimals({a, l}, {b, r}), 0);
  };
  return WithOperandTypes(BindRows(compare), site, {WideDecimal(left), WideDecimal(right)});
}

Binding CompareTimestamps(Relation relation) {
  return {[relation](KernelCall& call) {
    if (call.operands[0].column.nanos == nullptr && call.operands[1].column.nanos == nullptr) {
      return CompareValues<int64_t>(call, relation);
    }
    ApplyToRows(call, [relation](Timestamp a, Timestamp b) { return relation.Holds(a, b); });
  }};
}

MaybeBinding CompareBytes(const CallSite& site, Relation relation) {
  if (!relation.orders()) {
    return BindRows([equal = relation.equal](Text a, Text b) { return (a == b) == equal; });
  }
  if (!site.operand_type(0).is_text()) {
    return BindRows([relation](Text a, Text b) { return relation.Holds(a.compare(b), 0); });
  }
  if (site.operands[0].mixes_forms || site.operands[1].mixes_forms) {
    for (const CallSite::Operand& operand : site.operands) {
      if (operand.mixes_forms && !operand.repeatable) return std::nullopt;
    }
    const auto compare = [relation](Text left, Text right) -> Partial<bool> {
      const std::optional<int> order = CompareTextOfAnyForm(left, right);
      if (!order) return kLeaveToJvm;
      return relation.Holds(*order, 0);
    };
    return BindRows(compare, {.can_defer = true});
  }
  return BindRows([relation](KernelCall& call, Text left, Text right) {
    const bool java = call.operands[0].column.java_objects && call.operands[1].column.java_objects;
    return relation.Holds(CompareText(left, right, java), 0);
  });
}

// Casts one operand to the type of the other, with NULL for a failure, before `comparison`.
MaybeBinding AfterCast(const CallSite& site, size_t index, MaybeBinding comparison) {
  const Type& to = site.operand_type(1 - index);
  MaybeBinding cast = BindCast(site.operand_type(index), to, site.settings, OnCastFailure::kNull);
  if (!cast || !comparison) return std::nullopt;
  const KernelTraits traits = {.can_defer = cast->traits.can_defer};
  const auto kernel = [index, to, cast = std::move(*cast),
                       compare = std::move(comparison->kernel)](KernelCall& call) {
    const std::span<const Vector> given = call.operands;
    const CastResult result = RunCast(cast, to, given[index], call.rows, call);
    std::array operands = {given[0], given[1]};
    operands[index] = result.values;
    call.operands = operands;
    compare(call);
    call.operands = given;
    for (const uint32_t row : result.deferred) call.Defer(row);
  };
  return Binding{kernel, traits};
}

MaybeBinding CompareOfType(const Type& type, Relation relation) {
  if (type.is_timestamp()) return CompareTimestamps(relation);
  if (type.id == TypeId::kBoolean) return Compare<int8_t>(relation);
  return ComparePrimitives(type, relation);
}

bool IsTimePoint(const Type& type) {
  return type.is_timestamp() || type.id == TypeId::kDate || type.id == TypeId::kTime;
}

MaybeBinding BindRelation(const CallSite& site, Relation relation) {
  const Type& left = site.operand_type(0);
  const Type& right = site.operand_type(1);
  if (IsNumber(left) && IsNumber(right)) return CompareNumbers(site, relation);
  if ((left.is_text() && right.is_text()) || (left.is_binary() && right.is_binary()) ||
      (left.id == TypeId::kRaw && right.id == TypeId::kRaw && !relation.orders())) {
    return CompareBytes(site, relation);
  }
  if (left.id == right.id) return CompareOfType(left, relation);
  if (left.is_timestamp() && right.is_timestamp()) {
    return AfterCast(site, left.precision > right.precision ? 1 : 0, CompareTimestamps(relation));
  }
  if (IsTimePoint(left) && right.is_text()) {
    return AfterCast(site, 1, CompareOfType(left, relation));
  }
  if (left.is_text() && IsTimePoint(right)) {
    return AfterCast(site, 0, CompareOfType(right, relation));
  }
  return std::nullopt;
}

template <Relation kRelation>
MaybeBinding BindComparison(const CallSite& site) {
  return BindRelation(site, kRelation);
}

// Flink's code repeats that of the operands.
template <bool kDistinct>
MaybeBinding BindDistinctness(const CallSite& site) {
  MaybeBinding binding = FunctionRegistry::BuiltIns().Bind("=", site);
  if (!binding || !site.operands[0].repeatable || !site.operands[1].repeatable) return std::nullopt;
  const bool shows_nulls = ShowsNulls(site.operand_type(0)) && ShowsNulls(site.operand_type(1));
  binding->kernel = [equals = std::move(binding->kernel), shows_nulls](KernelCall& call) {
    const Vector left = call.operands[0];
    const Vector right = call.operands[1];
    equals(call);
    const Column equal = std::exchange(call.result, Column());
    call.Begin();
    auto* results = call.result.data<bool>();
    for (const uint32_t row : call.rows) {
      const bool same = equal.IsNull(row) ? shows_nulls && left.IsNull(row) && right.IsNull(row)
                                          : equal.data<uint8_t>()[row] != 0;
      results[row] = same != kDistinct;
    }
  };
  return binding;
}

}  // namespace

void RegisterComparisons(FunctionRegistry& registry) {
  registry.Add("=", 2, BindComparison<Relation{.equal = true}>);
  registry.Add("<>", 2, BindComparison<Relation{.less = true, .greater = true}>);
  registry.Add("<", 2, BindComparison<Relation{.less = true}>);
  registry.Add("<=", 2, BindComparison<Relation{.less = true, .equal = true}>);
  registry.Add(">", 2, BindComparison<Relation{.greater = true}>);
  registry.Add(">=", 2, BindComparison<Relation{.equal = true, .greater = true}>);
  registry.Add("IS DISTINCT FROM", 2, BindDistinctness<true>);
  registry.Add("IS NOT DISTINCT FROM", 2, BindDistinctness<false>);
}

}  // namespace millrace
