#include "functions/pattern/regex_translation.h"

#include <charconv>
#include <string_view>
#include <utility>
#include <vector>

namespace millrace {
namespace {

using Kind = RegexNode::Kind;
using Greed = RegexNode::Greed;
using Texts = std::vector<std::string>;

constexpr size_t kMaxSize = 1 << 18;
constexpr size_t kMaxLookBehindForms = 256;

struct TooLarge {};

std::string Escaped(char32_t code) {
  char digits[8];
  char* end = std::to_chars(digits, digits + sizeof digits, static_cast<uint32_t>(code), 16).ptr;
  return "\\x{" + std::string(digits, end) + '}';
}

std::string Joined(const Texts& alternatives) {
  std::string all;
  for (const std::string& alternative : alternatives) all.append(alternative).push_back('|');
  all.pop_back();
  return all;
}

class Translator {
 public:
  Translator(const RegexTree& tree, const GroupSet& captured, bool ascii)
      : group_count_(tree.group_count), captured_(captured), ascii_(ascii) {
    alphabet_.Add(0, ascii ? 0x7F : 0xD7FF);
    if (!ascii) alphabet_.Add(0xE000, CharSet::kLast);
  }

  std::string Write(const RegexNode& node) {
    switch (node.kind) {
      case Kind::kCharacter:
        return Spend(WriteSet(node.characters));
      case Kind::kAnchor:
        return WriteAnchor(node.anchor);
      case Kind::kLineBreak:
        return R"((?:\r\n|[\n-\r)" + WideTerminators() + "])";
      case Kind::kReference:
        if (node.group > group_count_) return "(?!)";
        return (node.ignores_case ? "(?i:\\g{" : "(?:\\g{") +
               std::to_string(TranslatedGroup(captured_, node.group)) + "})";
      case Kind::kSequence:
      case Kind::kAlternatives: {
        std::string all;
        for (const RegexNode& child : node.children) {
          if (node.kind == Kind::kAlternatives && &child != &node.child()) all += '|';
          all += Write(child);
        }
        return all;
      }
      case Kind::kGroup:
        return Wrap(node.group != 0 && captured_[node.group] ? "(" : "(?:", Write(node.child()));
      case Kind::kAtomic:
        return Wrap("(?>", Write(node.child()));
      case Kind::kLookAhead:
        return Wrap(node.negated ? "(?!" : "(?=", Write(node.child()));
      case Kind::kLookBehind:
        return Wrap(node.negated ? "(?<!" : "(?<=", Joined(FixedForms(node.child())));
      default:
        return WriteRepeat(node);
    }
  }

 private:
  static std::string Wrap(const char* opening, const std::string& body) {
    return opening + body + ')';
  }

  std::string Spend(std::string text) {
    size_ += text.size() + 1;
    if (size_ > kMaxSize) throw TooLarge();
    return text;
  }

  std::string WriteSet(const CharSet& characters) const {
    const CharSet in = characters.Intersection(alphabet_);
    const CharSet out = characters.Complement().Intersection(alphabet_);
    if (in.ranges().empty()) return ascii_ ? "\\xff" : "(?:(?!).)";
    if (out.ranges().empty()) return ".";
    if (in.is_single()) return Escaped(in.ranges()[0].first);
    const bool negated = in.Has(alphabet_.ranges().back().last);
    std::string text = negated ? "[^" : "[";
    for (const auto [first, last] : (negated ? out : in).ranges()) {
      text += Escaped(first);
      if (last != first) text.append("-").append(Escaped(last));
    }
    return text + ']';
  }

  std::string WideTerminators() const { return ascii_ ? "" : R"(\x{85}\x{2028}\x{2029})"; }

