#include "functions/pattern/regex_translation.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "functions/text/text.h"

namespace millrace {
namespace {

constexpr size_t kMaxPatternSize = 2000;
constexpr int kMaxNesting = 32;
constexpr size_t kMaxRepeats = 1000;
constexpr size_t kMaxCharSize = 4;
constexpr size_t kUnbounded = size_t{1} << 32;  // More bytes than a text can have.

// Java knows five line terminators, and its $ does not match within \r\n.
constexpr std::string_view kDot = R"([^\n\r\x{85}\x{2028}\x{2029}])";
constexpr std::string_view kDollar = R"((?=(?:\r\n|(?<!\r)\n|[\r\x{85}\x{2028}\x{2029}])?\z))";

bool IsOneOf(char c, std::string_view set) { return set.find(c) != set.npos; }
bool IsAlphanumeric(char c) {
  return (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

// A recursive descent. Whatever is outside the subset sets `refused_`, which ends every loop.
class Translator {
 public:
  explicit Translator(std::string_view pattern) : rest_(pattern) {}

  std::optional<TranslatedRegex> Translate() {
    Alternatives(0);
    if (refused_ || !rest_.empty()) return std::nullopt;
    return std::move(result_);
  }

 private:
  enum class Kind : char { kCharacter, kGroup, kAnchor };

  struct Atom {
    Kind kind = Kind::kCharacter;
    size_t max_size = kMaxCharSize;
    std::optional<char> literal = std::nullopt;
  };

  bool Take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  bool Copy(std::string_view token) {
    if (!Take(token)) return false;
    result_.pattern += token;
    return true;
  }

  char Next() {
    refused_ = refused_ || rest_.empty();
    const char next = refused_ ? '\0' : rest_[0];
    rest_.remove_prefix(refused_ ? 0 : 1);
    return next;
  }

  void Write(char literal) {
    constexpr std::string_view kHex = "0123456789abcdef";
    result_.pattern.append("\\x").append({kHex[literal >> 4 & 7], kHex[literal & 15]});
  }

  // This and Sequence return the most bytes that they can match.
  size_t Alternatives(int depth) {
    refused_ = refused_ || depth > kMaxNesting;
    size_t max_size = Sequence(depth);
    while (!refused_ && Copy("|")) {
      max_size = std::max(max_size, Sequence(depth));
      if (depth == 0) result_.required.clear();
    }
    return max_size;
  }

  size_t Sequence(int depth) {
    size_t max_size = 0;
    std::string run;
    while (!refused_ && !rest_.empty() && !IsOneOf(rest_[0], "|)")) {
      const Atom atom = ReadAtom(depth);
      const std::optional<size_t> repeats = Quantifier(atom.kind);
      max_size = std::min(kUnbounded, max_size + atom.max_size * repeats.value_or(1));
      if (!atom.literal || repeats) {
        run.clear();
        continue;
      }
      run += *atom.literal;
      if (depth == 0 && run.size() > result_.required.size()) {
        result_.required = run;
        result_.max_lead = max_size - run.size();
      }
    }
    return max_size;
  }

  Atom ReadAtom(int depth) {
    if (Copy("(")) {
      if (!Copy("?:")) ++result_.group_count;
      const size_t max_size = Alternatives(depth + 1);
      refused_ = refused_ || !Copy(")");
      return {Kind::kGroup, max_size};
    }
    if (IsOneOf(rest_[0], "^$")) {
      result_.pattern += Next() == '^' ? "\\A" : kDollar;
      return {Kind::kAnchor, 0};
    }
    if (Take(".")) {
      result_.pattern += kDot;
    } else if (Copy("[")) {
      Class();
    } else if (!Shorthand()) {
      refused_ = refused_ || IsOneOf(rest_[0], "*+?{}]");
      const char literal = Character();
      Write(literal);
      return {.max_size = 1, .literal = literal};
    }
    return {};
  }

  bool Shorthand() {
    return rest_.size() >= 2 && rest_[0] == '\\' && IsOneOf(rest_[1], "dDsSwW") &&
           Copy(rest_.substr(0, 2));
  }

  char Character() {
    if (!Take("\\")) return Next();
    const char escaped = Next();
    const size_t control = std::string_view("tnrf").find(escaped);
    if (control != std::string_view::npos) return "\t\n\r\f"[control];
    refused_ = refused_ || IsAlphanumeric(escaped);
    return escaped;
  }

  void Class() {
    Copy("^");
    for (bool first = true; !refused_ && (first || !Copy("]")); first = false) {
      if (Shorthand()) continue;
      const bool plain_dash = rest_.starts_with("-]") || (first && rest_.starts_with('-'));
      const char low = plain_dash ? Next() : Member();
      Write(low);
      if (plain_dash || rest_.starts_with("-]") || !Copy("-")) continue;
      const char high = Member();
      refused_ = refused_ || high < low;
      Write(high);
    }
  }

  // Java has nested classes and intersections.
  char Member() {
    refused_ = refused_ || rest_.empty() || IsOneOf(rest_[0], "[]-") || rest_.starts_with("&&");
    return Character();
  }

  // The most repetitions, if a quantifier follows. A second one fails as an atom.
  std::optional<size_t> Quantifier(Kind kind) {
    size_t repeats = kUnbounded;
    if (Copy("?")) {
      refused_ = refused_ || kind == Kind::kAnchor;
      repeats = 1;
    } else {
      if (Copy("{")) {
        const size_t least = Count();
        if (!Copy(",")) {
          repeats = least;
        } else if (!rest_.starts_with('}')) {
          repeats = Count();
        }
        refused_ = refused_ || repeats < least || !Copy("}");
      } else if (!Copy("*") && !Copy("+")) {
        return std::nullopt;
      }
      refused_ = refused_ || kind != Kind::kCharacter;
    }
    Copy("?");
    return repeats;
  }

  size_t Count() {
    size_t count = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), count);
    refused_ = refused_ || error != std::errc() || count > kMaxRepeats;
    Copy({rest_.data(), end});
    return count;
  }

  std::string_view rest_;
  TranslatedRegex result_;
  bool refused_ = false;
};

}  // namespace

std::optional<TranslatedRegex> TranslateRegex(std::string_view java_pattern) {
  if (java_pattern.size() > kMaxPatternSize || !IsAscii(java_pattern)) return std::nullopt;
  return Translator(java_pattern).Translate();
}

}  // namespace millrace
