#include "functions/pattern/regex_literal.h"

#include "functions/pattern/regex_shape.h"
#include "functions/text.h"

namespace millrace {
namespace {

using Kind = RegexNode::Kind;

class LiteralFinder {
 public:
  explicit LiteralFinder(RegexLiteral& literal) : literal_(literal) { literal_.is_whole = true; }

  void Visit(const RegexNode& node) {
    if (node.kind == Kind::kSequence || node.kind == Kind::kGroup) {
      literal_.is_whole = literal_.is_whole && node.group == 0;
      for (const RegexNode& child : node.children) Visit(child);
    } else if (node.characters.is_single() && !node.characters.HasAny(0xD800, 0xDFFF)) {
      char bytes[4];
      run_.append(bytes, PutCodePoint(node.characters.ranges()[0].first, bytes));
    } else {
      EndRun();
      if (node.kind == Kind::kAnchor && node.anchor == Anchor::kTextStart && lead_ == 0) {
        literal_.anchored = true;
      }
      literal_.is_whole = false;
      lead_ = CappedSize(lead_ + Measure(node).most_size);
    }
  }

  void EndRun() {
    if (run_.size() > literal_.required.size()) {
      literal_.required = run_;
      literal_.max_lead = lead_;
    }
    lead_ += run_.size();
    run_.clear();
  }

 private:
  RegexLiteral& literal_;
  std::string run_;
  size_t lead_ = 0;
};

}  // namespace

RegexLiteral FindLiteral(const RegexNode& root) {
  RegexLiteral literal;
  LiteralFinder finder(literal);
  finder.Visit(root);
  finder.EndRun();
  literal.is_whole = literal.is_whole && !literal.required.empty();
  return literal;
}

}  // namespace millrace
