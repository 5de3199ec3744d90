#include "functions/json/variant_text.h"

#include <cstring>

#include "functions/json/document.h"
#include "functions/json/scalar_text.h"
#include "functions/json/variant.h"
#include "functions/number/float_text.h"
#include "functions/number/number_text.h"
#include "functions/time/calendar.h"

namespace millrace::json {
namespace {

using variant::Basic;
using variant::Primitive;

std::optional<std::string_view> Part(std::string_view bytes, size_t offset, size_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) return std::nullopt;
  return bytes.substr(offset, size);
}

// One that is cut short reads as too large for any offset, size or index.
size_t ReadUnsigned(std::string_view bytes, size_t offset, size_t width) {
  const std::optional<std::string_view> part = Part(bytes, offset, width);
  if (!part) return UINT32_MAX;
  uint32_t value = 0;
  std::memcpy(&value, part->data(), width);
  return value;
}

template <typename Stored, typename Wide = Stored>
std::optional<Wide> Read(std::string_view bytes) {
  if (bytes.size() < sizeof(Stored)) return std::nullopt;
  return Load<Stored>(bytes.data());
}

std::optional<std::string_view> ReadSized(std::string_view bytes) {
  return Part(bytes, 4, ReadUnsigned(bytes, 0, 4));
}

bool AppendInteger(std::optional<int64_t> value, TextBuffer& out) {
  if (value) out.CommitTo(WriteInteger(*value, out.Reserve(kMaxIntegerText)));
  return value.has_value();
}

}  // namespace

std::optional<std::string_view> VariantPrinter::Print(std::string_view variant) {
  const size_t size = __builtin_bswap32(static_cast<uint32_t>(ReadUnsigned(variant, 0, 4)));
  dictionary_ = Part(variant, 4, size).value_or("");
  if (dictionary_.empty() || (dictionary_[0] & 0x0F) != variant::kVersion) return std::nullopt;
  values_left_ = variant.size();
  size_limit_ = 32 * variant.size() + (size_t{1} << 12);
  out_.Truncate(0);
  if (!AppendValue(variant.substr(4 + size), 0)) return std::nullopt;
  return out_.Finish();
}

bool VariantPrinter::AppendValue(std::string_view bytes, int depth) {
  if (bytes.empty() || values_left_-- == 0 || out_.size() > size_limit_) return false;
  const auto basic = static_cast<Basic>(bytes[0] & 3);
  if (basic == Basic::kPrimitive) return AppendPrimitive(bytes);
  if (basic == Basic::kShortString) {
    return AppendString(Part(bytes, 1, static_cast<uint8_t>(bytes[0]) >> 2));
  }
  return depth < kMaxDepth && AppendItems(bytes, basic == Basic::kObject, depth + 1);
}

bool VariantPrinter::AppendItems(std::string_view bytes, bool is_object, int depth) {
  const size_t details = static_cast<uint8_t>(bytes[0]) >> 2;
  const size_t count_width = (details & (is_object ? 16 : 4)) != 0 ? 4 : 1;
  const size_t name_width = is_object ? (details >> 2 & 3) + 1 : 0;
  const size_t width = (details & 3) + 1;
  const size_t count = ReadUnsigned(bytes, 1, count_width);
  const size_t names = 1 + count_width;
  const size_t offsets = names + count * name_width;
  const size_t values = offsets + (count + 1) * width;
  out_.Append(is_object ? '{' : '[');
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) out_.Append(',');
    if (is_object && !AppendName(ReadUnsigned(bytes, names + i * name_width, name_width))) {
      return false;
    }
    const size_t offset = values + ReadUnsigned(bytes, offsets + i * width, width);
    if (offset > bytes.size() || !AppendValue(bytes.substr(offset), depth)) return false;
  }
  out_.Append(is_object ? '}' : ']');
  return true;
}

