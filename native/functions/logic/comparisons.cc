// = <> < <= > >=. Flink counterpart: ScalarOperatorGens.generateComparison.
#include <algorithm>
#include <cmath>

#include "functions/logic/families.h"
#include "functions/number/decimal.h"
#include "functions/number/numbers.h"
#include "functions/text/text.h"

namespace millrace {
namespace {

// The outcomes for which an operator is TRUE. Only NaN is unordered.
struct Relation {
  template <typename T>
  bool Holds(T left, T right) const {
    if constexpr (std::is_floating_point_v<T>) {
      if (std::isunordered(left, right)) return less && greater;
    }
    // NOLINTNEXTLINE(readability-implicit-bool-conversion): no branches, as the data decide.
    return (less & (left < right)) | (equal & (left == right)) | (greater & (left > right));
  }

  bool less = false;
  bool equal = false;
  bool greater = false;
};

template <typename T>
Binding Compare(Relation relation) {
  return BindRows([relation](T left, T right) { return relation.Holds(left, right); });
}

MaybeBinding ComparePrimitives(const Type& type, Relation relation) {
  return ForPrimitive(type, [&]<typename T>(T) { return Compare<T>(relation); });
}

// Double.compare: -0.0 is below 0.0, and NaN above all.
int TotalOrder(double left, double right) {
  if (std::isunordered(left, right))
    return (std::isnan(left) ? 1 : 0) - (std::isnan(right) ? 1 : 0);
  if (left == right) return (std::signbit(right) ? 1 : 0) - (std::signbit(left) ? 1 : 0);
  return left < right ? -1 : 1;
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
    return WithOperandTypes(
        BindRows([relation](double a, double b) { return relation.Holds(TotalOrder(a, b), 0); }),
        site, {real, real});
  }
  const int l = WideDecimal(left).scale;
  const int r = WideDecimal(right).scale;
  if (l == r && left.layout() == Layout::kBits64 && right.layout() == Layout::kBits64) {
    return Compare<int64_t>(relation);
  }
  const auto whole_digits = [](const Type& type) {
    return type.id == TypeId::kDecimal ? type.precision - type.scale : 19;
  };
  const Type common = Type::Of(TypeId::kDecimal, kMaxDecimalPrecision, std::max(l, r));
  if (std::max(whole_digits(left), whole_digits(right)) + common.scale <= common.precision) {
    return WithOperandTypes(Compare<Int128>(relation), site, {common, common});
  }
  const auto compare = [relation, l, r](Int128 a, Int128 b) {
    return relation.Holds(CompareDecimals({a, l}, {b, r}), 0);
  };
  return WithOperandTypes(BindRows(compare), site, {WideDecimal(left), WideDecimal(right)});
}

Binding CompareBytes(Relation relation) {
  if (relation.less == relation.greater) {
    return BindRows([equal = relation.equal](std::string_view left, std::string_view right) {
      return (left == right) == equal;
    });
  }
  return BindRows([relation](KernelCall& call, std::string_view left, std::string_view right) {
    const bool java = call.operands[0].column.java_objects && call.operands[1].column.java_objects;
    return relation.Holds(CompareText(left, right, java), 0);
  });
}

template <Relation kRelation>
MaybeBinding BindComparison(const CallSite& site) {
  const Type& left = site.operand_type(0);
  const Type& right = site.operand_type(1);
  if (IsNumber(left) && IsNumber(right)) return CompareNumbers(site, kRelation);
  if ((left.is_text() && right.is_text()) || (left.is_binary() && right.is_binary())) {
    const bool orders = kRelation.less != kRelation.greater;
    if (orders && (site.operands[0].mixes_forms || site.operands[1].mixes_forms))
      return std::nullopt;
    return CompareBytes(kRelation);
  }
  if (left.id != right.id) return std::nullopt;
  if (left.is_timestamp()) return Compare<Timestamp>(kRelation);
  if (left.id == TypeId::kBoolean) return Compare<int8_t>(kRelation);
  return ComparePrimitives(left, kRelation);
}

}  // namespace

void RegisterComparisons(FunctionRegistry& registry) {
  registry.Add("=", 2, BindComparison<Relation{.equal = true}>);
  registry.Add("<>", 2, BindComparison<Relation{.less = true, .greater = true}>);
  registry.Add("<", 2, BindComparison<Relation{.less = true}>);
  registry.Add("<=", 2, BindComparison<Relation{.less = true, .equal = true}>);
  registry.Add(">", 2, BindComparison<Relation{.greater = true}>);
  registry.Add(">=", 2, BindComparison<Relation{.equal = true, .greater = true}>);
}

}  // namespace millrace
