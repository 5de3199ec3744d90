// Which Parquet columns each stock reader takes for a type, and what it makes of them.
// Counterparts: flink-parquet's ParquetSplitReaderUtil and column readers, Iceberg's
// FlinkParquetReaders, Paimon's ParquetVectorUpdaterFactory, Delta Kernel's ParquetColumnReaders.
#include <parquet/schema.h>

#include <algorithm>
#include <optional>

#include "columnar/reading/conversion.h"
#include "columnar/reading/refusal.h"
#include "functions/time/calendar.h"

namespace millrace::reading {
namespace {

using Kind = Conversion::Kind;
using Physical = parquet::Type;
using Unit = parquet::LogicalType::TimeUnit;

constexpr int kMostInt32Digits = 9;

class Rules {
 public:
  Rules(const parquet::ColumnDescriptor& column, const Type& type, bool nested, const Scan& scan)
      : logical_(*column.logical_type()),
        type_(type),
        scan_(scan),
        flat_flink_(scan.is_flink() && !nested),
        result_{.physical = column.physical_type(),
                .fixed_length = column.type_length(),
                .layout = type.layout(),
                .keeps_order = column.sort_order() == (type.layout() == Layout::kBytes
                                                           ? parquet::SortOrder::UNSIGNED
                                                           : parquet::SortOrder::SIGNED),
                .allows_newer_encodings = !flat_flink_,
                .allows_byte_streams = !By(Conventions::kPaimon)} {}

  std::optional<Conversion> Choose() { return Accepts() ? std::optional(result_) : std::nullopt; }

 private:
  bool By(Conventions conventions) const { return scan_.conventions == conventions; }
  bool Is(Physical::type physical) const { return result_.physical == physical; }
  bool As(Kind kind) {
    result_.kind = kind;
    return true;
  }

  bool Accepts() {
    switch (type_.id) {
      case TypeId::kBoolean:
        return Is(Physical::BOOLEAN);
      case TypeId::kTinyInt:
      case TypeId::kSmallInt:
        result_.keeps_order = false;
        return Is(Physical::INT32) && IsInteger() && !By(Conventions::kIceberg) && As(Kind::kCast);
      case TypeId::kInt:
        return Is(Physical::INT32) && IsInteger();
      case TypeId::kBigInt:
        return IsInteger() && (Is(Physical::INT64) || Promotes(Physical::INT32));
      case TypeId::kFloat:
        return Is(Physical::FLOAT);
      case TypeId::kDouble:
        return Is(Physical::DOUBLE) || Promotes(Physical::FLOAT);
      case TypeId::kDate:
        return Is(Physical::INT32) && (logical_.is_date() || IsInteger());
      case TypeId::kTime:
        return AcceptsTime();
      case TypeId::kDecimal:
        return logical_.is_decimal() && AcceptsDecimal() && As(Kind::kDecimal);
      case TypeId::kTimestamp:
      case TypeId::kTimestampLtz:
        return AcceptsTimestamp() && As(Kind::kTimestamp);
      default:
        return (type_.is_text() || type_.is_binary()) && AcceptsBytes() && As(Kind::kBytes);
    }
  }

  bool Promotes(Physical::type from) { return Is(from) && !scan_.is_flink() && As(Kind::kCast); }

  // Flink takes the bits, whatever they mean.
  bool IsInteger() const {
    if (scan_.is_flink() || logical_.is_none()) return true;
    if (!logical_.is_int()) return false;
    const auto& integer = static_cast<const parquet::IntLogicalType&>(logical_);
    return integer.is_signed() || integer.bit_width() < 32;
  }

  bool AcceptsBytes() const {
    if (!By(Conventions::kIceberg)) return Is(Physical::BYTE_ARRAY);
    if (type_.is_text()) return logical_.is_string() || logical_.is_enum() || logical_.is_JSON();
    return (Is(Physical::BYTE_ARRAY) || Is(Physical::FIXED_LEN_BYTE_ARRAY)) &&
           (logical_.is_none() || logical_.is_BSON() || logical_.is_UUID());
  }

