// SIMILAR TO, which Flink rewrites as a Java regex. Most characters pass unchanged, so `.`, `^` and
// (?i) keep the meaning that Java gives them. Flink counterpart: SqlLikeUtils.sqlToRegexSimilar.
#include <array>
#include <memory>
#include <string>
#include <utility>

#include "functions/pattern/families.h"
#include "functions/pattern/matcher.h"
#include "functions/pattern/operands.h"

namespace millrace {
namespace {

using View = std::string_view;

constexpr View kSpecials = "[]()|^-+*_%?{}";

struct NamedClass {
  View upper;
  View lower;
  View regex;
};
constexpr auto kNamedClasses = std::to_array<NamedClass>({
    {"[:ALPHA:]", "[:alpha:]", "\\p{Alpha}"},
    {"[:UPPER:]", "[:upper:]", "\\p{Upper}"},
    {"[:LOWER:]", "[:lower:]", "\\p{Lower}"},
    {"[:DIGIT:]", "[:digit:]", "\\d"},
    {"[:SPACE:]", "[:space:]", " "},
    {"[:WHITESPACE:]", "[:whitespace:]", "\\s"},
    {"[:ALNUM:]", "[:alnum:]", "\\p{Alnum}"},
});

bool BeginsWithSpecial(View text) { return !text.empty() && kSpecials.find(text[0]) != View::npos; }

// Each step returns false where Flink throws.
class Rewriter {
 public:
  // Requires: valid UTF-8; `escape` is one character or none.
  Rewriter(View pattern, View escape, std::string& regex)
      : rest_(pattern), escape_(escape), regex_(regex) {}

  bool Rewrite() {
    regex_.clear();
    if (!AllowsEscape()) return false;
    bool in_class = false;
    while (!rest_.empty()) {
      if (TakeEscape()) {
        if (!Escaped()) return false;
      } else if (Take("[")) {
        regex_ += '[';
        in_class = true;
        if (!Members()) return false;
      } else if (Take("]")) {
        regex_ += ']';
        if (!std::exchange(in_class, false)) return false;
      } else if (Take("%")) {
        regex_ += "(?s:.*)";
      } else if (Take("_")) {
        regex_ += '.';
      } else {
        if (rest_[0] == '\\' || rest_[0] == '$') regex_ += '\\';
        CopyByte();
      }
    }
    return !in_class;
  }

 private:
  bool Take(View token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  bool TakeEscape() { return !escape_.empty() && Take(escape_); }

  void CopyByte() {
    regex_ += rest_[0];
    rest_.remove_prefix(1);
  }

  bool AllowsEscape() const {
    if (escape_ == ":") return rest_.find("[:") != View::npos && rest_.find(":]") != View::npos;
    if (!BeginsWithSpecial(escape_)) return true;
    for (size_t i = 0; i < rest_.size(); ++i) {
      if (rest_[i] == escape_[0] && !BeginsWithSpecial(rest_.substr(i + 1))) return false;
    }
    return true;
  }

  // A doubled escape is copied as it is, even a backslash.
  bool Escaped() {
    if (BeginsWithSpecial(rest_)) {
      if (rest_[0] != '_' && rest_[0] != '%') regex_ += '\\';
      CopyByte();
      return true;
    }
    regex_ += escape_;
    return TakeEscape();
  }

  bool Members() {
    while (!rest_.empty() && rest_[0] != ']') {
      if (TakeEscape()) {
        if (!Escaped()) return false;
      } else if (rest_[0] == '-' || rest_[0] == '^' || !BeginsWithSpecial(rest_)) {
        CopyByte();
      } else if (!CopyNamedClass()) {
        return false;
      }
    }
    return true;
  }

  bool CopyNamedClass() {
    for (const NamedClass& named : kNamedClasses) {
      if (Take(named.upper) || Take(named.lower)) {
        regex_ += named.regex;
        return true;
      }
    }
    return false;
  }

  View rest_;
  View escape_;
  std::string& regex_;
};

// The state of one call.
class SimilarTo {
 public:
  explicit SimilarTo(bool negated) : negated_(negated) {}

  // `escape` is null if there is no ESCAPE.
  Partial<bool> Test(KernelCall& call, View text, View pattern, const View* escape) {
    if (escape != nullptr && escape->empty()) return kLeaveToJvm;
    const View character = escape == nullptr ? View() : *escape;
    if (!ready_ || pattern != pattern_ || character != escape_) {
      ready_ = false;
      if (pattern.size() > RegexTree::kMaxPatternSize || !IsValidUtf8(character) ||
          (escape != nullptr && !IsEscapeCharacter(character)) ||
          !Rewriter(RepairUtf8(pattern, call.arena), character, regex_).Rewrite()) {
        return kLeaveToJvm;
      }
      matcher_.Use(call, regex_);
      pattern_ = pattern;
      escape_ = character;
      ready_ = true;
    }
    matcher_.Reset(call, text);
    const bool matches = matcher_.Find();
    if (matcher_.gave_up()) return kLeaveToJvm;
    return matches != negated_;
  }

 private:
  bool negated_;
  bool ready_ = false;  // The matcher has the regex of `pattern_` and `escape_`.
  std::string pattern_;
  std::string escape_;
  std::string regex_;
  RegexMatcher matcher_{RegexUse::kWholeText};
};

// Empty if an operand is a column, or if Flink throws before it has a regex.
std::optional<Regex> LiteralSimilarRegex(const CallSite& site) {
  View escape;
  if (site.operands.size() == 3) {
    if (site.literal(2) == nullptr) return std::nullopt;
    escape = site.literal(2)->text();
    if (!IsValidUtf8(escape) || !IsEscapeCharacter(escape)) return std::nullopt;
  }
  const Literal* pattern = site.literal(1);
  std::string regex;
  if (pattern == nullptr || !IsValidUtf8(pattern->text()) ||
      !Rewriter(pattern->text(), escape, regex).Rewrite()) {
    return std::nullopt;
  }
  return Regex(regex, RegexUse::kWholeText, nullptr);
}

MaybeBinding BindSimilarTo(const CallSite& site, bool negated) {
  if (!HasTextOperands(site, 3)) return std::nullopt;
  const std::optional<Regex> literal = LiteralSimilarRegex(site);
  if (literal && literal->status() == RegexStatus::kUnsupported) return std::nullopt;
  const KernelTraits traits{.can_fail = true, .can_defer = true};
  auto similar = std::make_shared<SimilarTo>(negated);
  if (site.operands.size() == 3) {
    return BindRows([similar](KernelCall& call, View text, View pattern,
                              View escape) { return similar->Test(call, text, pattern, &escape); },
                    traits);
  }
  return BindRows([similar](KernelCall& call, View text,
                            View pattern) { return similar->Test(call, text, pattern, nullptr); },
                  traits);
}

}  // namespace

void RegisterSimilarTo(FunctionRegistry& registry) {
  registry.Add("SIMILAR TO", 2, 3, [](const CallSite& site) { return BindSimilarTo(site, false); });
  registry.Add("NOT SIMILAR TO", 2, 3,
               [](const CallSite& site) { return BindSimilarTo(site, true); });
}

}  // namespace millrace
