#include "formats/avro/json_encoding.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "formats/avro/binary.h"
#include "formats/json/numbers.h"
#include "formats/json/quoting.h"
#include "functions/number/float_text.h"

// NOLINTBEGIN(misc-no-recursion): the recursion follows the plan, whose depth is bounded.
namespace millrace::avro {
namespace {

template <typename Float>
const char* AppendFloating(const char* at, char* (*print)(Float, const JvmTraits&, char*),
                           const JvmTraits& jvm, ByteBuffer& out) {
  Float value = 0;
  at = ReadNumber(at, value);
  json::AppendFloat(print, value, jvm, out);
  return at;
}

std::string_view FromLatin1(std::string_view bytes, TextBuffer& scratch) {
  if (IsAscii(bytes)) return bytes;
  scratch.Truncate(0);
  for (const char byte : bytes) scratch.AppendCodePoint(static_cast<uint8_t>(byte));
  return scratch.Finish();
}

}  // namespace

bool JsonReader::Translate(const Plan& plan, std::string_view text) {
  binary_.Clear();
  postponed_ = 0;
  const char* at = scanner_.Begin(text);
  if (at != nullptr) at = ReadValue(plan, at, /*outermost=*/true);
  return at != nullptr && scanner_.SkipSpace(at) == scanner_.end();
}

std::string_view JsonReader::TakeBinary() {
  char* copy = scanner_.arena().Allocate<char>(binary_.size() + kLookAhead);
  CopyBytes(copy, binary_.data(), binary_.size());
  std::fill_n(copy + binary_.size(), kLookAhead, 0);
  return {copy, binary_.size()};
}

const char* JsonReader::ReadValue(const Plan& plan, const char* at, bool outermost) {
  switch (plan.kind) {
    case Kind::kBoolean: {
      bool value = false;
      at = json::ScanBoolean(at, value);
      binary_.Append(value ? '\1' : '\0');
      return at;
    }
    case Kind::kInt:
    case Kind::kLong: {
      int64_t value = 0;
      at = json::ScanInteger(at, value);
      WriteLong(value, binary_);
      return plan.kind == Kind::kLong || std::in_range<int32_t>(value) ? at : nullptr;
    }
    case Kind::kFloat:
    case Kind::kDouble:
      return ReadFloating(plan.kind, at);
    case Kind::kString: {
      std::string_view text;
      at = scanner_.ScanString(at, text);
      if (at != nullptr) WriteBytes(text, binary_);
      return at;
    }
    case Kind::kBytes:
      return ReadLatin1(at);
    case Kind::kArray:
    case Kind::kMap:
      return ReadItems(plan, at);
    case Kind::kRecord:
      return ReadRecord(plan, at, outermost);
    case Kind::kUnion:
      return ReadUnion(plan, at, outermost);
    default:
      return nullptr;
  }
}

const char* JsonReader::ReadUnion(const Plan& plan, const char* at, bool outermost) {
  const std::optional<uint32_t> null = plan.BranchOfTwo(Kind::kNull);
  if (!null || json::IsNull(at)) {
    WriteLong(null.value_or(0), binary_);
    return null ? at + 4 : nullptr;
  }
  const Plan& branch = plan.parts[1 - *null];
  WriteLong(1 - *null, binary_);
  std::string_view label;
  at = *at == '{' ? scanner_.ScanName(scanner_.SkipSpace(at + 1), label) : nullptr;
  if (at == nullptr || label != branch.label) return nullptr;
  at = ReadValue(branch, scanner_.SkipSpace(at), outermost);
  if (at != nullptr) at = scanner_.SkipSpace(at);
  return at != nullptr && *at == '}' ? at + 1 : nullptr;
}

// Avro sets aside the members that it meets while it looks for the next field. It objects to those
// that are left at a record's end, but never gets to the end of the outermost one. Behind the last
// field it goes on to the next closing brace, whichever that is.
const char* JsonReader::ReadRecord(const Plan& plan, const char* at, bool outermost) {
  const std::vector<Plan>& fields = plan.parts;
  const char** early = nullptr;  // The values of fields that came before their turn.
  size_t next = 0;
  at = scanner_.ScanItems<'{', '}'>(at, [&](const char* member) -> const char* {
    std::string_view name;
    const char* value = scanner_.ScanName(member, name);
    if (value == nullptr) return nullptr;
    value = scanner_.SkipSpace(value);
    if (next < fields.size() && name == fields[next].name) {
      const char* behind = ReadValue(fields[next++], value);
      ++postponed_;
      for (; behind != nullptr && early != nullptr && early[next] != nullptr; ++next) {
        if (ReadValue(fields[next], early[next]) == nullptr) return nullptr;
      }
      --postponed_;
      return behind;
    }
    const size_t index = std::ranges::find(fields, name, &Plan::name) - fields.begin();
    if (index == fields.size()) {
      const bool harmless = outermost || (next == index && *value != '{' && *value != '[');
      return harmless ? scanner_.SkipValue(value, 0) : nullptr;
    }
    if (early == nullptr) early = scanner_.arena().AllocateZeroed<const char*>(fields.size() + 1);
    if (index < next || std::exchange(early[index], value) != nullptr) return nullptr;
    return scanner_.SkipValue(value, 0);
  });
  return next == fields.size() && next != 0 ? at : nullptr;
}

// To Avro each item is a block of its own, which matters for the order of a map.
const char* JsonReader::ReadItems(const Plan& plan, const char* at) {
  const auto read_element = [&](const char* element) {
    WriteLong(1, binary_);
    return ReadValue(plan.parts[0], element);
  };
  const auto read_entry = [&](const char* entry) -> const char* {
    std::string_view key;
    entry = scanner_.ScanName(entry, key);
    if (entry == nullptr) return nullptr;
    WriteLong(1, binary_);
    WriteBytes(key, binary_);
    return ReadValue(plan.parts[0], scanner_.SkipSpace(entry));
  };
  at = plan.kind == Kind::kArray ? scanner_.ScanItems<'[', ']'>(at, read_element)
                                 : scanner_.ScanItems<'{', '}'>(at, read_entry);
  WriteLong(0, binary_);
  return at;
}

// Jackson may go by way of a double or a BigDecimal. What that would change is left to Flink.
const char* JsonReader::ReadFloating(Kind kind, const char* at) {
  const char* end = json::ScanNumber(at);
  if (end == nullptr) return nullptr;
  const std::string_view number(at, end);
  const std::optional<double> wide = ParseDouble(number);
  if (!wide || !std::isfinite(*wide)) return nullptr;
  if (*wide == 0 && *at == '-' && (postponed_ > 0 || !json::IsReal(number))) return nullptr;
  if (kind == Kind::kDouble) {
    WriteFloating(*wide, binary_);
    return end;
  }
  const std::optional<float> narrow = ParseFloat(number);
  if (!narrow || !std::isfinite(*narrow) || *narrow != static_cast<float>(*wide)) return nullptr;
  WriteFloating(*narrow, binary_);
  return end;
}

const char* JsonReader::ReadLatin1(const char* at) {
  std::string_view text;
  at = scanner_.ScanString(at, text);
  if (at == nullptr) return nullptr;
  WriteLong(static_cast<int64_t>(CharCount(text)), binary_);
  for (size_t offset = 0; offset < text.size();) {
    const char32_t code = NextCodePoint(text, offset);
    binary_.Append(code <= 0xFF ? static_cast<char>(code) : '?');
  }
  return at;
}

const char* AppendJson(const Plan& plan, const char* at, const char* end, const JvmTraits& jvm,
                       ByteBuffer& out, TextBuffer& scratch) {
  int64_t number = 0;
  std::string_view bytes;
  const auto append_member = [&](std::string_view name, const Plan& value) {
    json::AppendJacksonString(name, out, scratch);
    out.Append(':');
    at = AppendJson(value, at, end, jvm, out, scratch);
  };
  switch (plan.kind) {
    case Kind::kBoolean:
      out.Append(*at != 0 ? "true" : "false");
      return at + 1;
    case Kind::kInt:
    case Kind::kLong: {
      constexpr size_t kLongest = 20;
      at = ReadNumber(at, number);
      char* to = out.Reserve(kLongest);
      out.Commit(std::to_chars(to, to + kLongest, number).ptr);
      return at;
    }
    case Kind::kFloat:
      return AppendFloating(at, PrintFloat, jvm, out);
    case Kind::kDouble:
      return AppendFloating(at, PrintDouble, jvm, out);
    case Kind::kString:
    case Kind::kBytes:
      at = ReadBytes(at, end, bytes);
      if (plan.kind == Kind::kBytes) bytes = FromLatin1(bytes, scratch);
      json::AppendJacksonString(bytes, out, scratch);
      return at;
    case Kind::kArray:
    case Kind::kMap:
      at = ReadNumber(at, number);
      out.Append(plan.kind == Kind::kArray ? '[' : '{');
      for (int64_t i = 0; i < number; ++i) {
        if (i != 0) out.Append(',');
        if (plan.kind == Kind::kArray) {
          at = AppendJson(plan.parts[0], at, end, jvm, out, scratch);
        } else {
          at = ReadBytes(at, end, bytes);
          append_member(bytes, plan.parts[0]);
        }
      }
      out.Append(plan.kind == Kind::kArray ? ']' : '}');
      return number == 0 ? at : at + 1;
    case Kind::kRecord:
      out.Append('{');
      for (const Plan& field : plan.parts) {
        if (&field != plan.parts.data()) out.Append(',');
        append_member(field.name, field);
      }
      out.Append('}');
      return at;
    case Kind::kUnion:
      at = ReadNumber(at, number);
      if (const Plan& branch = plan.parts[number]; branch.kind != Kind::kNull) {
        out.Append('{');
        append_member(branch.label, branch);
        out.Append('}');
        return at;
      }
      [[fallthrough]];
    default:
      out.Append("null");
      return at;
  }
}

}  // namespace millrace::avro
// NOLINTEND(misc-no-recursion)
