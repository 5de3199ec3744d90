// Finds the matches that java.util.regex.RegexMatcher finds, or gives up, so that the row goes to
// the JVM. It keeps the patterns that it has lately seen. One serves one call in one operator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "functions/kernel.h"
#include "functions/pattern/regex.h"
#include "functions/pattern/word_boundaries.h"

namespace millrace {

class RegexMatcher {
 public:
  explicit RegexMatcher(RegexUse use);
  RegexMatcher(const RegexMatcher&) = delete;
  RegexMatcher& operator=(const RegexMatcher&) = delete;
  ~RegexMatcher();

  // Makes this the pattern of the texts that follow.
  const Regex& Use(KernelCall& call, std::string_view pattern) {
    if (regex_ == nullptr || pattern != regex_->pattern()) Switch(call, pattern);
    return *regex_;
  }

  // Begins a search. Gives up at once unless the pattern is supported.
  void Reset(KernelCall& call, std::string_view text);
  // Moves to the next match. False if there is none, or on giving up.
  bool Find();
  bool gave_up() const { return gave_up_; }

  // The text as Java has it, which is always valid.
  std::string_view text() const { return text_; }
  bool is_ascii() const { return ascii_; }
  size_t begin() const { return begin_; }
  size_t end() const { return end_; }
  // Requires: 0, or kGroups and an exact group.
  std::optional<std::string_view> Group(uint32_t group) const;

 private:
  static int OnCallout(pcre2_callout_block* block, void* self);

  void Switch(KernelCall& call, std::string_view pattern);
  bool GiveUp();
  bool FindByteRun(const Regex::ByteRun& run, size_t from);
  bool Search(size_t from);
  int Run(const Regex::Program& program, size_t from, size_t last, uint32_t steps);
  void Charge(uint64_t work);

  RegexUse use_;
  std::map<std::string_view, std::unique_ptr<Regex>> regexes_;
  Regex* regex_ = nullptr;
  std::optional<WordBoundaries> boundaries_;
  std::unique_ptr<pcre2_match_data, FreeWith<pcre2_match_data_free>> match_;
  std::unique_ptr<pcre2_match_context, FreeWith<pcre2_match_context_free>> context_;
  std::unique_ptr<pcre2_jit_stack, FreeWith<pcre2_jit_stack_free>> stack_;
  const PCRE2_SIZE* bounds_ = nullptr;
  uint64_t work_ = 0;  // Since the last look for a cancel.

  Host* host_ = nullptr;
  std::string_view text_;
  size_t begin_ = 0;
  size_t end_ = 0;
  bool ascii_ = true;
  bool found_ = false;
  bool gave_up_ = false;
};

// For planning: what will become of the pattern if this operand is a literal, or else nothing.
std::optional<Regex> LiteralRegex(const CallSite& site, size_t operand, RegexUse use);

}  // namespace millrace
