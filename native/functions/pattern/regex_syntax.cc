#include "functions/pattern/regex_syntax.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "core/unicode.h"
#include "functions/pattern/unicode_facts.h"
#include "functions/text.h"

namespace millrace {
namespace {

using Kind = RegexNode::Kind;

constexpr size_t kMaxRanges = 20'000;
constexpr int kMaxNesting = 40;
constexpr uint32_t kMaxCount = 65'535;

// A token is a character, with this bit if it stands between \Q and \E.
constexpr char32_t kQuoted = 1U << 30;
constexpr char32_t kEnd = 1U << 29;

constexpr std::string_view kFlagLetters = "imsdxuU";
enum Flag : uint8_t {
  kIgnoreCase = 1,
  kMultiline = 2,
  kDotAll = 4,
  kUnixLines = 8,
  kComments = 16,
  kUnicodeCase = 32,
  kUnicodeClasses = 64,
};

struct Refusal {
  RegexStatus status;
};

[[noreturn]] void Invalid() { throw Refusal{RegexStatus::kInvalid}; }
[[noreturn]] void Unsupported() { throw Refusal{RegexStatus::kUnsupported}; }

size_t IndexIn(std::string_view letters, char32_t token) {
  return token < 0x80 ? letters.find(static_cast<char>(token)) : letters.npos;
}
bool IsOneOf(char32_t token, std::string_view letters) {
  return IndexIn(letters, token) != letters.npos;
}
bool IsDigit(char32_t token) { return token >= '0' && token <= '9'; }
bool IsLetter(char32_t token) { return (token | 0x20) >= 'a' && (token | 0x20) <= 'z'; }
bool IsHexDigit(char32_t token) { return IsDigit(token) || IsOneOf(token, "abcdefABCDEF"); }
bool IsSpace(char32_t token) { return IsOneOf(token, " \t\n\v\f\r"); }

// `bounds` has the first and the last character of each range.
CharSet Ranges(std::u32string_view bounds) {
  CharSet set;
  for (size_t i = 0; i < bounds.size(); i += 2) set.Add(bounds[i], bounds[i + 1]);
  return set;
}

RegexNode Parent(Kind kind, RegexNode child) {
  RegexNode parent{.kind = kind};
  parent.children.push_back(std::move(child));
  return parent;
}

RegexNode AnchorNode(Anchor anchor) { return {.kind = Kind::kAnchor, .anchor = anchor}; }

class Parser {
 public:
  Parser(std::string_view pattern, Host* host) : host_(host) {
    bool quoting = false;
    for (size_t offset = 0; offset < pattern.size();) {
      if (pattern.substr(offset).starts_with(quoting ? "\\E" : "\\Q")) {
        quoting = !quoting;
        lenient_ = true;
        offset += 2;
        continue;
      }
      tokens_.push_back(NextCodePoint(pattern, offset) | (quoting ? kQuoted : 0));
      if (tokens_.back() == '\\' && offset < pattern.size()) {
        tokens_.push_back(NextCodePoint(pattern, offset));
      }
    }
  }

  RegexTree Parse() {
    try {
      tree_.root = Alternatives(0);
      if (Peek() != kEnd) Invalid();
    } catch (const Refusal& refusal) {
      tree_.status = lenient_ ? RegexStatus::kUnsupported : refusal.status;
    }
    return std::move(tree_);
  }

 private:
  bool Has(int flag) const { return (flags_ & flag) != 0; }
  char32_t Peek(size_t ahead = 0) const {
    return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : kEnd;
  }
  char32_t Next() {
    if (Peek() == kEnd) Invalid();
    return tokens_[at_++];
  }
  bool Take(char32_t token) {
    if (Peek() != token) return false;
    ++at_;
    return true;
  }
  void Expect(char32_t token) {
    if (!Take(token)) Invalid();
  }

  // Peeks past what (?x) ignores.
  char32_t PeekPastComments() {
    while (Has(kComments) && (IsSpace(Peek()) || Peek() == '#')) {
      if (Next() != '#') continue;
      for (; Peek() != kEnd && Peek() != '\n'; ++at_) {
        if ((Peek() < ' ' && Peek() != '\t') || Peek() > '~') Unsupported();
      }
    }
    return Peek();
  }

