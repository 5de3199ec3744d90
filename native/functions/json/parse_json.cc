// PARSE_JSON and TRY_PARSE_JSON. Flink counterpart: BinaryVariantInternalBuilder, whose bytes we
// give, as they are what keys and comparisons see.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <functional>
#include <utility>

#include "functions/json/document.h"
#include "functions/json/families.h"
#include "functions/json/variant.h"
#include "functions/number/decimal.h"
#include "functions/number/float_text.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::json {
namespace {

using enum Token::Kind;
using variant::Basic;
using variant::Primitive;

// No variant of a text up to this size comes near Flink's limit of 16 MiB.
constexpr size_t kMaxTextSize = size_t{3} << 20;

size_t WidthOf(size_t largest) { return largest <= 0xFF ? 1 : largest <= 0xFFFF ? 2 : 3; }

char* PutUnsigned(size_t value, size_t width, char* to) {
  for (size_t i = 0; i < width; ++i) *to++ = static_cast<char>(value >> (8 * i));
  return to;
}

char Header(Basic basic, size_t details) {
  return static_cast<char>(details << 2 | static_cast<size_t>(basic));
}

// A number without an exponent, if it has at most 38 digits and decimal places.
std::optional<Decimal> AsDecimal(std::string_view number) {
  const bool negative = number.starts_with('-');
  Decimal decimal{0, 0};
  bool in_fraction = false;
  for (const char c : number.substr(negative ? 1 : 0)) {
    if (c == '.') {
      in_fraction = true;
      continue;
    }
    if (c > '9' || !FitsPrecision(decimal.unscaled, kMaxDecimalPrecision - 1)) return std::nullopt;
    decimal.unscaled = decimal.unscaled * 10 + (negative ? '0' - c : c - '0');
    decimal.scale += in_fraction ? 1 : 0;
  }
  return decimal.scale <= kMaxDecimalPrecision ? std::optional(decimal) : std::nullopt;
}

class VariantBuilder {
 public:
  VariantBuilder(const Document& document, Arena& arena)
      : document_(document),
        out_(arena),
        numbers_(arena),
        names_(arena),
        buckets_(arena),
        members_(arena) {}

  // Empty if a name repeats and must not.
  std::optional<std::string_view> Build(bool allows_repeats) {
    allows_repeats_ = allows_repeats;
    out_.Truncate(0);
    members_.Resize(0);
    NumberNames();
    AppendDictionary();
    return Append(kRoot) ? std::optional(out_.Finish()) : std::nullopt;
  }

 private:
  static constexpr uint32_t kNone = ~0U;

  // In the order of their first appearance, even within a value that another replaces.
  void NumberNames() {
    numbers_.Resize(0);
    numbers_.Resize(document_.size());
    names_.Resize(0);
    buckets_.Resize(0);
    buckets_.Resize(std::bit_ceil(document_.size()));  // Less than half of the tokens are names.
    std::ranges::fill(buckets_.From(0), kNone);
    for (Node node = 0; node < document_.size(); ++node) {
      if (document_[node].kind != kName) continue;
      const std::string_view name = document_[node].text();
      size_t bucket = std::hash<std::string_view>()(name);
      for (;; ++bucket) {
        bucket &= buckets_.size() - 1;
        if (buckets_[bucket] == kNone || names_[buckets_[bucket]] == name) break;
      }
      if (buckets_[bucket] == kNone) {
        buckets_[bucket] = static_cast<uint32_t>(names_.size());
        names_.Add(name);
      }
      numbers_[node] = buckets_[bucket];
    }
  }

  void AppendDictionary() {
    size_t total = 0;
    for (const std::string_view name : names_.From(0)) total += name.size();
    const size_t width = WidthOf(std::max(total, names_.size()));
    const size_t size = 1 + (names_.size() + 2) * width + total;
    char* to = out_.Reserve(4 + size);
    Store(to, __builtin_bswap32(static_cast<uint32_t>(size)));
    to[4] = static_cast<char>(variant::kVersion | (width - 1) << 6);
    to = PutUnsigned(0, width, PutUnsigned(names_.size(), width, to + 5));
    size_t offset = 0;
    for (const std::string_view name : names_.From(0)) {
      to = PutUnsigned(offset += name.size(), width, to);
    }
    for (const std::string_view name : names_.From(0)) to = PutText(name, to);
    out_.CommitTo(to);
  }

