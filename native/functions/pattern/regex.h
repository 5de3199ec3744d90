// One Java pattern, and the PCRE2 programs for it, which are made when a text first needs them.
#pragma once

#include <pcre2.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/host.h"
#include "functions/pattern/regex_analysis.h"
#include "functions/pattern/regex_syntax.h"

namespace millrace {

template <auto kFree>
struct FreeWith {
  void operator()(auto* pointer) const { kFree(pointer); }
};

// What a caller wants to know of a match.
enum class RegexUse : uint8_t {
  kBounds,
  kGroups,
  kWholeText,  // Only whether all of the text matches.
};

class Regex {
 public:
  struct Program {
    // Null if the pattern is too large for PCRE2.
    std::unique_ptr<pcre2_code, FreeWith<pcre2_code_free>> code;
    bool tried = false;
    bool jit = false;
    size_t work = 0;  // Before it was given to the JIT compiler.
  };

  // A pattern that is one set of characters, or a `+` of one, needs no program for ASCII.
  struct ByteRun {
    std::array<bool, 128> members = {};
    bool repeats = false;
  };

  // Requires: valid UTF-8. `host` is as for ParseRegex.
  Regex(std::string_view pattern, RegexUse use, Host* host);

  const std::string& pattern() const { return pattern_; }
  RegexStatus status() const { return tree_.status; }

  // The rest requires that the status is kSupported.
  uint32_t group_count() const { return tree_.group_count; }
  const RegexTraits& traits() const { return traits_; }
  const ByteRun* byte_run() const { return byte_run_.get(); }
  // Its number in the programs. Requires: kGroups, and an exact group.
  uint32_t Slot(uint32_t group) const { return slots_[group]; }

  // For a search of `size` bytes.
  const Program& ProgramFor(bool ascii, size_t size) {
    Program& program = programs_[ascii ? 1 : 0];
    if (program.work < kWorkBeforeJit) [[unlikely]] {
      Prepare(program, ascii, size);
    }
    return program;
  }

 private:
  // The JIT compiler does not pay for a pattern that only a few rows have.
  static constexpr size_t kWorkBeforeJit = 2048;

  void FindByteRun();
  void Prepare(Program& program, bool ascii, size_t size);

  std::string pattern_;
  RegexTree tree_;
  RegexTraits traits_;
  GroupSet captured_;
  std::vector<uint32_t> slots_;
  std::unique_ptr<ByteRun> byte_run_;
  std::array<Program, 2> programs_;
};

}  // namespace millrace
