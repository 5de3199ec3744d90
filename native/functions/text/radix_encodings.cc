#include "functions/text/radix_encodings.h"

#include <array>

#include "core/unaligned.h"
#include "functions/text/families.h"
#include "functions/text/text.h"

namespace millrace {
namespace {

constexpr Text kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// The two digits of each twelve bits.
constexpr auto kDigitPairs = [] {
  std::array<uint16_t, 4096> pairs{};
  for (size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = static_cast<uint16_t>(kAlphabet[i / 64] | kAlphabet[i % 64] << 8);
  }
  return pairs;
}();

// What is not a digit has all bits set.
constexpr auto kDigitValues = [] {
  std::array<uint32_t, 256> values{};
  values.fill(~0U);
  for (uint32_t i = 0; i < kAlphabet.size(); ++i) values[kAlphabet[i]] = i;
  return values;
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

// Padding is optional, but must be whole. Flink throws on anything else.
template <typename String>
Partial<Text> FromBase64(KernelCall& call, String padded) {
  Text digits = padded;
  if (digits.size() % 4 == 0 && digits.ends_with('=')) {
    digits.remove_suffix(digits.ends_with("==") ? 2 : 1);
  }
  if (digits.size() % 4 == 1) return kLeaveToJvm;
  const size_t size = digits.size() * 3 / 4;
  char* const bytes = call.arena.Allocate<char>(size + sizeof(uint32_t));
  char* end = bytes;
  uint32_t seen = 0;
  const auto at = [&](size_t i) { return kDigitValues[static_cast<uint8_t>(digits[i])]; };
  const auto put = [&](uint32_t group) {
    seen |= group;
    Store(end, __builtin_bswap32(group << 8));
    end += 3;
  };
  size_t i = 0;
  for (; i + 4 <= digits.size(); i += 4) {
    put(at(i) << 18 | at(i + 1) << 12 | at(i + 2) << 6 | at(i + 3));
  }
  if (i < digits.size()) {
    put(at(i) << 18 | at(i + 1) << 12 | (i + 2 < digits.size() ? at(i + 2) << 6 : 0));
  }
  if (seen >> 24 != 0) return kLeaveToJvm;
  return Text(bytes, size);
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
