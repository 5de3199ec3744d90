// Casts to CHAR, VARCHAR, BINARY and VARBINARY: printing, and then trimming and padding.
#include <array>
#include <cstring>
#include <string_view>
#include <utility>

#include "functions/cast/rules.h"
#include "functions/json/variant_text.h"
#include "functions/number/float_text.h"
#include "functions/number/number_text.h"
#include "functions/number/numbers.h"
#include "functions/text.h"
#include "functions/text_buffer.h"
#include "functions/time/time_text.h"
#include "functions/time/zones.h"

namespace millrace {
namespace {

// What Flink counts in a string: characters in a text, but UTF-16 units in what it has just
// decoded from bytes or built from parts.
enum class Unit : uint8_t { kBytes, kCharacters, kUtf16 };

class Fit {
 public:
  Fit(const Type& to, Unit unit)
      : length_(to.precision),
        pads_((to.id == TypeId::kChar || to.id == TypeId::kBinary) &&
              to.precision < kUnboundedLength),
        filler_(to.is_text() ? ' ' : '\0'),
        unit_(unit) {}

  bool pads() const { return pads_; }

  std::string_view operator()(KernelCall& call, std::string_view text) const {
    if (!pads_ && text.size() <= length_) return text;
    if (unit_ == Unit::kBytes || IsAscii(text.substr(0, length_))) {
      return text.size() >= length_ ? text.substr(0, length_) : Pad(call, text, text.size());
    }
    const size_t count = unit_ == Unit::kUtf16 ? Utf16Length(text) : CharCount(text);
    if (count <= length_) return pads_ && count < length_ ? Pad(call, text, count) : text;
    if (unit_ == Unit::kCharacters) return text.substr(0, CharOffset(text, length_));
    if (const auto end = Utf16Offset(text, length_)) return text.substr(0, *end);
    // Half of a pair of surrogates is stored as a question mark.
    return Extend(call, text.substr(0, Utf16Offset(text, length_ - 1).value_or(0)), 1, '?');
  }

 private:
  static std::string_view Extend(KernelCall& call, std::string_view text, size_t added, char byte) {
    char* result = call.AllocateLarge(text.size() + added);
    std::memset(PutText(text, result), byte, added);
    return {result, text.size() + added};
  }
  std::string_view Pad(KernelCall& call, std::string_view text, size_t count) const {
    return Extend(call, text, length_ - count, filler_);
  }