  bool AcceptsTime() {
    if (!By(Conventions::kIceberg)) return Is(Physical::INT32);
    result_.keeps_order = false;
    return logical_.is_time() &&
           static_cast<const parquet::TimeLogicalType&>(logical_).time_unit() == Unit::MICROS &&
           As(Kind::kMicrosOfDay);
  }

  bool AcceptsDecimal() {
    const auto& decimal = static_cast<const parquet::DecimalLogicalType&>(logical_);
    const int digits =
        scan_.is_flink() ? type_.precision : std::min(type_.precision, decimal.precision());
    result_.decimal_bound = 1;
    for (int i = 0; i < digits; ++i) result_.decimal_bound *= 10;
    // Writers have ordered these by unsigned bytes.
    if (Is(Physical::BYTE_ARRAY)) result_.keeps_order = false;

    const bool compact = type_.layout() == Layout::kBits64;
    if (compact && Is(Physical::FIXED_LEN_BYTE_ARRAY) &&
        (flat_flink_ || By(Conventions::kPaimon))) {
      // Their shifts garble longer values, and Flink asks the dictionary for numbers.
      if (result_.fixed_length > 8 && result_.fixed_length != 16) return false;
      result_.allows_dictionary = !flat_flink_;
    }
    if (!scan_.is_flink()) {
      return decimal.scale() == type_.scale && decimal.precision() <= type_.precision &&
             !(By(Conventions::kPaimon) && Is(Physical::BYTE_ARRAY));
    }
    // Flink ignores the file's scale.
    return Is(Physical::FIXED_LEN_BYTE_ARRAY) ||
           Is(type_.precision <= kMostInt32Digits ? Physical::INT32
              : compact                           ? Physical::INT64
                                                  : Physical::BYTE_ARRAY);
  }

  // Only Delta's cuts a value to its type's precision.
  bool AcceptsTimestamp() {
    const bool int96 = Is(Physical::INT96);
    if (!int96) {
      if (!logical_.is_timestamp()) return false;
      const auto unit = static_cast<const parquet::TimestampLogicalType&>(logical_).time_unit();
      result_.nanos_per_unit = unit == Unit::MILLIS   ? kNanosPerMilli
                               : unit == Unit::MICROS ? 1000
                                                      : 1;
    }
    if (int96) result_.keeps_order = false;
    switch (scan_.conventions) {
      case Conventions::kFlinkLocal:
        result_.negative_step = kNanosPerMilli * kMillisPerSecond;
        result_.zone = &scan_.zone;
        result_.keeps_order = false;
        return int96 || flat_flink_;
      case Conventions::kFlinkUtc:
        result_.negative_step = kNanosPerMilli;
        return int96 || flat_flink_;
      case Conventions::kIceberg:
        return !int96;
      case Conventions::kPaimon:  // Below nanoseconds, it converts other units than its own.
        if (type_.precision > 6) return true;
        return !int96 && result_.nanos_per_unit == (type_.stores_nanos() ? 1000 : kNanosPerMilli);
      case Conventions::kDelta:
        result_.negative_step = 1000;  // Kernel rounds negative nanoseconds up.
        for (int digits = std::min(type_.precision, 6); digits < 9; ++digits)
          result_.nanos_step *= 10;
        return int96 || result_.nanos_per_unit > 1;
    }
    return false;
  }

  const parquet::LogicalType& logical_;
  const Type& type_;
  const Scan& scan_;
  const bool flat_flink_;  // Flink has one reader for top-level columns and one for the others.
  Conversion result_;
};

}  // namespace

Conversion Conversion::Choose(const parquet::ColumnDescriptor& column, const Type& type,
                              bool nested, const Scan& scan) {
  if (const auto conversion = Rules(column, type, nested, scan).Choose()) return *conversion;
  throw Refusal("its column " + column.path()->ToDotString() + " is " +
                parquet::TypeToString(column.physical_type()) + " (" +
                column.logical_type()->ToString() + "), and " + type.ToString() + " is wanted");
}

}  // namespace millrace::reading
