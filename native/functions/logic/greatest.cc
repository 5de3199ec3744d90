// GREATEST and LEAST. Flink counterpart: ScalarOperatorGens.generateGreatestLeast.
#include <algorithm>
#include <utility>
#include <vector>

#include "functions/logic/families.h"
#include "functions/logic/order.h"
#include "functions/number/numbers.h"

namespace millrace {
namespace {

template <typename T>
auto OrderKey(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return TotalOrderKey(value);
  } else {
    return value;
  }
}

// Of equal values, the first wins.
template <typename T>
void PickValues(KernelCall& call, bool greatest) {
  const Selection rows = call.BeginStrict();
  T* __restrict results = call.result.data<T>();
  const Reader<T> first(call.operands[0]);
  for (const uint32_t row : rows) results[row] = first(row);
  for (const Vector& operand : call.operands.subspan(1)) {
    const Reader<T> values(operand);
    for (const uint32_t row : rows) {
      const T best = results[row];
      const T value = values(row);
      const bool wins = (OrderKey(value) > OrderKey(best)) == greatest;
      results[row] = wins && OrderKey(value) != OrderKey(best) ? value : best;
    }
  }
}

void PickTimestamps(KernelCall& call, bool greatest) {
  const auto has_nanos = [](const Vector& operand) { return operand.column.nanos != nullptr; };
  if (std::ranges::none_of(call.operands, has_nanos)) return PickValues<int64_t>(call, greatest);
  for (const uint32_t row : call.BeginStrict()) {
    Timestamp best = Reader<Timestamp>(call.operands[0])(row);
    for (const Vector& operand : call.operands.subspan(1)) {
      const Timestamp value = Reader<Timestamp>(operand)(row);
      if (greatest ? value > best : value < best) best = value;
    }
    call.result.data<int64_t>()[row] = best.millis;
    call.SetNanos(row, best.nanos);
  }
}

void PickTexts(KernelCall& call, bool greatest) {
  for (const uint32_t row : call.BeginStrict()) {
    std::string_view best = Reader<std::string_view>(call.operands[0])(row);
    for (const Vector& operand : call.operands.subspan(1)) {
      const std::string_view value = Reader<std::string_view>(operand)(row);
      const std::optional<int> order = CompareTextOfAnyForm(value, best);
      if (!order) {
        call.Defer(row);
        break;
      }
      if (greatest ? *order > 0 : *order < 0) best = value;
    }
    call.result.data<std::string_view>()[row] = best;
  }
  call.result.java_objects = std::ranges::all_of(
      call.operands, [](const Vector& operand) { return operand.column.java_objects; });
}

// Flink casts a number before it asks whether that is NULL, and compares without asking whether
// the cast gave NULL. With decimals, both can throw.
void DeferLostDecimals(KernelCall& call, std::span<const Vector> given,
                       const std::vector<bool>& is_cast) {
  if (call.result.nulls == nullptr) return;
  for (const uint32_t row : call.rows) {
    for (size_t i = 0; i < given.size() && call.result.IsNull(row); ++i) {
      if (is_cast[i] && (call.operands[i].IsNull(row) || given[i].IsNull(row))) {
        call.Defer(row);
        break;
      }
    }
  }
}

MaybeBinding PickNumbers(const CallSite& site, bool greatest) {
  const auto pick = [greatest]<typename T>(T) {
    return Binding{[greatest](KernelCall& call) { PickValues<T>(call, greatest); }};
  };
  const Type& type = site.type;
  MaybeBinding binding = ForPrimitive(type, pick);
  if (type.id == TypeId::kDecimal) {
    binding = type.layout() == Layout::kBits64 ? pick(int64_t{}) : pick(Int128{});
  }
  std::vector<bool> is_cast;
  for (const CallSite::Operand& operand : site.operands) {
    // Flink's code would throw at an earlier operand before it evaluates this one.
    if (operand.can_fail && std::ranges::count(is_cast, true) > 0) return std::nullopt;
    const Type& from = operand.type;
    const bool same =
        from.id == type.id && from.precision == type.precision && from.scale == type.scale;
    is_cast.push_back(!same && (from.id == TypeId::kDecimal || type.id == TypeId::kDecimal));
  }
  binding = WithOperandTypes(std::move(binding), site, std::vector(site.operands.size(), type));
  if (!binding || std::ranges::count(is_cast, true) == 0) return binding;
  const auto kernel = [kernel = std::move(binding->kernel), is_cast](KernelCall& call) {
    const std::span<const Vector> given = call.operands;
    kernel(call);
    DeferLostDecimals(call, given, is_cast);
  };
  return Binding{kernel, {.can_fail = true, .can_defer = true}};
}

template <bool kGreatest>
MaybeBinding BindPick(const CallSite& site) {
  const Type& type = site.type;
  if (IsNumber(type)) return PickNumbers(site, kGreatest);
  for (const CallSite::Operand& operand : site.operands) {
    const bool fits =
        type.is_text() ? operand.type.is_text() : operand.type.layout() == type.layout();
    if (!fits || (operand.mixes_forms && !operand.repeatable)) return std::nullopt;
  }
  if (type.is_text()) {
    return Binding{[](KernelCall& call) { PickTexts(call, kGreatest); },
                   {.can_defer = true, .mixes_forms = true}};
  }
  if (type.is_timestamp())
    return Binding{[](KernelCall& call) { PickTimestamps(call, kGreatest); }};
  const Type held = type.id == TypeId::kBoolean ? Type::Of(TypeId::kTinyInt) : type;
  return ForPrimitive(held, []<typename T>(T) {
    return Binding{[](KernelCall& call) { PickValues<T>(call, kGreatest); }};
  });
}

}  // namespace

void RegisterGreatest(FunctionRegistry& registry) {
  registry.Add("GREATEST", 1, SIZE_MAX, BindPick<true>);
  registry.Add("LEAST", 1, SIZE_MAX, BindPick<false>);
}

}  // namespace millrace