  RegexNode Alternatives(int depth) {
    if (depth > kMaxNesting) Unsupported();
    RegexNode first = Sequence(depth);
    if (Peek() != '|') return first;
    RegexNode all = Parent(Kind::kAlternatives, std::move(first));
    while (Take('|')) all.children.push_back(Sequence(depth));
    return all;
  }

  RegexNode Sequence(int depth) {
    RegexNode sequence;
    while (PeekPastComments() != kEnd && !IsOneOf(Peek(), "|)")) {
      if (std::optional<RegexNode> atom = Atom(depth, sequence)) {
        sequence.children.push_back(Quantified(std::move(*atom)));
      }
    }
    return sequence;
  }

  // Gives nothing if there is nothing that a quantifier could follow.
  std::optional<RegexNode> Atom(int depth, RegexNode& sequence) {
    if (Take('(')) return Group(depth);
    if (Take('[')) return ClassNode(Class(depth));
    if (Take('^')) {
      if (!Has(kMultiline)) return AnchorNode(Anchor::kTextStart);
      return AnchorNode(Has(kUnixLines) ? Anchor::kUnixLineStart : Anchor::kLineStart);
    }
    if (Take('$')) {
      if (!Has(kMultiline)) return LastLineEnd();
      return AnchorNode(Has(kUnixLines) ? Anchor::kUnixLineEnd : Anchor::kLineEnd);
    }
    if (Take('.')) {
      if (Has(kDotAll)) return CharacterNode({0, CharSet::kLast});
      return CharacterNode(
          Ranges(Has(kUnixLines) ? U"\n\n" : U"\n\n\r\r\x85\x85\u2028\u2029").Complement());
    }
    if (Peek() == '{' && IsDigit(Peek(1))) Unsupported();  // Java repeats an empty text.
    if (IsOneOf(Peek(), "*+?{")) Invalid();
    if (std::optional<CharSet> set = NamedClass()) return ClassNode(std::move(*set));
    if (AtLiteral()) return Literals(sequence);
    Expect('\\');
    return Escape();
  }

  bool AtLiteral() const {
    if (Peek() != '\\') return Peek() != kEnd && !IsOneOf(Peek(), "*+?{$.^([|)");
    return !IsOneOf(Peek(1), "123456789ABGRXZbkzDHSVWPdhsvwp");
  }

  // Java treats a run of characters as a whole, but for one that a quantifier follows.
  std::optional<RegexNode> Literals(RegexNode& sequence) {
    std::u32string run;
    do {
      run.push_back(Literal());
      if (IsSurrogate(run.back())) Unsupported();
      PeekPastComments();
    } while (AtLiteral());
    std::optional<RegexNode> repeated;
    if (IsOneOf(Peek(), "*+?{")) {
      repeated = CharacterNode(Cases(run.back(), false));
      run.pop_back();
    }
    for (const char32_t code : run) {
      sequence.children.push_back(CharacterNode(Cases(code, run.size() > 1)));
    }
    return repeated;
  }

  char32_t Literal() {
    if (!Take('\\')) return Next() & ~kQuoted;
    const char32_t letter = Next();
    if (const size_t i = IndexIn("aefnrtv", letter); i != std::string_view::npos) {
      return U"\a\x1B\f\n\r\t\v"[i];
    }
    if (letter == '0') return Octal();
    if (letter == 'x') return Take('{') ? BracedHex() : Hex(2);
    if (letter == 'u') return Utf16Escape();
    if (letter == 'c' && IsLetter(Peek())) return Next() ^ 0x40;
    if (letter == 'c' || letter == 'N') Unsupported();
    if (IsLetter(letter) || IsDigit(letter)) Invalid();
    return letter;
  }

