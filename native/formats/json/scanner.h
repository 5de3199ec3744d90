// Steps over the tokens of a text of strict JSON (RFC 8259), in place.
//
// Each function takes the position of a token and returns the position behind it, or nullptr if the
// token is not plainly what was asked for. The text must be followed by kScanPadding readable
// bytes, the first of them a line feed, which stops them all.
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
inline constexpr size_t kMaxTextBytes = size_t{16} << 20;

// Any number with an exponent of at most three digits.
const char* ScanNumber(const char* at);

// simdjson validates UTF-8 and resolves escapes.
class Scanner {
 public:
  // `arena` gets the strings that have escapes.
  explicit Scanner(Arena& arena);
  ~Scanner();

  // Makes the line feeds within `text` white space, as otherwise none is. Returns the position of
  // its first token, or nullptr if it is too long.
  const char* Begin(std::string_view text) {
    if (text.size() > kMaxTextBytes) return nullptr;
    end_ = text.data() + text.size();
    return SkipSpace(text.data() + (text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  }
  const char* end() const { return end_; }

  const char* SkipSpace(const char* at) const {
    while (*at <= ' ' && (*at == ' ' || *at == '\t' || *at == '\r' || (*at == '\n' && at < end_))) {
      ++at;
    }
    return at;
  }

  // `value` points into the text if the string has no escape.
  [[gnu::always_inline]] const char* ScanString(const char* at, std::string_view& value) {
    if (*at != '"') return nullptr;
    const char* end = FindSpecialByte(at + 1);
    if (*end != '"') [[unlikely]] {
      return ScanSpecialString(at, end, value);
    }
    value = {at + 1, static_cast<size_t>(end - at - 1)};
    return end + 1;
  }

  // A member's name and its colon.
  const char* ScanName(const char* at, std::string_view& name) {
    at = ScanString(at, name);
    if (at == nullptr || name.size() > kMaxNameBytes) return nullptr;
    if (*at != ':') at = SkipSpace(at);
    return *at == ':' ? at + 1 : nullptr;
  }

  // Validates a value of any kind that lies within `nesting` containers.
  const char* SkipValue(const char* at, int nesting);

  // Calls `scan_item` at each member or element of the object or array that opens at `at`.
  template <char kOpen, char kClose, typename ScanItem>
  [[gnu::always_inline]] const char* ScanItems(const char* at, ScanItem scan_item) const {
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

  Arena& arena() { return arena_; }

 private:
  struct Unescaper;

  const char* ScanSpecialString(const char* open, const char* special, std::string_view& value);

  std::unique_ptr<Unescaper> unescaper_;
  Arena& arena_;
  const char* end_ = nullptr;
};

}  // namespace millrace::json
