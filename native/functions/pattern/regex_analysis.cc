#include "functions/pattern/regex_analysis.h"

#include <algorithm>
#include <utility>

namespace millrace {
namespace {

using Kind = RegexNode::Kind;
using Greed = RegexNode::Greed;

// Java computes the least length of a match in an int.
constexpr size_t kMaxLeastLength = 1'000'000;

bool HasLowSurrogate(const CharSet& set) { return set.HasAny(0xDC00, 0xDFFF); }
// Whether it treats the second half of a character as it treats the whole.
bool TakesHalfAndWhole(const CharSet& set) {
  return set.HasAll(0xDC00, 0xDFFF) && set.HasAll(0x10000, CharSet::kLast);
}

// Finds the constructs and the groups on which the matchers disagree.
class Inspector {
 public:
  // A "sticky" construct is one whose captures Java does not undo.
  struct Place {
    bool in_sticky = false;
    bool in_loop = false;
    bool in_look_behind = false;
    bool on_every_path = true;            // Of the pattern.
    bool on_every_path_of_sticky = true;  // Of the innermost one.
  };

  Inspector(uint32_t group_count, RegexTraits& traits)
      : group_count_(group_count), traits_(traits) {}

  void Visit(const RegexNode& node, Place place) {
    switch (node.kind) {
      case Kind::kCharacter:
        return;
      case Kind::kAnchor:
        if (node.anchor >= Anchor::kWordBoundary) traits_.has_word_boundary = true;
        return;
      case Kind::kLineBreak:
        return Require(!place.in_look_behind);
      case Kind::kReference:
        return VisitReference(node, place);
      case Kind::kSequence:
      case Kind::kAlternatives:
        if (node.kind == Kind::kAlternatives) Branch(place);
        for (const RegexNode& child : node.children) Visit(child, place);
        return;
      case Kind::kGroup:
        Visit(node.child(), place);
        return Capture(node.group, place);
      case Kind::kRepeat:
        return VisitRepeat(node, place);
      default:
        Require(node.kind != Kind::kAtomic || !place.in_look_behind);
        if (node.kind == Kind::kLookBehind) InspectLookBehind(node.child());
        if (node.kind == Kind::kLookAhead && !node.negated) traits_.has_look_ahead = true;
        if (node.negated) Branch(place);
        place.in_look_behind = place.in_look_behind || node.kind == Kind::kLookBehind;
        return VisitSticky(node.child(), place);
    }
  }

 private:
  void Require(bool condition) { traits_.supported = traits_.supported && condition; }

  static void Branch(Place& place) { place.on_every_path = place.on_every_path_of_sticky = false; }

  void VisitSticky(const RegexNode& body, Place place) {
    const GroupSet outer = readable_;
    place.in_sticky = place.on_every_path_of_sticky = true;
    Visit(body, place);
    readable_ = outer | traits_.exact_groups;
  }

  // A stale capture does no harm if the path that succeeds is bound to replace it.
  void Capture(uint32_t group, const Place& place) {
    if (place.in_look_behind || group == 0) return;
    traits_.exact_groups[group] = !place.in_sticky || place.on_every_path;
    readable_[group] = traits_.exact_groups[group] || place.on_every_path_of_sticky;
  }

  void VisitReference(const RegexNode& node, const Place& place) {
    Require(!place.in_look_behind && (node.group > group_count_ || readable_[node.group]));
    traits_.referenced_groups[node.group] = true;
    traits_.needs_ascii = traits_.needs_ascii || node.ignores_case;
  }

  // Java counts back in UTF-16 units.
  void InspectLookBehind(const RegexNode& body) {
    const bool one_set = body.kind == Kind::kSequence && body.children.size() == 1 &&
                         body.child().kind == Kind::kCharacter;
    if (one_set && TakesHalfAndWhole(body.child().characters)) return;
    traits_.needs_bmp = traits_.needs_bmp || Measure(body).has_wide_set;
  }

