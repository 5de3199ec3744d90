// Steps over the tokens of one line of strict JSON (RFC 8259), in place.
//
// Each function takes the position of a token and returns the position behind it, or nullptr if the
// token is not plainly what was asked for. None checks for the end of the text: the line's '\n'
// stops them all, and kScanPadding readable bytes must follow it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "core/arena.h"
#include "core/unaligned.h"
#include "functions/json/tokens.h"

namespace millrace::json {

inline constexpr size_t kScanPadding = 64;

// All well below the limits at which Jackson refuses a text.
inline constexpr int kMaxNesting = 64;
inline constexpr size_t kMaxNameBytes = 4096;
inline constexpr size_t kMaxNumberBytes = 400;
inline constexpr size_t kMaxLineBytes = size_t{16} << 20;

inline const char* SkipSpace(const char* at) {
  while (*at <= ' ' && (*at == ' ' || *at == '\t' || *at == '\r')) ++at;
  return at;
}

// Any number with an exponent of at most three digits.
const char* ScanNumber(const char* at);

// The tokens that need memory. simdjson validates UTF-8 and resolves escapes.
class Scanner {
 public:
  Scanner();
  ~Scanner();

  // `value` points into the line if the string has no escape.
  const char* ScanString(const char* at, std::string_view& value) {
    if (*at != '"') return nullptr;
    const char* end = FindSpecialByte(at + 1);
    if (*end != '"') [[unlikely]] {
      return ScanSpecialString(at, end, value);
    }
    value = {at + 1, static_cast<size_t>(end - at - 1)};
    return end + 1;
  }

  // A member's name and its colon.
  const char* ScanName(const char* at, std::string_view& name);

  // Validates a value of any kind that lies within `nesting` containers.
  const char* SkipValue(const char* at, int nesting);

  // Calls `scan_item` at each member or element of the object or array that opens at `at`.
  template <char kOpen, char kClose, typename ScanItem>
  static const char* ScanItems(const char* at, ScanItem scan_item) {
    if (*at != kOpen) return nullptr;
    at = SkipSpace(at + 1);
    if (*at == kClose) return at + 1;
    while ((at = scan_item(at)) != nullptr) {
      if (*at != ',') {
        at = SkipSpace(at);
        if (*at != ',') return *at == kClose ? at + 1 : nullptr;
      }
      at = SkipSpace(at + 1);
    }
    return nullptr;
  }

  // Holds the strings that had escapes.
  Arena& arena() { return arena_; }

 private:
  struct Unescaper;

  const char* ScanSpecialString(const char* open, const char* special, std::string_view& value);

  std::unique_ptr<Unescaper> unescaper_;
  Arena arena_;
};

}  // namespace millrace::json