  size_t length_;
  bool pads_;
  char filler_;
  Unit unit_;
};

// A Java String stays one only where it is left alone. That shows only beyond ASCII.
Binding BindTextFit(Fit fit) {
  const auto kernel = [fit](KernelCall& call) {
    bool java_objects = call.operands[0].column.java_objects;
    ApplyToRows(call, [&](std::string_view text) {
      const std::string_view fitted = fit(call, text);
      java_objects = java_objects && (fitted.size() == text.size() || IsAscii(fitted));
      return fitted;
    });
    call.result.java_objects = java_objects;
  };
  return {kernel, {.mixes_forms = true}};
}

void ShareBytes(KernelCall& call) {
  call.result = call.operands[0].column;
  call.result.java_objects = false;
}

MaybeBinding BindToBinary(const CastSite& site) {
  if (!site.from.is_text() && !site.from.is_binary()) return std::nullopt;
  const Fit fit(site.to, Unit::kBytes);
  // Flink trusts the declared length of a binary that fits.
  const int longest = site.from.is_binary() ? site.from.precision : kUnboundedLength;
  if (!site.settings.legacy_cast && (fit.pads() || longest > site.to.precision)) {
    return BindRows(fit);
  }
  return site.from.is_binary() ? Binding::Identity() : Binding{ShareBytes};
}

// `write` takes a value and room for `kLongest` bytes, and returns the end of the text.
template <typename T, size_t kLongest, typename Write>
void PrintRows(KernelCall& call, Write write) {
  TextBuffer buffer(call.arena);
  ApplyToRows(call, [&](T value) {
    buffer.CommitTo(write(value, buffer.Reserve(kLongest)));
    return buffer.Finish();
  });
}

template <typename T, size_t kLongest, typename Write>
Binding BindWriter(Write write, KernelTraits traits = {}) {
  return {[write](KernelCall& call) { PrintRows<T, kLongest>(call, write); }, traits};
}

template <typename Float, auto kPrint>
void PrintFloats(KernelCall& call) {
  PrintRows<Float, kMaxFloatTextSize>(
      call, [&jvm = call.host.jvm()](Float value, char* to) { return kPrint(value, jvm, to); });
}

template <typename T>
Binding BindIntegerPrinter() {
  return BindWriter<T, kMaxIntegerText>([](T value, char* to) { return WriteInteger(value, to); });
}

template <typename T>
Binding BindDecimalPrinter(int scale) {
  return BindWriter<T, kMaxDecimalText>([scale](T value, char* to) {
    return WriteDecimal({value, scale}, to);
  });
}

Binding BindTimestampPrinter(const Type& from, const Settings& settings) {
  auto kernel = [precision = from.precision, local = from.id == TypeId::kTimestampLtz,
                 session = SessionZone(settings)](KernelCall& call) {
    const Zone* zone = local ? &session.Get(call.host) : nullptr;
    PrintRows<Timestamp, kLongestTimeText>(call, [=](Timestamp time, char* to) {
      return WriteTimestamp(zone == nullptr ? time : zone->ToWall(time), precision, to);
    });
  };
  return {std::move(kernel)};
}

void PrintVariants(KernelCall& call) {
  json::VariantPrinter printer(call.host, call.arena);
  ApplyToRows(call, [&](std::string_view variant) -> Partial<std::string_view> {
    if (const auto text = printer.Print(variant)) return *text;
    return kLeaveToJvm;
  });
}

// To STRING, from anything but text.
MaybeBinding BindPrinter(const Type& from, const Settings& settings) {
  switch (from.id) {
    case TypeId::kBoolean: {
      const std::string_view yes = settings.legacy_cast ? "true" : "TRUE";
      const std::string_view no = settings.legacy_cast ? "false" : "FALSE";
      return BindRows([texts = std::array{no, yes}](uint8_t value) { return texts[value & 1]; });
    }
    case TypeId::kTinyInt:
      return BindIntegerPrinter<int8_t>();
    case TypeId::kSmallInt:
      return BindIntegerPrinter<int16_t>();
    case TypeId::kInt:
      return BindIntegerPrinter<int32_t>();
    case TypeId::kBigInt:
      return BindIntegerPrinter<int64_t>();
    case TypeId::kFloat:
      return Binding{PrintFloats<float, PrintFloat>};
    case TypeId::kDouble:
      return Binding{PrintFloats<double, PrintDouble>};
    case TypeId::kDecimal:
      return from.layout() == Layout::kBits64 ? BindDecimalPrinter<int64_t>(from.scale)
                                              : BindDecimalPrinter<Int128>(from.scale);
    case TypeId::kBinary:
    case TypeId::kVarbinary:
      return BindRows(
          [](KernelCall& call, std::string_view bytes) { return RepairUtf8(bytes, call.arena); });
    case TypeId::kDate:
      return BindWriter<int32_t, kLongestTimeText>(WriteDate);
    case TypeId::kTime:
      return BindWriter<int32_t, kLongestTimeText>(
          [digits = from.precision](int32_t time, char* to) {
            return WriteTime(time, digits, to);
          });
    case TypeId::kTimestamp:
    case TypeId::kTimestampLtz:
      return BindTimestampPrinter(from, settings);
    case TypeId::kIntervalYearMonth:
      return BindWriter<int32_t, kLongestTimeText>(WriteIntervalYearMonth);
    case TypeId::kIntervalDayTime:
      return BindWriter<int64_t, kLongestTimeText>(WriteIntervalDayTime);
    case TypeId::kVariant:
      return Binding{PrintVariants, {.can_fail = true, .can_defer = true}};
    default:
      return BindNestedPrinter(from, settings);
  }
}

void FitResults(KernelCall& call, const Fit& fit) {
  auto* texts = call.result.data<std::string_view>();
  Selection deferred = call.deferred();
  for (const uint32_t row : call.rows) {
    if (call.failure && row >= call.failed_row) return;
    if (!deferred.empty() && deferred.front() == row) {
      deferred = deferred.subspan(1);
    } else if (!call.result.IsNull(row)) {
      try {
        texts[row] = fit(call, texts[row]);
      } catch (const UserError&) {
        return call.Fail(row, std::current_exception());
      }
    }
  }
}

}  // namespace

MaybeBinding BindCastToString(const CastSite& site) {
  const auto& [from, to, settings, on_failure] = site;
  if (to.is_binary()) return BindToBinary(site);
  if (from.id == TypeId::kNull) {
    return BindRows([](std::optional<uint8_t> /*null*/) { return std::string_view("NULL"); });
  }
  if (from.is_text()) {
    const Fit fit(to, Unit::kCharacters);
    // Flink trusts a declared length that fits.
    const bool fits = NeedsNoCast(from, to) || (!fit.pads() && from.precision <= to.precision);
    return settings.legacy_cast || fits ? Binding::Identity() : BindTextFit(fit);
  }
  MaybeBinding printer = BindPrinter(from, settings);
  if (!printer) return std::nullopt;
  printer->traits.java_objects = true;
  if (settings.legacy_cast || to.precision == kUnboundedLength) return printer;
  const Fit fit(to, from.id == TypeId::kVariant ? Unit::kCharacters : Unit::kUtf16);
  printer->kernel = [print = std::move(printer->kernel), fit](KernelCall& call) {
    print(call);
    FitResults(call, fit);
  };
  return printer;
}

}  // namespace millrace