  bool Append(Node node) {
    const Token& token = document_[node];
    if (token.kind == kObject) return AppendObject(node);
    if (token.kind == kArray) return AppendArray(node);
    AppendScalar(token);
    return true;
  }

  bool AppendArray(Node array) {
    const size_t start = out_.size();
    const Node end = document_.After(array);
    size_t count = 0;
    for (Node at = array + 1; at != end; at = document_.After(at), ++count) {
      numbers_[at] = static_cast<uint32_t>(out_.size() - start);
      if (!Append(at)) return false;
    }
    const size_t size = out_.size() - start;
    const size_t width = WidthOf(size);
    const bool is_large = count > 0xFF;
    char* to = InsertHeader(start, Header(Basic::kArray, (is_large ? 4 : 0) | (width - 1)), count,
                            (count + 1) * width);
    for (Node at = array + 1; at != end; at = document_.After(at)) {
      to = PutUnsigned(numbers_[at], width, to);
    }
    PutUnsigned(size, width, to);
    return true;
  }

  // The values keep their order. The header lists them by name.
  bool AppendObject(Node object) {
    const size_t first = members_.size();
    if (document_.ListMembers(object, members_) && !allows_repeats_) return false;
    const Node end = document_.After(object);
    for (Node at = object + 1; at != end; at = document_.After(at + 1)) numbers_[at + 1] = kNone;
    uint32_t largest_name = 0;
    for (const Member& member : members_.From(first)) {
      numbers_[member.value] = 0;
      largest_name = std::max(largest_name, numbers_[member.first_name]);
    }
    const size_t start = out_.size();
    for (Node at = object + 1; at != end; at = document_.After(at + 1)) {
      if (numbers_[at + 1] == kNone) continue;
      numbers_[at + 1] = static_cast<uint32_t>(out_.size() - start);
      if (!Append(at + 1)) return false;
    }
    const std::span<const Member> members = members_.From(first);
    const size_t size = out_.size() - start;
    const size_t width = WidthOf(size);
    const size_t name_width = WidthOf(largest_name);
    const size_t details = (members.size() > 0xFF ? 16 : 0) | (name_width - 1) << 2 | (width - 1);
    char* to = InsertHeader(start, Header(Basic::kObject, details), members.size(),
                            members.size() * (name_width + width) + width);
    for (const Member& member : members) {
      to = PutUnsigned(numbers_[member.first_name], name_width, to);
    }
    for (const Member& member : members) to = PutUnsigned(numbers_[member.value], width, to);
    PutUnsigned(size, width, to);
    members_.Resize(first);
    return true;
  }

  // Returns the room for the lists that follow the count.
  char* InsertHeader(size_t start, char header, size_t count, size_t lists_size) {
    const size_t count_width = count > 0xFF ? 4 : 1;
    const size_t added = 1 + count_width + lists_size;
    const size_t moved = out_.size() - start;
    char* to = out_.Reserve(added) - moved;
    std::memmove(to + added, to, moved);
    out_.CommitTo(to + added + moved);
    *to = header;
    return PutUnsigned(count, count_width, to + 1);
  }

  // Out of line, so that the frames of nested values stay small.
  [[gnu::noinline]] void AppendScalar(const Token& token) {
    if (token.kind == kNull) return AppendHeader(Primitive::kNull);
    if (token.kind == kBoolean) {
      return AppendHeader(*token.data == 't' ? Primitive::kTrue : Primitive::kFalse);
    }
    if (token.kind != kString) return AppendNumber(token);
    if (token.size <= variant::kMaxShortString) {
      out_.Append(Header(Basic::kShortString, token.size));
    } else {
      AppendPrimitive(Primitive::kLongString, token.size);
    }
    out_.Append(token.text());
  }

