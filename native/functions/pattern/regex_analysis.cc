#include "functions/pattern/regex_analysis.h"

#include <algorithm>
#include <utility>

#include "functions/text/text.h"

namespace millrace {
namespace {

using Kind = RegexNode::Kind;
using Greed = RegexNode::Greed;

constexpr size_t kAnySize = RegexTraits::kAnySize;
// A stack of 1 MB holds about 8,000 of the matcher's calls in the interpreter, and more once
// compiled.
constexpr size_t kJavaFrames = 5000;
// Java computes the least length of a match in an int.
constexpr size_t kMaxLeastLength = 1'000'000;

size_t Capped(size_t size) { return std::min(size, kAnySize); }
size_t Times(size_t size, uint32_t count) {
  return count == RegexNode::kUnbounded && size > 0 ? kAnySize : Capped(size * count);
}

bool HasLowSurrogate(const CharSet& set) { return set.HasAny(0xDC00, 0xDFFF); }
// Whether it treats the second half of a character as it treats the whole.
bool TakesHalfAndWhole(const CharSet& set) {
  return set.HasAll(0xDC00, 0xDFFF) && set.HasAll(0x10000, CharSet::kLast);
}

struct Shape {
  size_t least_length = 0;  // In characters.
  size_t most_size = 0;     // In bytes.
  size_t frames = 1;        // On Java's stack, with one iteration of each long loop.
  size_t frames_per_character = 0;
  bool has_choices = false;  // In Java's opinion, which overlooks those of \R.
  bool has_line_break = false;
  bool has_wide_set = false;  // One with surrogates, or with characters beyond them.
};

Shape Measure(const RegexNode& node);

Shape MeasureList(const RegexNode& node) {
  const bool sums = node.kind == Kind::kSequence;
  Shape all{.least_length = sums ? 0 : kAnySize, .frames = 0, .has_choices = !sums};
  for (const RegexNode& child : node.children) {
    const Shape part = Measure(child);
    if (sums) {
      all.least_length = Capped(all.least_length + part.least_length);
      all.most_size = Capped(all.most_size + part.most_size);
      all.frames += part.frames;
    } else {
      all.least_length = std::min(all.least_length, part.least_length);
      all.most_size = std::max(all.most_size, part.most_size);
      all.frames = std::max(all.frames, part.frames + 2);
    }
    all.frames_per_character = std::max(all.frames_per_character, part.frames_per_character);
    all.has_choices = all.has_choices || part.has_choices;
    all.has_line_break = all.has_line_break || part.has_line_break;
    all.has_wide_set = all.has_wide_set || part.has_wide_set;
  }
  return all;
}

// Whether Java can backtrack into the body of this repeat.
bool Recurses(const RegexNode& repeat, const Shape& body) {
  return repeat.child().kind == Kind::kGroup && repeat.greed != Greed::kPossessive &&
         (body.has_choices || repeat.optional);
}

Shape MeasureRepeat(const RegexNode& repeat) {
  Shape shape = Measure(repeat.child());
  ++shape.frames;
  if (!Recurses(repeat, shape)) {
    ++shape.frames;
  } else if (Times(shape.frames, repeat.most) < kJavaFrames / 8) {
    shape.frames *= repeat.most;
  } else {
    const size_t length = std::max<size_t>(shape.least_length, 1);
    shape.frames_per_character =
        std::max(shape.frames_per_character, (shape.frames + length - 1) / length);
  }
  shape.least_length = Times(shape.least_length, repeat.least);
  shape.most_size = Times(shape.most_size, repeat.most);
  shape.has_choices = shape.has_choices || repeat.least != repeat.most;
  return shape;
}

Shape Measure(const RegexNode& node) {
  switch (node.kind) {
    case Kind::kCharacter: {
      const CharSet& set = node.characters;
      return {.least_length = 1,
              .most_size = set.HasAny(0x80, CharSet::kLast) ? 4U : 1U,
              .has_wide_set = set.HasAny(0xD800, 0xDFFF) || set.HasAny(0x10000, CharSet::kLast)};
    }
    case Kind::kAnchor:
      return {};
    case Kind::kLineBreak:
      return {.least_length = 1, .most_size = 3, .has_line_break = true};
    case Kind::kReference:
      return {.most_size = kAnySize};
    case Kind::kSequence:
    case Kind::kAlternatives:
      return MeasureList(node);
    case Kind::kRepeat:
      return MeasureRepeat(node);
    default: {
      Shape body = Measure(node.child());
      body.frames += 3;
      if (node.kind == Kind::kGroup || node.kind == Kind::kAtomic) return body;
      return {.frames = body.frames,
              .frames_per_character = body.frames_per_character,
              .has_wide_set = body.has_wide_set};
    }
  }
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
    const Shape shape = Measure(body);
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
        const Shape body = Measure(node.child());
        const bool fails = !node.negated && body.least_length > 0 && !body.has_wide_set &&
                           body.most_size < kAnySize;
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

// Finds the longest run of literal characters that lies on every path.
class LiteralFinder {
 public:
  explicit LiteralFinder(RegexTraits& traits) : traits_(traits) { traits_.is_literal = true; }

  void Visit(const RegexNode& node) {
    if (node.kind == Kind::kSequence || node.kind == Kind::kGroup) {
      traits_.is_literal = traits_.is_literal && node.group == 0;
      for (const RegexNode& child : node.children) Visit(child);
    } else if (node.characters.is_single() && !node.characters.HasAny(0xD800, 0xDFFF)) {
      char bytes[4];
      run_.append(bytes, PutCodePoint(node.characters.ranges()[0].first, bytes));
    } else {
      EndRun();
      if (node.kind == Kind::kAnchor && node.anchor == Anchor::kTextStart && lead_ == 0) {
        traits_.anchored = true;
      }
      traits_.is_literal = false;
      lead_ = Capped(lead_ + Measure(node).most_size);
    }
  }

  void EndRun() {
    if (run_.size() > traits_.required.size()) {
      traits_.required = run_;
      traits_.max_lead = lead_;
    }
    lead_ += run_.size();
    run_.clear();
  }

 private:
  RegexTraits& traits_;
  std::string run_;
  size_t lead_ = 0;
};

}  // namespace

RegexTraits AnalyzeRegex(const RegexTree& tree, int java_version) {
  RegexTraits traits;
  traits.exact_groups[0] = true;
  Inspector(tree.group_count, traits).Visit(tree.root, {});

  const Shape shape = Measure(tree.root);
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

  LiteralFinder finder(traits);
  finder.Visit(tree.root);
  finder.EndRun();
  traits.is_literal = traits.is_literal && !traits.required.empty();
  return traits;
}

}  // namespace millrace