  // To Java, no line begins at the end of the text, and none begins or ends within \r\n.
  std::string WriteAnchor(Anchor anchor) const {
    switch (anchor) {
      case Anchor::kTextStart:
        return "\\A";
      case Anchor::kTextEnd:
        return "\\z";
      case Anchor::kLineStart:
        return R"((?<![^\n\r)" + WideTerminators() + R"(])(?!\z|(?<=\r)\n))";
      case Anchor::kLineEnd:
        return R"((?![^\n\r)" + WideTerminators() + R"(]|(?<=\r)\n))";
      case Anchor::kLastLineEnd:
        return R"((?=\z|\r\n\z|(?<!\r)\n\z|[\r)" + WideTerminators() + R"(]\z))";
      case Anchor::kUnixLineStart:
        return R"((?<![^\n])(?!\z))";
      case Anchor::kUnixLineEnd:
        return R"((?![^\n]))";
      case Anchor::kUnixLastLineEnd:
        return R"((?=\n?\z))";
      case Anchor::kWordBoundary:
      case Anchor::kUnicodeWordBoundary:
        if (ascii_) return "\\b";
        break;
      case Anchor::kNoWordBoundary:
      case Anchor::kNoUnicodeWordBoundary:
        if (ascii_) return "\\B";
        break;
      case Anchor::kPreviousEnd:
        break;
    }
    return "(?C" + std::to_string(static_cast<int>(anchor)) + ')';
  }

  // Java backtracks into no iteration of a possessive repeat, or of one that is not of a group.
  std::string WriteRepeat(const RegexNode& repeat) {
    const Kind kind = repeat.child().kind;
    const bool possessive = repeat.greed == Greed::kPossessive;
    std::string text = Write(repeat.child());
    if (kind != Kind::kCharacter && (possessive || kind != Kind::kGroup)) text = Wrap("(?>", text);
    text.append("{").append(std::to_string(repeat.least)).append(",");
    if (repeat.most != RegexNode::kUnbounded) text += std::to_string(repeat.most);
    text += repeat.greed == Greed::kLazy ? "}?" : "}";
    if (!possessive) return text;
    return kind == Kind::kCharacter ? text + '+' : Wrap("(?>", text);
  }

  // PCRE2 looks behind only for alternatives that each have a fixed length.
  Texts FixedForms(const RegexNode& node) {
    Texts forms;
    switch (node.kind) {
      case Kind::kGroup:
        return FixedForms(node.child());
      case Kind::kSequence:
        forms = {""};
        for (const RegexNode& child : node.children) forms = Product(forms, FixedForms(child));
        return forms;
      case Kind::kAlternatives:
        for (const RegexNode& child : node.children) {
          for (std::string& form : FixedForms(child)) forms.push_back(std::move(form));
        }
        return forms;
      case Kind::kRepeat:
        if (node.optional) {
          forms = FixedForms(node.child());
          forms.emplace_back();
          return forms;
        }
        for (uint32_t count = node.least; count <= node.most; ++count) {
          forms.push_back(count == 0 ? ""
                                     : Write(node.child()) + '{' + std::to_string(count) + '}');
        }
        return forms;
      default:
        return {Write(node)};
    }
  }

  Texts Product(const Texts& heads, const Texts& tails) {
    if (heads.size() * tails.size() > kMaxLookBehindForms) throw TooLarge();
    Texts forms;
    for (const std::string& head : heads) {
      for (const std::string& tail : tails) forms.push_back(Spend(head + tail));
    }
    return forms;
  }

  uint32_t group_count_;
  GroupSet captured_;
  bool ascii_;
  CharSet alphabet_;
  size_t size_ = 0;
};

}  // namespace

std::optional<std::string> TranslateRegex(const RegexTree& tree, const GroupSet& captured,
                                          bool ascii) {
  try {
    return Translator(tree, captured, ascii).Write(tree.root);
  } catch (const TooLarge&) {
    return std::nullopt;
  }
}

uint32_t TranslatedGroup(const GroupSet& captured, uint32_t group) {
  uint32_t number = 0;
  for (uint32_t i = 1; i <= group; ++i) number += captured[i] ? 1 : 0;
  return number;
}

}  // namespace millrace
