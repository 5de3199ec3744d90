// Reads a java.util.regex pattern into a tree in which flags, escapes and classes are resolved.
// Where Java's parser is erratic, or changed between versions 11 and 25, this one has no opinion.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/host.h"
#include "functions/pattern/char_set.h"

namespace millrace {

enum class RegexStatus : uint8_t {
  kSupported,
  kInvalid,  // Java throws PatternSyntaxException.
  kUnsupported,
};

enum class Anchor : uint8_t {
  kTextStart,
  kTextEnd,
  kLineStart,
  kLineEnd,
  kLastLineEnd,
  kUnixLineStart,
  kUnixLineEnd,
  kUnixLastLineEnd,
  kPreviousEnd,
  kWordBoundary,
  kNoWordBoundary,
  kUnicodeWordBoundary,
  kNoUnicodeWordBoundary,
};

struct RegexNode {
  static constexpr uint32_t kUnbounded = UINT32_MAX;

  enum class Kind : uint8_t {
    kCharacter,
    kAnchor,
    kLineBreak,
    kReference,
    kSequence,
    kAlternatives,
    // These have one child.
    kGroup,
    kAtomic,
    kLookAhead,
    kLookBehind,
    kRepeat,
  };
  enum class Greed : uint8_t { kGreedy, kLazy, kPossessive };

  const RegexNode& child() const { return children[0]; }

  Kind kind = Kind::kSequence;
  Anchor anchor = Anchor::kTextStart;
  Greed greed = Greed::kGreedy;
  bool negated = false;       // Of a look-around.
  bool ignores_case = false;  // Of a reference.
  bool optional = false;      // A repeat that is written `?`, for which Java builds no loop.
  uint32_t group = 0;         // Of a reference, or of a group that captures.
  uint32_t least = 0;
  uint32_t most = 0;
  CharSet characters = {};
  std::vector<RegexNode> children = {};
};

struct RegexTree {
  static constexpr uint32_t kMaxGroups = 127;
  static constexpr size_t kMaxPatternSize = 16'000;

  RegexStatus status = RegexStatus::kSupported;
  RegexNode root;
  uint32_t group_count = 0;
  // Such a class makes Java, from version 17 on, step through the text by whole characters.
  bool has_class_with_surrogates = false;
};

// While planning, `host` is null. Unicode's classes are then taken to exist, and to hold anything.
// Requires: valid UTF-8.
RegexTree ParseRegex(std::string_view pattern, Host* host);

}  // namespace millrace