  char32_t Octal() {
    if (Has(kComments)) Unsupported();
    char32_t code = 0;
    int digits = 0;
    for (; digits < 3 && code < 0x20 && IsOneOf(Peek(), "01234567"); ++digits) {
      code = code * 8 + (Next() - '0');
    }
    if (digits == 0) Invalid();
    return code;
  }

  char32_t Hex(int digits) {
    char32_t code = 0;
    for (; digits > 0; --digits) {
      const char32_t digit = Next();
      if (!IsHexDigit(digit)) Invalid();
      code = code * 16 + (IsDigit(digit) ? digit - '0' : (digit | 0x20) - 'a' + 10);
    }
    return code;
  }

  char32_t BracedHex() {
    char32_t code = 0;
    do {
      code = code * 16 + Hex(1);
      if (code > CharSet::kLast) Invalid();
    } while (!Take('}'));
    return code;
  }

  char32_t Utf16Escape() {
    const char32_t high = Hex(4);
    if (!IsHighSurrogate(high) || Peek() != '\\' || Peek(1) != 'u') return high;
    at_ += 2;
    const char32_t low = Hex(4);
    if (IsLowSurrogate(low)) return JoinSurrogates(high, low);
    at_ -= 6;
    return high;
  }

  RegexNode LastLineEnd() const {
    return AnchorNode(Has(kUnixLines) ? Anchor::kUnixLastLineEnd : Anchor::kLastLineEnd);
  }

  // What follows a backslash, and is neither a character nor a class.
  RegexNode Escape() {
    const char32_t letter = Next();
    const bool unicode = Has(kUnicodeClasses);
    switch (letter) {
      case 'A':
        return AnchorNode(Anchor::kTextStart);
      case 'z':
        return AnchorNode(Anchor::kTextEnd);
      case 'Z':
        return LastLineEnd();
      case 'G':
        return AnchorNode(Anchor::kPreviousEnd);
      case 'b':
        if (PeekPastComments() == '{') Unsupported();
        return AnchorNode(unicode ? Anchor::kUnicodeWordBoundary : Anchor::kWordBoundary);
      case 'B':
        return AnchorNode(unicode ? Anchor::kNoUnicodeWordBoundary : Anchor::kNoWordBoundary);
      case 'R':
        return {.kind = Kind::kLineBreak};
      case 'X':
        Unsupported();
      default:
        return {.kind = Kind::kReference,
                .ignores_case = Has(kIgnoreCase),
                .group = letter == 'k' ? NamedGroup() : NumberedGroup(letter - '0')};
    }
  }

  uint32_t NumberedGroup(uint32_t group) {
    while (IsDigit(PeekPastComments()) && group * 10 + (Peek() - '0') <= tree_.group_count) {
      group = group * 10 + (Next() - '0');
    }
    return group;
  }

  uint32_t NamedGroup() {
    Expect('<');
    const auto found = std::find(names_.begin(), names_.end(), GroupName());
    if (found == names_.end()) Invalid();
    return static_cast<uint32_t>(found - names_.begin()) + 1;
  }

  std::string GroupName() {
    if (!IsLetter(Peek())) Invalid();
    std::string name;
    while (IsLetter(Peek()) || IsDigit(Peek())) name.push_back(static_cast<char>(Next()));
    Expect('>');
    return name;
  }

  uint32_t NewGroup(std::string name) {
    if (!name.empty() && std::find(names_.begin(), names_.end(), name) != names_.end()) Invalid();
    if (tree_.group_count == RegexTree::kMaxGroups) Unsupported();
    names_.push_back(std::move(name));
    return ++tree_.group_count;
  }

  std::optional<RegexNode> Group(int depth) {
    const int outer_flags = flags_;
    RegexNode node{.kind = Kind::kGroup};
    if (!Take('?')) {
      node.group = NewGroup("");
    } else if (Take('>')) {
      node.kind = Kind::kAtomic;
    } else {
      const bool angle = Take('<');
      if (IsOneOf(Peek(), "=!")) {
        node.kind = angle ? Kind::kLookBehind : Kind::kLookAhead;
        node.negated = Next() == '!';
      } else if (angle) {
        node.group = NewGroup(GroupName());
      } else {
        flags_ |= Flags();
        if (Take('-')) flags_ &= ~Flags();
        if (Take(')')) return std::nullopt;
        Expect(':');
      }
    }
    node.children.push_back(Alternatives(depth + 1));
    Expect(')');
    flags_ = outer_flags;
    return node;
  }

