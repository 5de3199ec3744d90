// TO_TIMESTAMP_LTZ of a number of seconds or milliseconds, which is NULL outside the years from 0
// to 9999. Flink counterparts: ToTimestampLtzFunction and DateTimeUtils.toTimestampData.
#include <cmath>
#include <functional>

#include "functions/number/numbers.h"
#include "functions/time/calendar.h"
#include "functions/time/families.h"
#include "functions/time/operands.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

constexpr int32_t kSeconds = 0;
constexpr int32_t kMillis = 3;
constexpr int64_t kFirstSecond = DaysOf({0, 1, 1}) * 86'400;
constexpr int64_t kLastSecond = DaysOf({10'000, 1, 1}) * 86'400 - 1;

Partial<int64_t> Checked(int64_t millis) {
  if (millis < kFirstSecond * kMillisPerSecond || millis >= (kLastSecond + 1) * kMillisPerSecond) {
    return std::nullopt;
  }
  return millis;
}

// Each leaves any other precision to Flink, which throws.
Partial<int64_t> FromInteger(int64_t count, int32_t precision) {
  if (precision == kMillis) return Checked(count);
  if (precision != kSeconds) return kLeaveToJvm;
  if (count < kFirstSecond || count > kLastSecond) return std::nullopt;
  return count * kMillisPerSecond;
}

Partial<int64_t> FromDouble(double count, int32_t precision) {
  if (precision == kMillis) {
    if (std::abs(count) > 1e18) return std::nullopt;
    return Checked(std::isnan(count) ? 0 : static_cast<int64_t>(count));
  }
  if (precision != kSeconds) return kLeaveToJvm;
  if (!(count >= kFirstSecond && count <= kLastSecond)) return std::nullopt;
  return static_cast<int64_t>(count * kMillisPerSecond);
}

// Of a decimal, Flink keeps the low bits of the whole part.
Partial<int64_t> FromWholePart(int64_t count, int32_t precision) {
  if (precision != kSeconds) return FromInteger(count, precision);
  return Checked(Wrap<std::multiplies<>>(count, kMillisPerSecond));
}

MaybeBinding BindFromEpoch(const CallSite& site) {
  const Type& type = site.operand_type(0);
  const bool has_precision = site.operands.size() == 2;
  if (!IsNumber(type) || (has_precision && site.operand_type(1).id != TypeId::kInt))
    return std::nullopt;
  const Literal* literal = has_precision ? site.literal(1) : nullptr;
  const bool may_throw =
      has_precision &&
      (literal == nullptr || (literal->integer() != kSeconds && literal->integer() != kMillis));
  const KernelTraits traits = {.can_fail = may_throw, .can_defer = may_throw};
  Binding binding = IsFloating(type)  ? BindRows<FromDouble>(traits)
                    : IsInteger(type) ? BindRows<FromInteger>(traits)
                                      : BindRows<FromWholePart>(traits);
  std::vector<Type> types = {Type::Of(IsFloating(type) ? TypeId::kDouble : TypeId::kBigInt)};
  if (has_precision) types.push_back(site.operand_type(1));
  return WithOperandTypes(WithDefaultSecondOperand(std::move(binding), &kMillis, Layout::kBits32),
                          site, std::move(types));
}

}  // namespace

void RegisterEpochFunctions(FunctionRegistry& registry) {
  registry.Add("TO_TIMESTAMP_LTZ", 1, 2, BindFromEpoch);
}

}  // namespace millrace
