// What the JSON format and the JSON functions share of reading a text. Nothing here checks for its
// end: kTokenPadding readable bytes must follow it, the first of them a control character.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "core/unaligned.h"
#include "functions/ascii.h"

namespace millrace::json {

inline constexpr size_t kTokenPadding = 64;

// At least one digit.
inline const char* ScanDigits(const char* at) {
  if (!IsAsciiDigit(*at)) return nullptr;
  while (IsAsciiDigit(*at)) ++at;
  return at;
}

inline bool IsNull(const char* at) { return Load<uint32_t>(at) == Load<uint32_t>("null"); }

inline const char* ScanBoolean(const char* at, bool& value) {
  value = Load<uint32_t>(at) == Load<uint32_t>("true");
  if (value) return at + 4;
  return *at == 'f' && Load<uint32_t>(at + 1) == Load<uint32_t>("alse") ? at + 5 : nullptr;
}

#ifdef __SSE2__
// A bit for each of 16 bytes, which is set where FindSpecialByte stops.
inline uint64_t SpecialBytes(const char* at) {
  const auto bytes = Load<__m128i>(at);
  // With bit 1 flipped, the quote is the only printable character below '!'.
  const __m128i special =
      _mm_or_si128(_mm_cmplt_epi8(_mm_xor_si128(bytes, _mm_set1_epi8(2)), _mm_set1_epi8('!')),
                   _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
  return static_cast<unsigned>(_mm_movemask_epi8(special));
}
#endif

// The first quote, backslash, control character or byte outside ASCII.
inline const char* FindSpecialByte(const char* at) {
#ifdef __SSE2__
  if (const uint64_t found = SpecialBytes(at); found != 0) return at + std::countr_zero(found);
  // With long steps, one field's strings mostly take equally many, and the branch is predicted.
  for (at += 16;; at += kTokenPadding) {
    const uint64_t found = SpecialBytes(at) | SpecialBytes(at + 16) << 16 |
                           SpecialBytes(at + 32) << 32 | SpecialBytes(at + 48) << 48;
    if (found != 0) return at + std::countr_zero(found);
  }
#else
  while (static_cast<signed char>(*at) >= ' ' && *at != '"' && *at != '\\') ++at;
  return at;
#endif
}

}  // namespace millrace::json