  int Flags() {
    int flags = 0;
    while (IsOneOf(Peek(), kFlagLetters)) flags |= 1 << IndexIn(kFlagLetters, Next());
    if (Peek() == 'c') Unsupported();
    lenient_ = lenient_ || (flags & kComments) != 0;
    return (flags & kUnicodeClasses) != 0 ? flags | kUnicodeCase : flags;
  }

  RegexNode Quantified(RegexNode atom) {
    if (!IsOneOf(PeekPastComments(), "*+?{")) return atom;
    const char32_t sign = Next();
    RegexNode repeat = Parent(Kind::kRepeat, std::move(atom));
    repeat.optional = sign == '?';
    repeat.least = sign == '+' ? 1 : 0;
    repeat.most = sign == '?' ? 1 : RegexNode::kUnbounded;
    if (sign == '{') {
      repeat.least = Count();
      if (!Take(',')) {
        repeat.most = repeat.least;
      } else if (Peek() != '}') {
        repeat.most = Count();
      }
      Expect('}');
      if (repeat.most < repeat.least) Invalid();
    }
    if (IsOneOf(PeekPastComments(), "?+")) {
      repeat.greed = Next() == '?' ? RegexNode::Greed::kLazy : RegexNode::Greed::kPossessive;
    }
    return repeat;
  }

  uint32_t Count() {
    if (!IsDigit(Peek())) Invalid();
    uint32_t count = 0;
    while (IsDigit(Peek())) {
      count = count * 10 + (Next() - '0');
      if (count > kMaxCount) Unsupported();
    }
    return count;
  }

  // After its opening bracket.
  CharSet Class(int depth) {
    if (depth > kMaxNesting) Unsupported();
    const bool negated = Take('^');
    if (AtIntersection()) Unsupported();
    CharSet set = Members(depth);
    while (!Take(']')) {
      at_ += 2;
      if (IsOneOf(PeekInClass(), "&]")) Unsupported();
      if (Peek() != '[') {
        set = set.Intersection(Members(depth));
        continue;
      }
      CharSet nested;
      while (Take('[')) nested.Add(Class(depth + 1));
      if (Peek() != ']' && !AtIntersection()) Unsupported();
      set = set.Intersection(nested);
    }
    return negated ? set.Complement() : set;
  }

  bool AtIntersection() const { return Peek() == '&' && Peek(1) == '&'; }

  char32_t PeekInClass() const {
    if (Has(kComments) && (IsSpace(Peek()) || Peek() == '#')) Unsupported();
    return Peek();
  }

  // At least one, so a `]` may come first.
  CharSet Members(int depth) {
    CharSet set;
    do {
      PeekInClass();
      set.Add(Take('[') ? Class(depth + 1) : Member());
    } while (Peek() != ']' && !AtIntersection());
    return set;
  }

  CharSet Member() {
    const bool begins_range = Peek() == '\\' && Peek(1) == 'v' && Peek(2) == '-';
    if (std::optional<CharSet> set = begins_range ? std::nullopt : NamedClass()) return *set;
    const char32_t first = Literal();
    if (Peek() != '-' || IsOneOf(Peek(1), "[]")) return Cases(first, false);
    ++at_;
    PeekInClass();
    const char32_t last = Literal();
    if (last < first) Invalid();
    return CasesOfRange(first, last);
  }

  std::optional<CharSet> NamedClass() {
    if (Peek() != '\\' || !IsOneOf(Peek(1), "DHSVWPdhsvwp")) return std::nullopt;
    ++at_;
    const char32_t letter = Next();
    const CharSet set = NamedClass(static_cast<char>(letter | 0x20));
    return letter < 'a' ? set.Complement() : set;
  }

