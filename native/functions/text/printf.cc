// PRINTF. Flink counterpart: PrintfFunction, which hands java.util.Formatter its internal values.
// So a DATE is an Integer, and a DECIMAL is no number at all.
#include <array>
#include <vector>

#include "core/unicode.h"
#include "functions/number/float_text.h"
#include "functions/number/number_text.h"
#include "functions/number/numbers.h"
#include "functions/text/character_table.h"
#include "functions/text/families.h"
#include "functions/text/java_string.h"
#include "functions/text/printf_format.h"
#include "functions/text/printf_numbers.h"
#include "functions/text_buffer.h"
#include "functions/time/calendar.h"
#include "functions/time/time_text.h"

namespace millrace {
namespace {

using enum PrintfOutcome;
using Scratch = std::array<char, 64>;

// One that is not NULL.
struct Argument {
  template <typename T>
  T As() const {
    return Reader<T>(vector)(row);
  }
  bool is_integer() const { return IsInteger(type) || IsIntegerTemporal(type); }
  int bits() const { return 8 * static_cast<int>(ValueWidth(vector.column.layout)); }
  double real() const { return type.id == TypeId::kFloat ? As<float>() : As<double>(); }
  int64_t integer() const {
    const Layout layout = vector.column.layout;
    if (layout == Layout::kBits8) return As<int8_t>();
    if (layout == Layout::kBits16) return As<int16_t>();
    return layout == Layout::kBits32 ? As<int32_t>() : As<int64_t>();
  }

  const Type& type;
  const Vector& vector;
  uint32_t row;
};

// LocalDateTime.toString.
std::optional<Text> IsoText(Timestamp time, Scratch& scratch) {
  if (!IsOrdinaryTime(time.millis)) return std::nullopt;
  Text text(scratch.data(), WriteTimestamp(time, 9, scratch.data()));
  scratch[Text("2000-01-01").size()] = 'T';
  while (text.ends_with("000")) text.remove_suffix(3);
  if (text.ends_with('.')) text.remove_suffix(text.ends_with(":00.") ? 4 : 1);
  return text;
}

// Empty for what Java prints by its address, or by the form that it happens to have.
std::optional<Text> ToString(const Argument& argument, const JvmTraits& jvm, Scratch& scratch) {
  const Type& type = argument.type;
  char* const begin = scratch.data();
  if (type.is_text()) return argument.As<Text>();
  if (argument.is_integer()) return Text(begin, WriteInteger(argument.integer(), begin));
  if (type.is_timestamp()) return IsoText(argument.As<Timestamp>(), scratch);
  switch (type.id) {
    case TypeId::kBoolean:
      return argument.As<uint8_t>() != 0 ? "true" : "false";
    case TypeId::kFloat:
      return Text(begin, PrintFloat(argument.As<float>(), jvm, begin));
    case TypeId::kDouble:
      return Text(begin, PrintDouble(argument.As<double>(), jvm, begin));
    case TypeId::kDecimal: {
      const Int128 unscaled = argument.bits() == 64 ? argument.integer() : argument.As<Int128>();
      return Text(begin, WriteDecimal({unscaled, type.scale}, begin));
    }
    default:
      return std::nullopt;
  }
}

struct PrintfState {
  std::vector<Type> argument_types;
  CharacterTable upper_case{"text/english-upper"};
  std::vector<PrintfSpecifier> specifiers = {};
};

// Prints the rows of one batch.
class Printer {
 public:
  Printer(KernelCall& call, PrintfState& state)
      : call_(call), state_(state), jvm_(call.host.jvm()), out_(call.arena), upper_(call.arena) {}

  Partial<Text> Print(Text format, uint32_t row) {
    read_ = 0;
    if (!format_ || format != *format_) {
      format_ = format;
      parsed_ = ParsePrintfFormat(RepairUtf8(format, call_.arena), state_.argument_types.size(),
                                  state_.specifiers);
    }
    out_.Truncate(0);
    PrintfOutcome outcome = parsed_;
    for (const PrintfSpecifier& specifier : state_.specifiers) {
      if (outcome != kDone) break;
      out_.Append(specifier.text);
      outcome = out_.size() > kLongest ? kLeftToJvm : Convert(specifier, row);
    }
    if (outcome == kLeftToJvm) return kLeaveToJvm;
    if (outcome == kRefused) return std::nullopt;
    // Widths can make a result far larger than the operands.
    const Text text = out_.view();
    char* kept = call_.AllocateLarge(text.size());
    return Text(kept, PutText(text, kept));
  }

