#include "functions/text/byte_search.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace millrace {
namespace {

constexpr size_t kBlock = 64;

// Bit i says whether text[i] is `byte`, for the first block of the text.
inline uint64_t Occurrences(std::string_view text, char byte) {
  uint64_t bits = 0;
#ifdef __SSE2__
  if (text.size() >= sizeof(__m128i)) {
    const __m128i wanted = _mm_set1_epi8(byte);
    for (size_t lane = 0; lane < kBlock; lane += sizeof(__m128i)) {
      const size_t at = std::min(lane, text.size() - sizeof(__m128i));
      const __m128i equal =
          _mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(&text[at])), wanted);
      bits |= static_cast<uint64_t>(_mm_movemask_epi8(equal)) << at;
    }
    return bits;
  }
#endif
  for (size_t i = 0; i < std::min(text.size(), kBlock); ++i) {
    bits |= static_cast<uint64_t>(text[i] == byte) << i;
  }
  return bits;
}

std::optional<std::string_view> FindPieceByByte(std::string_view text, char separator,
                                                size_t index) {
  size_t start = 0;
  for (size_t block = 0; block < text.size(); block += kBlock) {
    for (uint64_t bits = Occurrences(text.substr(block), separator); bits != 0; bits &= bits - 1) {
      const size_t cut = block + std::countr_zero(bits);
      if (index-- == 0) return text.substr(start, cut - start);
      start = cut + 1;
    }
  }
  return index == 0 ? std::optional(text.substr(start)) : std::nullopt;
}

}  // namespace

size_t FindText(std::string_view text, std::string_view wanted) {
  if (wanted.empty()) return 0;
  if (wanted.size() > text.size()) return text.npos;
  if (wanted.size() > kBlock) {  // Comparing at each candidate could take quadratic time.
    const void* hit = memmem(text.data(), text.size(), wanted.data(), wanted.size());
    return hit == nullptr ? text.npos : static_cast<const char*>(hit) - text.data();
  }
  const size_t last = wanted.size() - 1;
  for (size_t block = 0; block + last < text.size(); block += kBlock) {
    uint64_t bits = Occurrences(text.substr(block), wanted.front()) &
                    Occurrences(text.substr(block + last), wanted.back());
    for (; bits != 0; bits &= bits - 1) {
      const size_t start = block + std::countr_zero(bits);
      if (last < 2 || text.substr(start).starts_with(wanted)) return start;
    }
  }
  return text.npos;
}

std::optional<std::string_view> FindPiece(std::string_view text, std::string_view separator,
                                          size_t index) {
  if (separator.size() == 1) return FindPieceByByte(text, separator[0], index);
  for (; index > 0; --index) {
    const size_t cut = FindText(text, separator);
    if (cut == text.npos) return std::nullopt;
    text.remove_prefix(cut + separator.size());
  }
  return text.substr(0, FindText(text, separator));
}

}  // namespace millrace
