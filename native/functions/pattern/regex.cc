#include "functions/pattern/regex.h"

#include <optional>
#include <utility>

#include "functions/pattern/regex_translation.h"

namespace millrace {
namespace {

using Kind = RegexNode::Kind;

constexpr size_t kWorkPerSearch = 64;

RegexNode Anchored(RegexNode body) {
  RegexNode whole;
  whole.children.resize(3);
  whole.children[0].kind = whole.children[2].kind = Kind::kAnchor;
  whole.children[0].anchor = Anchor::kTextStart;
  whole.children[1].kind = Kind::kGroup;
  whole.children[1].children.push_back(std::move(body));
  whole.children[2].anchor = Anchor::kTextEnd;
  return whole;
}

// Null if PCRE2 refuses. Some of its shortcuts give wrong results, at least in version 10.42.
pcre2_code* Compile(std::string text, bool ascii, bool has_look_ahead) {
  // These two do not know that a callout may fail.
  uint32_t options = PCRE2_NO_AUTO_POSSESS | PCRE2_NO_DOTSTAR_ANCHOR;
  // It would not find (?=b)a{0,2}b in "bc".
  if (has_look_ahead) options |= PCRE2_NO_START_OPTIMIZE;
  // The JIT remembers where a repeat has failed, and so would not find (ab|a)x*b in "ab". It does
  // that only within four levels of groups.
  if (text.find('|') != text.npos || text.find("(?>") != text.npos) {
    text = "(?:(?:(?:(?:(?:" + text + ")))))";
  }
  options |= PCRE2_DOTALL | PCRE2_USE_OFFSET_LIMIT | (ascii ? 0 : PCRE2_UTF);
  int error = 0;
  PCRE2_SIZE error_offset = 0;
  return pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.c_str()), text.size(), options, &error,
                       &error_offset, nullptr);
}

}  // namespace

Regex::Regex(std::string_view pattern, RegexUse use, Host* host)
    : pattern_(pattern), tree_(ParseRegex(pattern, host)) {
  if (tree_.status != RegexStatus::kSupported) return;
  if (use == RegexUse::kWholeText) tree_.root = Anchored(std::move(tree_.root));
  traits_ = AnalyzeRegex(tree_, (host == nullptr ? JvmTraits() : host->jvm()).feature_version);
  if (!traits_.supported) tree_.status = RegexStatus::kUnsupported;
  captured_ = traits_.referenced_groups;
  if (use == RegexUse::kGroups) captured_ |= traits_.exact_groups;
  for (uint32_t group = 0; group <= group_count(); ++group) {
    slots_.push_back(TranslatedGroup(captured_, group));
  }
  FindByteRun();
}

void Regex::FindByteRun() {
  if (tree_.root.kind != Kind::kSequence || tree_.root.children.size() != 1) return;
  const RegexNode& only = tree_.root.child();
  const bool repeats = only.kind == Kind::kRepeat && only.least == 1 &&
                       only.most == RegexNode::kUnbounded && only.greed != RegexNode::Greed::kLazy;
  const RegexNode& set = repeats ? only.child() : only;
  if (set.kind != Kind::kCharacter) return;
  byte_run_ = std::make_unique<ByteRun>();
  byte_run_->repeats = repeats;
  for (const auto [first, last] : set.characters.ranges()) {
    for (char32_t code = first; code <= last && code < 0x80; ++code)
      byte_run_->members[code] = true;
  }
}

void Regex::Prepare(Program& program, bool ascii, size_t size) {
  if (!std::exchange(program.tried, true)) {
    if (std::optional<std::string> text = TranslateRegex(tree_, captured_, ascii)) {
      program.code.reset(Compile(std::move(*text), ascii, traits_.has_look_ahead));
    }
  }
  program.work += kWorkPerSearch + size;
  if (program.work >= kWorkBeforeJit && program.code != nullptr) {
    program.jit = pcre2_jit_compile(program.code.get(), PCRE2_JIT_COMPLETE) == 0;
  }
}

}  // namespace millrace
