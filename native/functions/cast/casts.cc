#include "functions/cast/casts.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "functions/number/numbers.h"
#include "functions/registry.h"
#include "functions/text/text.h"
#include "functions/time/calendar.h"

namespace millrace {
namespace {

constexpr int kUnboundedLength = std::numeric_limits<int32_t>::max();

Binding CastText(const Type& from, const Type& to, const Settings& settings) {
  const bool pad = to.id == TypeId::kChar && to.precision < kUnboundedLength;
  // Flink trusts a declared length that fits.
  if (settings.legacy_cast || (!pad && from.precision <= to.precision)) return Binding::Identity();
  return BindRows([length = to.precision, pad](KernelCall& call, std::string_view text) {
    return FitText(text, length, pad, call.arena);
  });
}

std::string_view PrintInteger(KernelCall& call, int64_t value) {
  constexpr size_t kLongest = 20;
  char* text = call.arena.Allocate<char>(kLongest);
  return {text, std::to_chars(text, text + kLongest, value).ptr};
}

// Follows DateTimeUtils.truncate, which keeps a fraction whose nanoseconds print in few enough
// digits, and cuts milliseconds toward zero.
Timestamp Truncate(Timestamp time, int precision) {
  const int64_t fraction = FloorMod(time.millis, kMillisPerSecond) * kNanosPerMilli + time.nanos;
  if (fraction < kPowersOfTen[precision]) return time;
  if (precision <= 3) {
    return {time.millis - time.millis % static_cast<int64_t>(kPowersOfTen[3 - precision]), 0};
  }
  return {time.millis, time.nanos - time.nanos % static_cast<int32_t>(kPowersOfTen[9 - precision])};
}

MaybeBinding CastTimestamp(const Type& from, const Type& to, const Settings& settings) {
  const int precision = from.precision > to.precision ? to.precision : 9;
  if (from.id == to.id) {
    if (from.precision <= to.precision) return Binding::Identity();
    return BindRows([precision](Timestamp time) { return Truncate(time, precision); });
  }
  if (!settings.fixed_zone_offset_millis) return std::nullopt;
  const int64_t offset = *settings.fixed_zone_offset_millis;
  const int64_t shift = to.id == TypeId::kTimestamp ? offset : -offset;
  const auto convert = [shift, precision](Timestamp time) -> Partial<Timestamp> {
    if (!IsOrdinaryTime(time.millis)) return kLeaveToJvm;
    return Truncate({time.millis + shift, time.nanos}, precision);
  };
  return BindRows(convert, {.can_defer = true});
}

bool IsIntervalAsInteger(TypeId interval, TypeId integer) {
  return (interval == TypeId::kIntervalYearMonth && integer == TypeId::kInt) ||
         (interval == TypeId::kIntervalDayTime && integer == TypeId::kBigInt);
}

MaybeBinding BindCastCall(const CallSite& site) {
  return BindCast(site.operand_type(0), site.type, site.settings, OnCastFailure::kThrow);
}

// Flink counterpart: ScalarOperatorGens.generateReinterpret.
MaybeBinding BindReinterpret(const CallSite& site) {
  const Type& from = site.operand_type(0);
  const Type& to = site.type;
  if ((from.id == TypeId::kTimestamp && to.id == TypeId::kBigInt) ||
      (from.id == TypeId::kBigInt && to.id == TypeId::kTimestamp)) {
    return BindRows([](int64_t millis) { return millis; });
  }
  const auto is_plain = [](const Type& type) { return IsInteger(type) || IsIntegerTemporal(type); };
  if ((from.is_timestamp() && from.id == to.id) ||
      (is_plain(from) && is_plain(to) && from.layout() == to.layout())) {
    return Binding::Identity();
  }
  if (IsIntegerTemporal(from) && to.id == TypeId::kBigInt) {
    return BindRows([](int32_t value) { return int64_t{value}; });
  }
  return std::nullopt;
}

}  // namespace

bool NeedsNoCast(const Type& from, const Type& to) {
  if (from.nullable && !to.nullable) return false;
  if ((from.is_text() && to.id == TypeId::kVarchar) ||
      (from.is_binary() && to.id == TypeId::kVarbinary)) {
    return from.precision <= to.precision;
  }
  return from.id == to.id && from.id != TypeId::kRaw && from.id != TypeId::kNull &&
         from.precision == to.precision && from.scale == to.scale &&
         std::ranges::equal(from.children, to.children, NeedsNoCast);
}

MaybeBinding BindCast(const Type& from, const Type& to, const Settings& settings,
                      OnCastFailure /*on_failure*/) {
  if (NeedsNoCast(from, to) || IsIntervalAsInteger(from.id, to.id) ||
      IsIntervalAsInteger(to.id, from.id)) {
    return Binding::Identity();
  }
  if (IsNumber(from) && IsNumber(to)) return BindNumericCast(from, to);
  if (from.is_text() && to.is_text()) return CastText(from, to, settings);
  if (from.is_timestamp() && to.is_timestamp()) return CastTimestamp(from, to, settings);
  if (from.id == to.id && (from.id == TypeId::kBoolean || IsIntegerTemporal(from))) {
    return Binding::Identity();
  }
  if (IsInteger(from) && to.id == TypeId::kVarchar && to.precision == kUnboundedLength) {
    const CallSite site{.operands = {{from}}, .type = to, .settings = settings};
    return WithOperandTypes(BindRows<PrintInteger>({.java_objects = true}), site,
                            {Type::Of(TypeId::kBigInt)});
  }
  if (from.id == TypeId::kTimestamp && to.id == TypeId::kDate) {
    return BindRows([](int64_t millis) { return static_cast<int32_t>(millis / kMillisPerDay); });
  }
  if (from.id == TypeId::kDate && to.id == TypeId::kTimestamp) {
    return BindRows([](int32_t days) { return days * kMillisPerDay; });
  }
  return std::nullopt;
}

CastResult RunCast(const Binding& cast, const Type& to, const Vector& operand, Selection rows,
                   const KernelCall& outer) {
  if (cast.is_identity()) return {operand, {}};
  KernelCall call(to, {&operand, 1}, operand.is_scalar() ? AllRows(1) : rows, outer.host,
                  outer.arena);
  cast.kernel(call);
  call.result.java_objects = call.result.java_objects || cast.traits.java_objects;
  const bool defers_all = operand.is_scalar() && !call.deferred().empty();
  return {{call.result, operand.mask}, defers_all ? rows : call.deferred()};
}

void RegisterCastFunctions(FunctionRegistry& registry) {
  registry.Add("CAST", 1, BindCastCall);
  registry.Add("TRY_CAST", 1, BindCastCall);
  registry.Add("REINTERPRET", 1, BindReinterpret);
}

}  // namespace millrace
