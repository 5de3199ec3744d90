// What the JSON format and the JSON functions share of reading a text. Nothing here checks for its
// end: a control character must follow it, and then 16 readable bytes.
#pragma once

#include <bit>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "core/unaligned.h"
#include "functions/ascii.h"

namespace millrace::json {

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

// The first quote, backslash, control character or byte outside ASCII.
inline const char* FindSpecialByte(const char* at) {
#ifdef __SSE2__
  for (;; at += 16) {
    const auto bytes = Load<__m128i>(at);
    // With bit 1 flipped, the quote is the only printable character below '!'.
    const __m128i special =
        _mm_or_si128(_mm_cmplt_epi8(_mm_xor_si128(bytes, _mm_set1_epi8(2)), _mm_set1_epi8('!')),
                     _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
    if (const auto found = static_cast<unsigned>(_mm_movemask_epi8(special)); found != 0) {
      return at + std::countr_zero(found);
    }
  }
#else
  while (static_cast<signed char>(*at) >= ' ' && *at != '"' && *at != '\\') ++at;
  return at;
#endif
}

}  // namespace millrace::json