// Out of line, so that the frames of nested values stay small.
[[gnu::noinline]] bool VariantPrinter::AppendPrimitive(std::string_view bytes) {
  const auto primitive = static_cast<Primitive>(static_cast<uint8_t>(bytes[0]) >> 2);
  bytes.remove_prefix(1);
  switch (primitive) {
    case Primitive::kNull:
      out_.Append("null");
      return true;
    case Primitive::kTrue:
    case Primitive::kFalse:
      out_.Append(primitive == Primitive::kTrue ? "true" : "false");
      return true;
    case Primitive::kInt1:
      return AppendInteger(Read<int8_t, int64_t>(bytes), out_);
    case Primitive::kInt2:
      return AppendInteger(Read<int16_t, int64_t>(bytes), out_);
    case Primitive::kInt4:
      return AppendInteger(Read<int32_t, int64_t>(bytes), out_);
    case Primitive::kInt8:
      return AppendInteger(Read<int64_t>(bytes), out_);
    case Primitive::kFloat: {
      const std::optional<float> value = Read<float>(bytes);
      if (value) out_.CommitTo(PrintFloat(*value, host_.jvm(), out_.Reserve(kMaxFloatTextSize)));
      return value.has_value();
    }
    case Primitive::kDouble: {
      const std::optional<double> value = Read<double>(bytes);
      if (value) out_.CommitTo(PrintDouble(*value, host_.jvm(), out_.Reserve(kMaxFloatTextSize)));
      return value.has_value();
    }
    case Primitive::kDecimal4:
      return AppendDecimal(bytes, 4, 9);
    case Primitive::kDecimal8:
      return AppendDecimal(bytes, 8, 18);
    case Primitive::kDecimal16:
      return AppendDecimal(bytes, 16, kMaxDecimalPrecision);
    case Primitive::kDate: {
      const std::optional<int32_t> days = Read<int32_t>(bytes);
      if (!days) return false;
      out_.Append('"');
      AppendIsoDate(*days, out_);
      out_.Append('"');
      return true;
    }
    case Primitive::kTimestampLtz:
      return AppendTimestamp(bytes, "+00:00\"");
    case Primitive::kTimestamp:
      return AppendTimestamp(bytes, "\"");
    case Primitive::kBinary: {
      const std::optional<std::string_view> binary = ReadSized(bytes);
      if (binary) AppendQuotedBase64(*binary, out_);
      return binary.has_value();
    }
    case Primitive::kLongString:
      return AppendString(ReadSized(bytes));
  }
  return false;
}

// Without the zeros at the end of its fraction.
bool VariantPrinter::AppendDecimal(std::string_view bytes, size_t width, int precision) {
  if (bytes.size() <= width) return false;
  Decimal value{0, static_cast<uint8_t>(bytes[0])};
  if (static_cast<signed char>(bytes[width]) < 0) value.unscaled = -1;
  std::memcpy(&value.unscaled, bytes.data() + 1, width);
  if (value.scale > precision || !FitsPrecision(value.unscaled, precision)) return false;
  char* end = WriteDecimal(value, out_.Reserve(kMaxDecimalText));
  if (value.scale > 0) {
    while (end[-1] == '0') --end;
    if (end[-1] == '.') --end;
  }
  out_.CommitTo(end);
  return true;
}

bool VariantPrinter::AppendTimestamp(std::string_view bytes, std::string_view suffix) {
  constexpr int64_t kMicrosPerDay = kMillisPerDay * 1000;
  const std::optional<int64_t> micros = Read<int64_t>(bytes);
  if (!micros) return false;
  out_.Append('"');
  AppendIsoDateTime(static_cast<int32_t>(FloorDiv(*micros, kMicrosPerDay)),
                    FloorMod(*micros, kMicrosPerDay) * 1000, out_);
  out_.Append(suffix);
  return true;
}

bool VariantPrinter::AppendName(size_t index) {
  const size_t width = (static_cast<uint8_t>(dictionary_[0]) >> 6) + 1;
  const size_t count = ReadUnsigned(dictionary_, 1, width);
  const size_t begin = ReadUnsigned(dictionary_, 1 + (index + 1) * width, width);
  const size_t end = ReadUnsigned(dictionary_, 1 + (index + 2) * width, width);
  if (index >= count || begin > end) return false;
  if (!AppendString(Part(dictionary_, 1 + (count + 2) * width + begin, end - begin))) return false;
  out_.Append(':');
  return true;
}

bool VariantPrinter::AppendString(std::optional<std::string_view> text) {
  if (!text) return false;
  if (!IsAscii(*text)) {
    if (!decodes_utf8_) decodes_utf8_ = host_.AskJvm("text/default-charset", "") == "UTF-8";
    if (!*decodes_utf8_) return false;
    text = RepairUtf8(*text, arena_);
  }
  AppendQuoted(*text, out_);
  return true;
}

}  // namespace millrace::json
