#include "functions/pattern/regex_shape.h"

#include <cstdint>

namespace millrace {
namespace {

using Kind = RegexNode::Kind;

size_t Times(size_t size, uint32_t count) {
  return count == RegexNode::kUnbounded && size > 0 ? kAnyMatchSize : CappedSize(size * count);
}

RegexShape MeasureList(const RegexNode& node) {
  const bool sums = node.kind == Kind::kSequence;
  RegexShape all{.least_length = sums ? 0 : kAnyMatchSize, .frames = 0, .has_choices = !sums};
  for (const RegexNode& child : node.children) {
    const RegexShape part = Measure(child);
    if (sums) {
      all.least_length = CappedSize(all.least_length + part.least_length);
      all.most_size = CappedSize(all.most_size + part.most_size);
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

RegexShape MeasureRepeat(const RegexNode& repeat) {
  RegexShape shape = Measure(repeat.child());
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

}  // namespace

bool Recurses(const RegexNode& repeat, const RegexShape& body) {
  return repeat.child().kind == Kind::kGroup && repeat.greed != RegexNode::Greed::kPossessive &&
         (body.has_choices || repeat.optional);
}

RegexShape Measure(const RegexNode& node) {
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
      return {.most_size = kAnyMatchSize};
    case Kind::kSequence:
    case Kind::kAlternatives:
      return MeasureList(node);
    case Kind::kRepeat:
      return MeasureRepeat(node);
    default: {
      RegexShape body = Measure(node.child());
      body.frames += 3;
      if (node.kind == Kind::kGroup || node.kind == Kind::kAtomic) return body;
      return {.frames = body.frames,
              .frames_per_character = body.frames_per_character,
              .has_wide_set = body.has_wide_set};
    }
  }
}

}  // namespace millrace