  void AppendNumber(const Token& token) {
    int64_t value = 0;
    if (token.kind == kInteger &&
        std::from_chars(token.data, token.data + token.size, value).ec == std::errc()) {
      if (std::in_range<int8_t>(value)) return AppendPrimitive<int8_t>(Primitive::kInt1, value);
      if (std::in_range<int16_t>(value)) return AppendPrimitive<int16_t>(Primitive::kInt2, value);
      if (std::in_range<int32_t>(value)) return AppendPrimitive<int32_t>(Primitive::kInt4, value);
      return AppendPrimitive(Primitive::kInt8, value);
    }
    const std::optional<Decimal> decimal = AsDecimal(token.text());
    if (!decimal) return AppendPrimitive(Primitive::kDouble, ParseDouble(token.text()).value());
    const auto fits = [&](int digits) {
      return decimal->scale <= digits && FitsPrecision(decimal->unscaled, digits);
    };
    const int doublings = fits(9) ? 0 : fits(18) ? 1 : 2;
    AppendPrimitive(static_cast<Primitive>(static_cast<int>(Primitive::kDecimal4) + doublings),
                    static_cast<uint8_t>(decimal->scale));
    char* to = out_.Reserve(sizeof(Int128));
    Store(to, decimal->unscaled);
    out_.CommitTo(to + (4 << doublings));
  }

  void AppendHeader(Primitive primitive) {
    out_.Append(Header(Basic::kPrimitive, static_cast<size_t>(primitive)));
  }

  template <typename T>
  void AppendPrimitive(Primitive primitive, T value) {
    AppendHeader(primitive);
    char* to = out_.Reserve(sizeof(T));
    Store(to, value);
    out_.CommitTo(to + sizeof(T));
  }

  const Document& document_;
  TextBuffer out_;
  // By node: a name's place in the dictionary, or a value's offset in its container.
  ArenaVector<uint32_t> numbers_;
  ArenaVector<std::string_view> names_;
  ArenaVector<uint32_t> buckets_;  // A hash table of the places in `names_`.
  ArenaVector<Member> members_;    // Of all objects that are being written.
  bool allows_repeats_ = false;
};

void ParseJson(KernelCall& call, bool gives_null) {
  Document document(call.host, call.arena);
  VariantBuilder builder(document, call.arena);
  const auto parse = [&](std::optional<std::string_view> text,
                         std::optional<bool> allows_repeats) -> Partial<std::string_view> {
    if (!allows_repeats) return kLeaveToJvm;
    if (!text) return std::nullopt;
    const Verdict verdict = text->size() > kMaxTextSize ? Verdict::kUnknown : document.Read(*text);
    if (verdict == Verdict::kUnknown) return kLeaveToJvm;
    const std::optional<std::string_view> built =
        verdict == Verdict::kValid ? builder.Build(*allows_repeats) : std::nullopt;
    if (!built && !gives_null) return kLeaveToJvm;
    return built;
  };
  if (call.operands.size() == 2) return ApplyToRows(call, parse);
  ApplyToRows(call, [&](std::string_view text) { return parse(text, false); });
}

template <bool kGivesNull>
MaybeBinding BindParseJson(const CallSite& site) {
  const bool has_flag = site.operands.size() == 2;
  if (!site.operand_type(0).is_text()) return std::nullopt;
  if (has_flag && site.operand_type(1).id != TypeId::kBoolean) return std::nullopt;
  const bool flag_may_be_null = has_flag && site.literal(1) == nullptr;
  return Binding{[](KernelCall& call) { ParseJson(call, kGivesNull); },
                 {.can_fail = !kGivesNull || flag_may_be_null, .can_defer = true}};
}

}  // namespace

void RegisterParseJson(FunctionRegistry& registry) {
  registry.Add("PARSE_JSON", 1, 2, BindParseJson<false>);
  registry.Add("TRY_PARSE_JSON", 1, 2, BindParseJson<true>);
}

}  // namespace millrace::json