  CharSet NamedClass(char letter) {
    if (letter == 'h') {
      return Ranges(
          U"\t\t  "
          U"\xA0\xA0\u1680\u1680\u180E\u180E\u2000\u200A\u202F\u202F\u205F\u205F\u3000\u3000");
    }
    if (letter == 'v') return Ranges(U"\n\r\x85\x85\u2028\u2029");
    if (letter != 'p' && !Has(kUnicodeClasses)) {
      if (letter == 'd') return {'0', '9'};
      return Ranges(letter == 's' ? U"\t\r  " : U"09AZ__az");
    }
    std::string question = Has(kUnicodeClasses) ? "(?U)" : "";
    question.append(Has(kIgnoreCase) ? "(?i)\\" : "\\").push_back(letter);
    if (letter == 'p') {
      const bool braced = Peek() == '{';
      do {
        if (Peek() > '~' && Peek() != kEnd) Unsupported();
        question.push_back(static_cast<char>(Next()));
      } while (braced && question.back() != '}');
    }
    if (host_ == nullptr) return {0, CharSet::kLast};
    std::optional<CharSet> set = AskCharacters(*host_, question);
    if (!set) Invalid();
    Spend(*set);
    return std::move(*set);
  }

  bool IgnoresUnicodeCase() const {
    return Has(kIgnoreCase) && Has(kUnicodeCase) && host_ != nullptr;
  }

  const std::vector<CaseMapping>& case_mappings() {
    if (case_mappings_.empty()) case_mappings_ = AskCaseMappings(*host_);
    return case_mappings_;
  }

  // What a character of the pattern matches. Under (?iu), ß matches its capital only within a run.
  CharSet Cases(char32_t code, bool in_run) {
    if (!IgnoresUnicodeCase()) return CasesOfRange(code, code);
    CaseMapping own{code, code, code};
    for (const CaseMapping& mapping : case_mappings()) {
      if (mapping.code == code) own = mapping;
    }
    if (!in_run && own.upper == own.folded) return {code, code};
    CharSet set(own.folded, own.folded);
    for (const CaseMapping& mapping : case_mappings()) {
      if (mapping.folded == own.folded) set.Add(mapping.code);
    }
    return set;
  }

  CharSet CasesOfRange(char32_t first, char32_t last) {
    CharSet set(first, last);
    if (IgnoresUnicodeCase()) {
      const auto within = [=](char32_t code) { return code >= first && code <= last; };
      for (const CaseMapping& mapping : case_mappings()) {
        if (within(mapping.upper) || within(mapping.folded)) set.Add(mapping.code);
      }
    } else if (Has(kIgnoreCase)) {
      for (char32_t code = first; code <= std::min(last, U'z'); ++code) {
        if (IsLetter(code)) set.Add(code ^ 0x20);
      }
    }
    return set;
  }

  void Spend(const CharSet& set) {
    ranges_ += set.ranges().size();
    if (ranges_ > kMaxRanges) Unsupported();
  }

  RegexNode CharacterNode(CharSet set) {
    Spend(set);
    return {.kind = Kind::kCharacter, .characters = std::move(set)};
  }

  RegexNode ClassNode(CharSet set) {
    tree_.has_class_with_surrogates = tree_.has_class_with_surrogates || set.HasAny(0xD800, 0xDBFF);
    return CharacterNode(std::move(set));
  }

  Host* host_;
  std::u32string tokens_;
  size_t at_ = 0;
  int flags_ = 0;
  // Java also allows quotes and comments amid other syntax, so what looks invalid may not be.
  bool lenient_ = false;
  size_t ranges_ = 0;
  std::vector<std::string> names_;  // Of each group, or empty.
  std::vector<CaseMapping> case_mappings_;
  RegexTree tree_;
};

}  // namespace

RegexTree ParseRegex(std::string_view pattern, Host* host) {
  if (pattern.size() <= RegexTree::kMaxPatternSize) return Parser(pattern, host).Parse();
  RegexTree tree;
  tree.status = RegexStatus::kUnsupported;
  return tree;
}

}  // namespace millrace