 private:
  static constexpr size_t kLongest = size_t{1} << 20;

  PrintfOutcome Convert(const PrintfSpecifier& specifier, uint32_t row) {
    const char conversion = specifier.conversion;
    if (conversion == '%' || conversion == 'n') out_.Append(conversion == '%' ? '%' : '\n');
    if (conversion == '%' || conversion == 'n' || conversion == 0) return kDone;
    const Argument argument{state_.argument_types[specifier.argument],
                            call_.operands[1 + specifier.argument], row};
    if (argument.vector.IsNull(row))
      return Justify(specifier, conversion == 'b' ? "false" : "null");
    Scratch scratch;
    switch (conversion) {
      case 's': {
        const std::optional<Text> text = ToString(argument, jvm_, scratch);
        return text ? Justify(specifier, *text) : kLeftToJvm;
      }
      case 'b': {
        const bool is_false = argument.type.id == TypeId::kBoolean && argument.As<uint8_t>() == 0;
        return Justify(specifier, is_false ? "false" : "true");
      }
      case 'c': {
        const int64_t code =
            argument.is_integer() && argument.bits() < 64 ? argument.integer() : -1;
        if (code < 0 || code > 0x10FFFF) return kRefused;
        if (IsSurrogate(code)) return kLeftToJvm;  // It may meet its other half.
        return Justify(specifier, {scratch.data(), PutCodePoint(code, scratch.data())});
      }
      case 'd':
      case 'o':
      case 'x':
        if (!argument.is_integer()) return kRefused;
        return PrintfInteger(specifier, argument.integer(), argument.bits(), out_);
      case 'e':
      case 'f':
      case 'g':
        if (!IsFloating(argument.type)) return kRefused;
        PrintfFloat(specifier, argument.real(), jvm_, out_);
        return kDone;
      default:
        return conversion == 'a' && !IsFloating(argument.type) ? kRefused : kLeftToJvm;
    }
  }

  PrintfOutcome Justify(const PrintfSpecifier& specifier, Text bytes) {
    // Any number of specifiers may read, and would repair, one argument and print none of it.
    if ((read_ += bytes.size()) > kLongest || !IsValidUtf8(bytes)) return kLeftToJvm;
    const JavaString string(bytes, call_.arena);
    size_t length = std::min(string.length, static_cast<size_t>(specifier.precision));
    JavaString::Part part =
        length < string.length ? string.Before(length) : JavaString::Part{string.text};
    if (specifier.upper) {
      upper_.Truncate(0);
      if (state_.upper_case.Map(part.text, 0, call_.host, upper_) < part.text.size()) {
        return kLeftToJvm;
      }
      part.text = upper_.view();
      length = Utf16Length(part.text) + (part.has_half ? 1 : 0);
    }
    const size_t missing = std::max<size_t>(std::max(specifier.width, 0), length) - length;
    const bool left = specifier.Has(PrintfSpecifier::kLeft);
    if (missing > 0 && !left) out_.Append(missing, ' ');
    out_.Append(part.text);
    if (part.has_half) out_.Append('?');
    if (missing > 0 && left) out_.Append(missing, ' ');
    return kDone;
  }

  KernelCall& call_;
  PrintfState& state_;
  JvmTraits jvm_;
  TextBuffer out_;
  TextBuffer upper_;
  std::optional<Text> format_;
  PrintfOutcome parsed_ = kDone;
  size_t read_ = 0;  // Bytes of the arguments of this row.
};

void Printf(KernelCall& call, PrintfState& state) {
  Printer printer(call, state);
  const Reader<Text> formats(call.operands[0]);
  const Selection rows = BeginStrictInFirst(call);
  const row_kernel::Writer writer{call, call.result.values};
  for (const uint32_t row : rows) {
    try {
      writer.Put(row, printer.Print(formats(row), row));
    } catch (const UserError&) {
      return call.Fail(row, std::current_exception());
    }
  }
}

MaybeBinding BindPrintf(const CallSite& site) {
  if (!site.operand_type(0).is_text()) return std::nullopt;
  PrintfState state;
  for (size_t i = 1; i < site.operands.size(); ++i) {
    state.argument_types.push_back(site.operand_type(i));
  }
  return BindWithState(Printf, {.can_defer = true, .java_objects = true}, std::move(state));
}

}  // namespace

void RegisterPrintf(FunctionRegistry& registry) { registry.Add("PRINTF", 1, SIZE_MAX, BindPrintf); }

}  // namespace millrace
