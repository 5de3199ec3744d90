#include "functions/text/radix_encodings.h"

#include <array>

#include "core/unaligned.h"
#include "functions/text.h"
#include "functions/text/base64_reader.h"
#include "functions/text/families.h"

namespace millrace {
namespace {

// The two digits of each twelve bits.
constexpr auto kDigitPairs = [] {
  std::array<uint16_t, 4096> pairs{};
  for (size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = static_cast<uint16_t>(kBase64Alphabet[i / 64] | kBase64Alphabet[i % 64] << 8);
  }
  return pairs;
}();

Text Hex(KernelCall& call, Text bytes) {
  const Text text = RepairUtf8(bytes, call.arena);
  char* digits = call.AllocateLarge(2 * text.size());
  return {digits, PutHex<'A'>(text, digits)};
}

// Flink checks the first of an odd number of digits, but takes it for 0.
std::optional<ByteString> Unhex(KernelCall& call, Text digits) {
  const size_t size = (digits.size() + 1) / 2;
  char* bytes = call.arena.Allocate<char>(size);
  char* end = bytes;
  int signs = 0;
  if (digits.size() % 2 == 1) {
    signs = HexDigitValue(digits[0]);
    *end++ = 0;
  }
  for (size_t i = digits.size() % 2; i < digits.size(); i += 2) {
    const int high = HexDigitValue(digits[i]);
    const int low = HexDigitValue(digits[i + 1]);
    signs |= high | low;
    *end++ = static_cast<char>(high * 16 + low);
  }
  return signs < 0 ? std::nullopt : std::optional(ByteString{{bytes, size}});
}

template <typename String>
Text ToBase64(KernelCall& call, String bytes) {
  char* digits = call.AllocateLarge(Base64Size(bytes.size()));
  return {digits, PutBase64(bytes, digits)};
}

template <typename String>
Partial<Text> FromBase64(KernelCall& call, String digits) {
  const std::optional<Text> bytes = ReadBase64(digits, call.arena);
  if (!bytes) return kLeaveToJvm;
  return *bytes;
}

}  // namespace

char* PutBase64(Text bytes, char* to) {
  char* end = to;
  const auto put = [&](uint32_t group) {
    Store(end, kDigitPairs[group >> 12] | static_cast<uint32_t>(kDigitPairs[group & 0xFFF]) << 16);
    end += 4;
  };
  size_t i = 0;
  for (; i + 3 < bytes.size(); i += 3) put(__builtin_bswap32(Load<uint32_t>(&bytes[i])) >> 8);
  if (const size_t left = bytes.size() - i; left > 0) {
    const auto at = [&](size_t j) { return j < left ? static_cast<uint8_t>(bytes[i + j]) : 0U; };
    put(at(0) << 16 | at(1) << 8 | at(2));
    if (left < 3) end[-1] = '=';
    if (left < 2) end[-2] = '=';
  }
  return end;
}

void RegisterRadixEncodings(FunctionRegistry& registry) {
  registry.AddScalar<Hex, kGivesString>("HEX");
  registry.AddScalar<Unhex>("UNHEX");
  registry.AddScalar<ToBase64<Text>, kGivesString>("TO_BASE64");
  registry.AddScalar<ToBase64<ByteString>, kGivesString>("TO_BASE64");
  registry.AddScalar<FromBase64<Text>, kDefersFailures>("FROM_BASE64");
  registry.AddScalar<FromBase64<ByteString>, kDefersFailures>("FROM_BASE64");
}

}  // namespace millrace
