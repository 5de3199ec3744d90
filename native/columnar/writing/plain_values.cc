#include "columnar/writing/plain_values.h"

#include <string>

#include "columnar/conventions.h"
#include "core/canonical_nan.h"
#include "core/errors.h"
#include "functions/time/classic_calendar.h"
#include "functions/time/flink_calendar.h"

namespace millrace::writing {
namespace {

constexpr const char* kIllegalArgument = "java.lang.IllegalArgumentException";

struct [[gnu::packed]] Int96 {
  int64_t nanos_of_day;
  int32_t julian_day;
};

template <typename Visit>
void ForEachRow(Values values, Visit visit) {
  if (values.rows == nullptr) {
    for (uint32_t row = 0; row < values.count; ++row) visit(row);
  } else {
    for (uint32_t i = 0; i < values.count; ++i) visit(values.rows[i]);
  }
}

// Appends `convert(value, row)` for each value.
template <typename From, typename Convert>
void AppendEach(Values values, PageBuffer& to, Convert convert) {
  using To = decltype(convert(From(), 0));
  const From* from = values.column->data<From>();
  char* at = to.Extend(values.count * sizeof(To));
  ForEachRow(values, [&](uint32_t row) {
    Store(at, convert(from[row], row));
    at += sizeof(To);
  });
}

template <typename From, typename To = From>
void AppendCast(Values values, PageBuffer& to) {
  if (sizeof(From) == sizeof(To) && values.rows == nullptr) {
    return to.Append({values.column->data<char>(), values.count * sizeof(To)});
  }
  AppendEach<From>(values, to, [](From value, uint32_t) { return static_cast<To>(value); });
}

// Java writes every NaN alike.
template <typename Float>
void AppendFloats(Values values, PageBuffer& to) {
  AppendEach<Float>(values, to, [](Float value, uint32_t) { return CanonicalizeNan(value); });
}

void AppendStrings(Values values, PageBuffer& to) {
  const auto* strings = values.column->data<std::string_view>();
  size_t size = size_t{4} * values.count;
  ForEachRow(values, [&](uint32_t row) {
    const std::string_view value = strings[row];
    size += value.size();
    // Another thread has often decoded them, and those of a dictionary lie in no order.
    __builtin_prefetch(value.data(), 0, 2);
    __builtin_prefetch(value.data() + value.size(), 0, 2);
  });
  char* at = to.Extend(size);
  ForEachRow(values, [&](uint32_t row) {
    const std::string_view value = strings[row];
    Store(at, static_cast<uint32_t>(value.size()));
    CopyBytes(at + 4, value.data(), value.size());
    at += 4 + value.size();
  });
}

void AppendFixedStrings(const Leaf& leaf, Values values, PageBuffer& to) {
  ForEachRow(values, [&](uint32_t row) {
    const std::string_view value = values.column->data<std::string_view>()[row];
    if (value.size() != leaf.width) {
      throw UserError(kIllegalArgument, "Fixed Binary size " + std::to_string(value.size()) +
                                            " does not match field type length " +
                                            std::to_string(leaf.width) + " in '" + leaf.path + "'");
    }
    to.Append(value);
  });
}

template <typename Unscaled>
void CheckPrecision(const Leaf& leaf, Values values) {
  Int128 limit = 1;
  for (int i = 0; i < leaf.precision; ++i) limit *= 10;
  bool fits = true;
  ForEachRow(values, [&](uint32_t row) {
    const Unscaled value = values.column->data<Unscaled>()[row];
    fits &= value < limit && value > -limit;
  });
  if (fits) return;
  throw UserError(kIllegalArgument, "Cannot write a value of '" + leaf.path +
                                        "': too large for a decimal of " +
                                        std::to_string(leaf.precision) + " digits");
}

// Big-endian, in the leaf's width.
template <typename Unscaled>
void AppendFixedDecimals(const Leaf& leaf, Values values, PageBuffer& to) {
  const size_t width = leaf.width;
  const Unscaled* from = values.column->data<Unscaled>();
  char* at = to.Extend(values.count * width);
  ForEachRow(values, [&](uint32_t row) {
    const UInt128 bits = static_cast<UInt128>(Int128{from[row]}) << (128 - 8 * width);
    Store(at, __builtin_bswap64(static_cast<uint64_t>(bits >> 64)));
    Store(at + 8, __builtin_bswap64(static_cast<uint64_t>(bits)));
    at += width;
  });
}

void AppendDecimals(const WriteSpec& spec, const Leaf& leaf, Values values, PageBuffer& to) {
  if (values.column->layout == Layout::kBits128) {
    CheckPrecision<Int128>(leaf, values);
    return AppendFixedDecimals<Int128>(leaf, values, to);
  }
  // The others keep the low bytes of a value with too many digits.
  if (spec.conventions == Conventions::kIceberg || spec.conventions == Conventions::kDelta) {
    CheckPrecision<int64_t>(leaf, values);
  }
  if (leaf.physical == Physical::kInt32) return AppendCast<int64_t, int32_t>(values, to);
  if (leaf.physical == Physical::kInt64) return AppendCast<int64_t>(values, to);
  AppendFixedDecimals<int64_t>(leaf, values, to);
}

// Timestamp.valueOf(wall).getTime(), which reads a date before the reform as a Julian one.
int64_t JdbcMillis(int64_t wall, const TimeZone& zone) {
  wall = WithIntDay(wall);
  if (wall < kFirstGregorianDay * kMillisPerDay) {
    wall = JulianDaysOf(DateOf(FloorDiv(wall, kMillisPerDay))) * kMillisPerDay +
           FloorMod(wall, kMillisPerDay);
  }
  return zone.ToEpoch(wall);
}

// Stock's divisions round towards zero, so the nanoseconds may be negative before 1970.
void AppendInt96(const WriteSpec& spec, Values values, PageBuffer& to) {
  const Column column = *values.column;
  const bool local = spec.conventions == Conventions::kFlinkLocal;
  AppendEach<int64_t>(values, to, [&](int64_t wall, uint32_t row) {
    const int64_t millis = local ? JdbcMillis(wall, spec.zone) : wall;
    int64_t of_day = millis % kMillisPerDay;
    if (local) of_day = of_day / 1000 * 1000 + FloorMod(wall, 1000);
    return Int96{of_day * kNanosPerMilli + column.Nanos(row),
                 static_cast<int32_t>(millis / kMillisPerDay + kJulianDayOf1970)};
  });
}

template <int64_t kUnitsPerMilli>
void AppendTimestamps(const WriteSpec& spec, const Leaf& leaf, Values values, PageBuffer& to) {
  const Column column = *values.column;
  const bool local = spec.conventions == Conventions::kFlinkLocal;
  bool overflows = false;
  AppendEach<int64_t>(values, to, [&](int64_t millis, uint32_t row) {
    int64_t units = 0;
    overflows |= __builtin_mul_overflow(local ? JdbcMillis(millis, spec.zone) : millis,
                                        kUnitsPerMilli, &units);
    return static_cast<uint64_t>(units) + column.Nanos(row) / (kNanosPerMilli / kUnitsPerMilli);
  });
  // The others wrap.
  if (overflows &&
      (spec.conventions == Conventions::kPaimon || spec.conventions == Conventions::kDelta)) {
    throw UserError("java.lang.ArithmeticException",
                    "long overflow in a timestamp of '" + leaf.path + "'");
  }
}

void AppendLongs(const WriteSpec& spec, const Leaf& leaf, Values values, PageBuffer& to) {
  const int64_t units = leaf.units_per_milli;
  if (!leaf.timestamp) {
    if (values.column->layout == Layout::kBits64) return AppendCast<int64_t>(values, to);
    return AppendEach<int32_t>(values, to, [=](int32_t time, uint32_t) { return time * units; });
  }
  if (units == 1) return AppendTimestamps<1>(spec, leaf, values, to);
  if (units == 1000) return AppendTimestamps<1000>(spec, leaf, values, to);
  AppendTimestamps<kNanosPerMilli>(spec, leaf, values, to);
}

}  // namespace

void AppendPlain(const WriteSpec& spec, const Leaf& leaf, const Values& values, PageBuffer& to) {
  if (values.count == 0) return;
  if (leaf.precision != 0) return AppendDecimals(spec, leaf, values, to);
  switch (leaf.physical) {
    case Physical::kBool:
      return AppendCast<uint8_t>(values, to);
    case Physical::kInt32:
      if (values.column->layout == Layout::kBits8) return AppendCast<int8_t, int32_t>(values, to);
      if (values.column->layout == Layout::kBits16) return AppendCast<int16_t, int32_t>(values, to);
      return AppendCast<int32_t>(values, to);
    case Physical::kInt64:
      return AppendLongs(spec, leaf, values, to);
    case Physical::kInt96:
      return AppendInt96(spec, values, to);
    case Physical::kFloat:
      return AppendFloats<float>(values, to);
    case Physical::kDouble:
      return AppendFloats<double>(values, to);
    case Physical::kBinary:
      return AppendStrings(values, to);
    case Physical::kFixed:
      return AppendFixedStrings(leaf, values, to);
  }
}

}  // namespace millrace::writing
