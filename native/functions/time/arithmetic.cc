// Arithmetic on timestamps, and EXTRACT. Flink counterparts:
// ScalarOperatorGens.generateTemporalPlusMinus and ExtractCallGen.
#include <string>

#include "functions/time/calendar.h"
#include "functions/time/families.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

template <typename Operation>
MaybeBinding BindShift(const CallSite& site) {
  const Type& left = site.operand_type(0);
  if (site.operand_type(1).id != TypeId::kIntervalDayTime || site.type.id != left.id) {
    return std::nullopt;
  }
  if (left.id == TypeId::kIntervalDayTime) return BindRows<Wrap<Operation, int64_t>>();
  if (!left.is_timestamp()) return std::nullopt;
  return BindRows([](Timestamp time, int64_t millis) {
    return Timestamp{Wrap<Operation>(time.millis, millis), time.nanos};
  });
}

MaybeBinding BindDistance(const CallSite& site) {
  const Type& left = site.operand_type(0);
  if (!left.is_timestamp() || site.operand_type(1).id != left.id ||
      site.type.id != TypeId::kIntervalDayTime) {
    return std::nullopt;
  }
  return BindRows<Wrap<std::minus<>, int64_t>>();
}

// Flink divides toward zero here, so the fields of times before 1970 are negative.
template <int64_t kWhole, int64_t kUnit>
MaybeBinding ExtractClockField(const Type& type) {
  if (type.id == TypeId::kTimestamp) {
    return BindRows([](int64_t millis) { return millis % kWhole / kUnit; });
  }
  if (type.id != TypeId::kTime) return std::nullopt;
  return BindRows([](int32_t millis) { return millis % kWhole / kUnit; });
}

// It also finds a timestamp's day by dividing toward zero.
MaybeBinding ExtractDateField(const Type& type, int (*field)(CivilDate)) {
  const auto of_day = [field](int64_t days) -> Partial<int64_t> {
    if (!IsOrdinaryDay(days)) return kLeaveToJvm;
    return int64_t{field(DateOf(days))};
  };
  if (type.id == TypeId::kDate) {
    return BindRows([of_day](int32_t days) { return of_day(days); }, {.can_defer = true});
  }
  if (type.id != TypeId::kTimestamp) return std::nullopt;
  return BindRows([of_day](int64_t millis) { return of_day(millis / kMillisPerDay); },
                  {.can_defer = true});
}

MaybeBinding ExtractField(const std::string& unit, const Type& type) {
  if (unit == "HOUR") return ExtractClockField<kMillisPerDay, kMillisPerHour>(type);
  if (unit == "MINUTE") return ExtractClockField<kMillisPerHour, kMillisPerMinute>(type);
  if (unit == "SECOND") return ExtractClockField<kMillisPerMinute, kMillisPerSecond>(type);
  if (unit == "MILLISECOND") return ExtractClockField<kMillisPerSecond, 1>(type);
  if (unit == "YEAR") return ExtractDateField(type, [](CivilDate date) { return date.year; });
  if (unit == "MONTH") return ExtractDateField(type, [](CivilDate date) { return date.month; });
  if (unit == "DAY") return ExtractDateField(type, [](CivilDate date) { return date.day; });
  if (unit == "QUARTER") {
    return ExtractDateField(type, [](CivilDate date) { return (date.month + 2) / 3; });
  }
  return std::nullopt;
}

MaybeBinding BindExtract(const CallSite& site) {
  const Literal* unit = site.literal(0);
  if (unit == nullptr || site.type.id != TypeId::kBigInt) return std::nullopt;
  MaybeBinding binding = ExtractField(unit->text(), site.operand_type(1));
  if (!binding) return std::nullopt;
  binding->kernel = [kernel = std::move(binding->kernel)](KernelCall& call) {
    call.operands = call.operands.subspan(1);
    kernel(call);
  };
  return binding;
}

}  // namespace

void RegisterTimeArithmetic(FunctionRegistry& registry) {
  registry.Add("+", 2, BindShift<std::plus<>>);
  registry.Add("-", 2, BindShift<std::minus<>>);
  registry.Add("-", 2, BindDistance);
  registry.Add("EXTRACT", 2, BindExtract);
}

}  // namespace millrace
