#include "columnar/reading/conversion.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "columnar/conventions.h"
#include "columnar/reading/refusal.h"
#include "core/big_endian.h"
#include "core/unaligned.h"
#include "functions/time/calendar.h"
#include "functions/wrapping.h"

namespace millrace::reading {
namespace {

using Physical = parquet::Type;

constexpr int64_t kGregorianStart = -12'219'292'800'000;  // 1582-10-15

template <typename From, typename To, typename Function>
void Map(const void* from, size_t count, char* to, Function function) {
  const From* __restrict in = static_cast<const From*>(from);
  To* __restrict out = reinterpret_cast<To*>(to);
  for (size_t i = 0; i < count; ++i) out[i] = static_cast<To>(function(in[i]));
}

void Cast(const Conversion& how, const void* from, size_t count, char* to) {
  const auto same = [](auto value) { return value; };
  if (how.physical == Physical::FLOAT) return Map<float, double>(from, count, to, same);
  if (how.layout == Layout::kBits8) return Map<int32_t, int8_t>(from, count, to, same);
  if (how.layout == Layout::kBits16) return Map<int32_t, int16_t>(from, count, to, same);
  Map<int32_t, int64_t>(from, count, to, same);
}

void ToViews(const Conversion& how, const void* from, size_t count, char* to) {
  const auto view = [](const uint8_t* bytes, size_t size) {
    return std::string_view(reinterpret_cast<const char*>(bytes), size);
  };
  if (how.physical == Physical::BYTE_ARRAY) {
    Map<parquet::ByteArray, std::string_view>(
        from, count, to, [&](const parquet::ByteArray& it) { return view(it.ptr, it.len); });
  } else {
    Map<parquet::FLBA, std::string_view>(
        from, count, to, [&](parquet::FLBA it) { return view(it.ptr, how.fixed_length); });
  }
}

template <typename Unscaled>
void ToDecimals(const Conversion& how, const void* from, size_t count, char* to) {
  const auto bound = static_cast<Unscaled>(how.decimal_bound);
  bool fits = true;
  const auto checked = [&fits, bound](auto value) {
    fits &= value < bound && value > -bound;
    return value;
  };
  const auto parsed = [&](const uint8_t* bytes, size_t size) -> Unscaled {
    Require(size > 0 && size <= sizeof(Int128), "a decimal has no bytes, or too many");
    const std::string_view stored(reinterpret_cast<const char*>(bytes), size);
    if (size <= sizeof(int64_t)) return checked(ReadSignedBigEndian<int64_t>(stored));
    return static_cast<Unscaled>(checked(ReadSignedBigEndian<Int128>(stored)));
  };
  if (how.physical == Physical::INT32) {
    Map<int32_t, Unscaled>(from, count, to, checked);
  } else if (how.physical == Physical::INT64) {
    Map<int64_t, Unscaled>(from, count, to, checked);
  } else if (how.physical == Physical::BYTE_ARRAY) {
    Map<parquet::ByteArray, Unscaled>(
        from, count, to, [&](const parquet::ByteArray& it) { return parsed(it.ptr, it.len); });
  } else {
    Map<parquet::FLBA, Unscaled>(
        from, count, to, [&](parquet::FLBA it) { return parsed(it.ptr, how.fixed_length); });
  }
  Require(fits, "a decimal has more digits than its type");
}

// `units_at` and `start_at` give a value's units since some time, and that time.
template <int64_t kNanosPerUnit, typename UnitsAt, typename StartAt>
void SplitTimes(const Conversion& how, size_t count, DenseValues to, UnitsAt units_at,
                StartAt start_at) {
  constexpr int64_t kUnitsPerMilli = kNanosPerMilli / kNanosPerUnit;
  const int64_t step = std::max<int64_t>(how.negative_step / kNanosPerUnit, 1);
  auto* __restrict millis = reinterpret_cast<int64_t*>(to.values);
  int32_t* __restrict nanos = to.nanos;
  for (size_t i = 0; i < count; ++i) {
    const int64_t units = units_at(i);
    int64_t whole = 0;
    int64_t rest = 0;
    if (units >= 0) [[likely]] {
      whole = static_cast<int64_t>(static_cast<uint64_t>(units) / kUnitsPerMilli);
      rest = units - whole * kUnitsPerMilli;
    } else {
      Require(units % step == 0, "the connector may fail on the fraction of a time before 1970");
      whole = FloorDiv(units, kUnitsPerMilli);
      rest = FloorMod(units, kUnitsPerMilli);
    }
    millis[i] = start_at(i) + whole;
    nanos[i] = static_cast<int32_t>(rest * kNanosPerUnit);
  }
}

void RoundDown(uint32_t step, size_t count, DenseValues times) {
  for (int32_t& nanos : std::span(times.nanos, count)) {
    if (nanos != 0) nanos -= static_cast<int32_t>(nanos % step);
  }
  if (step <= kNanosPerMilli) return;
  for (int64_t& millis : std::span(reinterpret_cast<int64_t*>(times.values), count)) {
    millis = WrappingSubtract(millis, FloorMod(millis, step / kNanosPerMilli));
  }
}

// The Gregorian day that has the same name as this day has in the Julian calendar.
int64_t RenameJulianDay(int64_t day) {
  const int64_t since_march = day + 719'470;  // Of the year 0.
  Require(since_march >= 306, "a timestamp lies before the year 1");
  const int64_t year = (4 * since_march + 3) / 1461;
  const CivilDate date = calendar::FromMarch(static_cast<int>(year),
                                             static_cast<uint32_t>(since_march - 1461 * year / 4));
  Require(date.day <= DaysInMonth(date.year, date.month), "a timestamp is on a Julian leap day");
  return day + 2 - year / 100 + year / 400;
}

// Java counterpart: new java.sql.Timestamp(millis).toLocalDateTime().
void ToWallTimes(const TimeZone& zone, std::span<int64_t> times) {
  constexpr int64_t kFarthest = int64_t{1} << 60;
  for (int64_t& time : times) {
    Require(time > -kFarthest && time < kFarthest, "a timestamp is out of range");
    time += zone.OffsetAt(time);
    if (time < kGregorianStart) [[unlikely]] {
      time = RenameJulianDay(FloorDiv(time, kMillisPerDay)) * kMillisPerDay +
             FloorMod(time, kMillisPerDay);
    }
  }
}

void ToTimestamps(const Conversion& how, const void* from, size_t count, DenseValues to) {
  const auto units = [from](size_t i) { return static_cast<const int64_t*>(from)[i]; };
  const auto epoch = [](size_t) { return int64_t{0}; };
  if (how.physical == Physical::INT96) {
    const auto* times = static_cast<const parquet::Int96*>(from);
    SplitTimes<1>(
        how, count, to, [times](size_t i) { return Load<int64_t>(&times[i]); },
        [times](size_t i) {
          return static_cast<int32_t>(times[i].value[2] - kJulianDayOf1970) * kMillisPerDay;
        });
  } else if (how.nanos_per_unit == 1) {
    SplitTimes<1>(how, count, to, units, epoch);
  } else if (how.nanos_per_unit == 1000) {
    SplitTimes<1000>(how, count, to, units, epoch);
  } else {
    SplitTimes<kNanosPerMilli>(how, count, to, units, epoch);
  }
  if (how.nanos_step > how.nanos_per_unit) RoundDown(how.nanos_step, count, to);
  if (how.zone != nullptr) ToWallTimes(*how.zone, {reinterpret_cast<int64_t*>(to.values), count});
}

}  // namespace

void Conversion::Apply(const void* from, size_t count, DenseValues to) const {
  switch (kind) {
    case Kind::kCopy:
      return CopyBytes(to.values, from, count * ValueWidth(layout));
    case Kind::kCast:
      return Cast(*this, from, count, to.values);
    case Kind::kBytes:
      return ToViews(*this, from, count, to.values);
    case Kind::kDecimal:
      if (layout == Layout::kBits128) return ToDecimals<Int128>(*this, from, count, to.values);
      return ToDecimals<int64_t>(*this, from, count, to.values);
    case Kind::kMicrosOfDay:
      return Map<int64_t, int32_t>(from, count, to.values,
                                   [](int64_t micros) { return FloorDiv(micros, 1000); });
    case Kind::kTimestamp:
      return ToTimestamps(*this, from, count, to);
  }
}

bool Conversion::Allows(parquet::Encoding::type encoding) const {
  switch (encoding) {
    case parquet::Encoding::PLAIN:
      return true;
    case parquet::Encoding::PLAIN_DICTIONARY:
    case parquet::Encoding::RLE_DICTIONARY:
      return allows_dictionary && physical != Physical::BOOLEAN;
    case parquet::Encoding::RLE:
    case parquet::Encoding::DELTA_BINARY_PACKED:
    case parquet::Encoding::DELTA_LENGTH_BYTE_ARRAY:
    case parquet::Encoding::DELTA_BYTE_ARRAY:
      return allows_newer_encodings;
    case parquet::Encoding::BYTE_STREAM_SPLIT:
      return allows_newer_encodings && allows_byte_streams;
    default:
      return false;
  }
}

}  // namespace millrace::reading