  void VisitRepeat(const RegexNode& repeat, Place place) {
    const RegexNode& body = repeat.child();
    if (place.in_look_behind) {
      Require(repeat.greed != Greed::kPossessive && repeat.most != RegexNode::kUnbounded &&
              (repeat.optional || body.kind == Kind::kCharacter));
    }
    if (body.kind == Kind::kCharacter) return;
    const RegexShape shape = Measure(body);
    Require(repeat.most > 0);
    if (shape.least_length == 0 && !repeat.optional && body.kind != Kind::kReference) {
      Require(shape.has_choices && repeat.least <= 1 && repeat.most == RegexNode::kUnbounded);
    }
    Branch(place);
    const Place outside = place;
    place.in_loop = place.in_loop || !repeat.optional;
    if (Recurses(repeat, shape)) return Visit(body, place);
    if (body.kind != Kind::kGroup || repeat.greed == Greed::kPossessive) {
      return VisitSticky(body, place);
    }
    Require(!shape.has_line_break);
    VisitSticky(body.child(), place);
    // Java sets this group once more after the rest has matched, which hides later iterations of
    // an enclosing loop.
    if (!outside.in_loop) Capture(body.group, outside);
  }

  uint32_t group_count_;
  RegexTraits& traits_;
  GroupSet readable_;  // What a reference may refer to at this point.
};

// Follows an attempt to match that begins between two surrogates, until it consumes something.
class SurrogateProbe {
 public:
  enum class Path : uint8_t { kNone, kPlain, kConditional };

  explicit SurrogateProbe(bool has_references) : has_references_(has_references) {}

  void Run(const RegexNode& root) { Note(Follow(root, Path::kPlain), false); }

  bool may_match = false;
  // It may even match where the attempt at the first surrogate has failed.
  bool may_match_alone = false;

 private:
  void Note(Path path, bool is_special) {
    if (path == Path::kNone) return;
    may_match = true;
    may_match_alone = may_match_alone || is_special || path == Path::kConditional;
  }

  Path Follow(const RegexNode& node, Path path) {
    if (path == Path::kNone) return path;
    switch (node.kind) {
      case Kind::kCharacter:
        if (HasLowSurrogate(node.characters)) {
          Note(path, has_references_ || !TakesHalfAndWhole(node.characters));
        }
        return Path::kNone;
      case Kind::kLineBreak:
        return Path::kNone;
      case Kind::kAnchor:
        return node.anchor == Anchor::kNoWordBoundary ||
                       node.anchor == Anchor::kNoUnicodeWordBoundary
                   ? Path::kConditional
                   : Path::kNone;
      case Kind::kReference:
        Note(path, true);
        return Path::kNone;
      case Kind::kSequence:
        for (const RegexNode& child : node.children) path = Follow(child, path);
        return path;
      case Kind::kAlternatives: {
        Path any = Path::kNone;
        for (const RegexNode& child : node.children) any = std::max(any, Follow(child, path));
        return any;
      }
      case Kind::kGroup:
        return Follow(node.child(), path);
      case Kind::kAtomic:
        return Follow(node.child(), Path::kConditional);
      case Kind::kRepeat:
        return FollowRepeat(node, node.greed == Greed::kPossessive ? Path::kConditional : path);
      default: {
        const RegexShape body = Measure(node.child());
        const bool fails = !node.negated && body.least_length > 0 && !body.has_wide_set &&
                           body.most_size < kAnyMatchSize;
        return fails ? Path::kNone : Path::kConditional;
      }
    }
  }

  Path FollowRepeat(const RegexNode& repeat, Path path) {
    const Path once = Follow(repeat.child(), path);
    return repeat.least == 0 ? std::max(path, once) : once;
  }

  bool has_references_;
};

}  // namespace

RegexTraits AnalyzeRegex(const RegexTree& tree, int java_version) {
  RegexTraits traits;
  traits.exact_groups[0] = true;
  Inspector(tree.group_count, traits).Visit(tree.root, {});

  const RegexShape shape = Measure(tree.root);
  if (shape.least_length > kMaxLeastLength || shape.frames > kJavaFrames / 2) {
    traits.supported = false;
  } else if (shape.frames_per_character > 0) {
    traits.max_text_size = (kJavaFrames - shape.frames) / shape.frames_per_character;
  }

  SurrogateProbe probe(traits.referenced_groups.any());
  probe.Run(tree.root);
  traits.matches_amid_character = probe.may_match;
  const bool steps_by_characters = java_version >= 17 && tree.has_class_with_surrogates;
  traits.needs_bmp = traits.needs_bmp || (probe.may_match_alone && !steps_by_characters);

  traits.literal = FindLiteral(tree.root);
  return traits;
}

}  // namespace millrace
