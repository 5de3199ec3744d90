// Functions that put a text together from others, or pick one.
// Flink counterparts: BinaryStringDataUtil, SqlFunctionUtils and EltFunction.
#include <array>
#include <cstring>
#include <limits>
#include <span>

#include "core/errors.h"
#include "functions/number/numbers.h"
#include "functions/text.h"
#include "functions/text/families.h"
#include "functions/text/java_string.h"
#include "functions/text_buffer.h"

namespace millrace {
namespace {

constexpr size_t kLongest = std::numeric_limits<int32_t>::max();

// A constant operand is copied for each row. Null if the call has failed.
char* AllocateOrFail(KernelCall& call, uint32_t row, size_t size) {
  try {
    return call.AllocateLarge(size);
  } catch (const NoRoom&) {
    call.Fail(row, std::current_exception());
    return nullptr;
  }
}

void Concat(KernelCall& call) {
  for (const uint32_t row : call.BeginStrict()) {
    size_t size = 0;
    for (const Vector& operand : call.operands) size += Reader<Text>(operand)(row).size();
    if (size > kLongest) {
      call.Defer(row);
      continue;
    }
    char* end = AllocateOrFail(call, row, size);
    if (end == nullptr) return;
    call.result.data<Text>()[row] = {end, size};
    for (const Vector& operand : call.operands) end = PutText(Reader<Text>(operand)(row), end);
  }
}

// Unlike CONCAT, this joins Java strings.
Text ConcatOperator(KernelCall& call, Text left, Text right) {
  if (!IsAscii(left)) left = RepairUtf8(left, call.arena);
  if (!IsAscii(right)) right = RepairUtf8(right, call.arena);
  const size_t size = left.size() + right.size();
  char* joined = call.AllocateLarge(size);
  PutText(right, PutText(left, joined));
  return {joined, size};
}

void ConcatWithSeparator(KernelCall& call) {
  const Reader<Text> separators(call.operands[0]);
  const std::span<const Vector> parts = call.operands.subspan(1);
  const Selection rows = BeginStrictInFirst(call);
  for (const uint32_t row : rows) {
    const Text separator = separators(row);
    size_t size = 0;
    for (const Vector& part : parts) {
      if (!part.IsNull(row)) size += separator.size() + Reader<Text>(part)(row).size();
    }
    if (size > kLongest) {
      call.Defer(row);
      continue;
    }
    char* const begin = AllocateOrFail(call, row, size);
    if (begin == nullptr) return;
    char* end = begin;
    for (const Vector& part : parts) {
      if (!part.IsNull(row)) end = PutText(Reader<Text>(part)(row), PutText(separator, end));
    }
    call.result.data<Text>()[row] = Text(begin, size).substr(std::min(size, separator.size()));
  }
}

char* PutCopies(Text text, size_t count, char* to) {
  const size_t size = text.size() * count;
  if (text.size() == 1) {
    std::memset(to, text[0], size);
  } else if (size != 0) {
    PutText(text, to);
    for (size_t done = text.size(); done < size; done *= 2) {
      PutText({to, std::min(done, size - done)}, to + done);
    }
  }
  return to + size;
}

Text Repeat(KernelCall& call, Text bytes, int32_t count) {
  if (count <= 0) return "";
  const JavaString string(bytes, call.arena);
  if (const auto length = static_cast<int32_t>(string.length * count); length < 0) {
    throw UserError("java.lang.NegativeArraySizeException", std::to_string(length));
  }
  const size_t size = string.text.size() * count;
  char* repeated = call.AllocateLarge(size);
  PutCopies(string.text, count, repeated);
  return {repeated, size};
}

char* PutHead(JavaString::Part head, char* to) {
  to = PutText(head.text, to);
  if (head.has_half) *to++ = '?';
  return to;
}

template <bool kLeft>
std::optional<Text> Pad(KernelCall& call, Text bytes, int32_t wanted, Text filler_bytes) {
  if (wanted < 0 || filler_bytes.empty()) return std::nullopt;
  const JavaString string(bytes, call.arena);
  const auto length = static_cast<uint32_t>(wanted);
  if (length <= string.length) {
    const JavaString::Part head = string.Before(length);
    return head.has_half ? PadBytes(head.text, 1, '?', call.arena) : head.text;
  }
  const JavaString filler(filler_bytes, call.arena);
  const auto missing = static_cast<uint32_t>(length - string.length);
  const uint32_t copies = missing / static_cast<uint32_t>(filler.length);
  const JavaString::Part rest = filler.Before(missing - copies * filler.length);
  const size_t size = string.text.size() + copies * filler.text.size() + rest.size();
  char* padded = call.AllocateLarge(size);
  char* end = kLeft ? padded : PutText(string.text, padded);
  end = PutHead(rest, PutCopies(filler.text, copies, end));
  if (kLeft) PutText(string.text, end);
  return Text(padded, size);
}

// Flink drops the tail if nothing is replaced.
Partial<Text> OverlayUnits(KernelCall& call, Text bytes, Text insert, int64_t position,
                           int32_t length) {
  const JavaString string(bytes, call.arena);
  if (position <= 0 || position > static_cast<int64_t>(string.length)) return string.text;
  const auto end = static_cast<size_t>(position + std::max(length, 0));
  if (end > kLongest) return kLeaveToJvm;
  const JavaString::Part head = string.Before(position - 1);
  const JavaString::Part tail =
      length > 0 && end <= string.length ? string.After(end - 1) : JavaString::Part{};
  if (head.has_half && insert.empty() && tail.has_half) return kLeaveToJvm;  // They form a pair.
  const size_t size = head.size() + insert.size() + tail.size();
  char* result = call.AllocateLarge(size);
  char* to = PutText(insert, PutHead(head, result));
  if (tail.has_half) *to++ = '?';
  PutText(tail.text, to);
  return Text(result, size);
}

Partial<Text> OverlayFor(KernelCall& call, Text text, Text insert, int64_t position,
                         int64_t length) {
  return OverlayUnits(call, text, JavaString(insert, call.arena).text, position,
                      static_cast<int32_t>(length));
}

Partial<Text> Overlay(KernelCall& call, Text text, Text insert, int64_t position) {
  const JavaString string(insert, call.arena);
  return OverlayUnits(call, text, string.text, position, static_cast<int32_t>(string.length));
}

Text Chr(int64_t number) {
  static constexpr auto kLatin1 = [] {
    std::array<std::array<char, 2>, 256> characters{};
    for (size_t i = 0; i < characters.size(); ++i) {
      characters[i] = {static_cast<char>(i < 0x80 ? i : 0xC0 | i >> 6),
                       static_cast<char>(0x80 | (i & 0x3F))};
    }
    return characters;
  }();
  const auto code = static_cast<uint8_t>(number);
  return {kLatin1[code].data(), number < 0 ? 0U : 1U + (code >> 7U)};
}

// Flink casts an index that is in range to Integer, which throws for the other types.
template <bool kIsInt>
void Elt(KernelCall& call) {
  const Reader<std::conditional_t<kIsInt, int32_t, int64_t>> indexes(call.operands[0]);
  const std::span<const Vector> choices = call.operands.subspan(1);
  for (const uint32_t row : BeginStrictInFirst(call)) {
    const uint64_t choice = static_cast<uint64_t>(indexes(row)) - 1;
    if (!kIsInt && choice < choices.size()) {
      call.Defer(row);
    } else if (choice >= choices.size() || choices[choice].IsNull(row)) {
      call.SetNull(row);
    } else {
      call.result.data<Text>()[row] = Reader<Text>(choices[choice])(row);
    }
  }
  call.result.java_objects =
      std::ranges::all_of(choices, [](const Vector& each) { return each.column.java_objects; });
}

MaybeBinding BindElt(const CallSite& site) {
  std::vector<Type> types = {Type::Of(TypeId::kBigInt)};
  for (const CallSite::Operand& choice : std::span(site.operands).subspan(1)) {
    if (!choice.type.is_text() && !choice.type.is_binary()) return std::nullopt;
    types.push_back(choice.type);
  }
  if (site.operand_type(0).id == TypeId::kInt) return Binding{Elt<true>, {.mixes_forms = true}};
  if (!IsInteger(site.operand_type(0))) return std::nullopt;
  return WithOperandTypes(Binding{Elt<false>, kDefersFailures}, site, std::move(types));
}

}  // namespace

void RegisterConcatenations(FunctionRegistry& registry) {
  constexpr KernelTraits kGrows{.can_fail = true, .java_objects = true};
  constexpr KernelTraits kOverlay{.can_fail = true, .can_defer = true, .java_objects = true};
  registry.Add("CONCAT", 1, SIZE_MAX, BindTexts<Concat, kDefers>);
  registry.Add("CONCAT_WS", 1, SIZE_MAX, BindTexts<ConcatWithSeparator, kDefers>);
  registry.AddScalar<ConcatOperator, kGivesString>("||");
  registry.AddScalar<Repeat, kGrows>("REPEAT");
  registry.AddScalar<Pad<true>, kGrows>("LPAD");
  registry.AddScalar<Pad<false>, kGrows>("RPAD");
  registry.AddScalar<Overlay, kOverlay>("OVERLAY");
  registry.AddScalar<OverlayFor, kOverlay>("OVERLAY");
  registry.AddScalar<Chr, kGivesString>("CHR");
  registry.Add("ELT", 2, SIZE_MAX, BindElt);
}

}  // namespace millrace
