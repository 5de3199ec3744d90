// The functions that search for a Java regex. None of them fails on an invalid pattern.
// Flink counterparts: SqlFunctionUtils and the Regexp*Function classes.
#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "core/binary_collections.h"
#include "functions/pattern/families.h"
#include "functions/pattern/matcher.h"
#include "functions/pattern/operands.h"
#include "functions/room.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace {
namespace {

using View = std::string_view;

// The elements wait outside the memory budget.
constexpr size_t kMaxExtracted = 1 << 16;
constexpr size_t kShortReplacement = 16;
constexpr size_t kSmallResult = 1 << 14;

// False if the pattern is invalid.
bool Begin(RegexMatcher& matcher, KernelCall& call, View text, View pattern) {
  if (matcher.Use(call, pattern).status() == RegexStatus::kInvalid) return false;
  matcher.Reset(call, text);
  return true;
}

template <typename T>
Partial<T> UnlessGivenUp(const RegexMatcher& matcher, std::optional<T> result) {
  if (matcher.gave_up()) return kLeaveToJvm;
  return result;
}

void Regexp(KernelCall& call, RegexMatcher& matcher) {
  ApplyToRows(call, [&](View text, View pattern) -> Partial<bool> {
    if (pattern.empty() || !Begin(matcher, call, text, pattern)) return false;
    const bool found = matcher.Find();
    return UnlessGivenUp<bool>(matcher, found);
  });
}

void Count(KernelCall& call, RegexMatcher& matcher) {
  ApplyToRows(call, [&](View text, View pattern) -> Partial<int32_t> {
    if (!Begin(matcher, call, text, pattern)) return std::nullopt;
    int32_t count = 0;
    while (matcher.Find()) ++count;
    return UnlessGivenUp<int32_t>(matcher, count);
  });
}

// The position is in UTF-16 units.
void Instr(KernelCall& call, RegexMatcher& matcher) {
  ApplyToRows(call, [&](View text, View pattern) -> Partial<int32_t> {
    if (!Begin(matcher, call, text, pattern)) return std::nullopt;
    if (!matcher.Find()) return UnlessGivenUp<int32_t>(matcher, 0);
    const View before = matcher.text().substr(0, matcher.begin());
    return static_cast<int32_t>(matcher.is_ascii() ? before.size() : Utf16Length(before)) + 1;
  });
}

// Gives `append` the parts of the result. Requires: the matcher is at its first match.
template <typename Append>
void ReplaceMatches(RegexMatcher& matcher, View replacement, Append append) {
  const View text = matcher.text();
  size_t copied = 0;
  do {
    append(View(text.data() + copied, matcher.begin() - copied));
    append(replacement);
    copied = matcher.end();
  } while (matcher.Find());
  append(text.substr(copied));
}

// Searches twice, so as to ask for the memory first.
Partial<View> ReplaceIntoLarge(KernelCall& call, RegexMatcher& matcher, View replacement) {
  size_t size = 0;
  ReplaceMatches(matcher, replacement, [&](View part) { size += part.size(); });
  if (matcher.gave_up()) return kLeaveToJvm;
  char* const result = call.AllocateLarge(size);
  char* end = result;
  matcher.Reset(call, matcher.text());
  if (matcher.Find()) {
    ReplaceMatches(matcher, replacement, [&](View part) {
      if (!matcher.gave_up()) end = PutText(part, end);
    });
  }
  return UnlessGivenUp<View>(matcher, View(result, size));
}

// `$` and `\` have no meaning in the replacement.
void Replace(KernelCall& call, RegexMatcher& matcher) {
  TextBuffer buffer(call.arena);
  ApplyToRows(call, [&](View text, View pattern, View replacement) -> Partial<View> {
    if (!Begin(matcher, call, text, pattern)) return std::nullopt;
    if (!matcher.Find()) return UnlessGivenUp<View>(matcher, matcher.text());
    if (!IsAscii(replacement)) replacement = RepairUtf8(replacement, call.arena);
    if (replacement.size() > kShortReplacement && text.size() * replacement.size() > kSmallResult) {
      return ReplaceIntoLarge(call, matcher, replacement);
    }
    ReplaceMatches(matcher, replacement, [&](View part) { buffer.Append(part); });
    SpendRoom(call, buffer.size() - std::min(buffer.size(), text.size()));
    return UnlessGivenUp<View>(matcher, buffer.Finish());
  });
}

int64_t IntegerAt(const Vector& vector, uint32_t row) {
  switch (vector.column.layout) {
    case Layout::kBits8:
      return Reader<int8_t>(vector)(row);
    case Layout::kBits16:
      return Reader<int16_t>(vector)(row);
    case Layout::kBits32:
      return Reader<int32_t>(vector)(row);
    default:
      return Reader<int64_t>(vector)(row);
  }
}

// Calls `body(group)` for each row whose pattern is valid and has that group. Others are NULL.
template <typename Index, typename Body>
void ApplyToGroups(KernelCall& call, RegexMatcher& matcher, Index default_group, const Body& body) {
  const Selection rows = call.BeginStrict();
  const Reader<View> texts(call.operands[0]);
  const Reader<View> patterns(call.operands[1]);
  const row_kernel::Writer writer{call, call.result.values};
  for (const uint32_t row : rows) {
    const Index group = call.operands.size() == 2
                            ? default_group
                            : static_cast<Index>(IntegerAt(call.operands[2], row));
    try {
      const Regex& regex = matcher.Use(call, patterns(row));
      const bool supported = regex.status() == RegexStatus::kSupported;
      if (regex.status() == RegexStatus::kInvalid || group < 0 ||
          (supported && std::cmp_greater(group, regex.group_count()))) {
        call.SetNull(row);
      } else if (!supported || !regex.traits().exact_groups[group]) {
        call.Defer(row);
      } else {
        matcher.Reset(call, texts(row));
        writer.Put(row, body(static_cast<uint32_t>(group)));
      }
    } catch (const UserError&) {
      return call.Fail(row, std::current_exception());
    }
  }
}

// Of a BIGINT index, only the low half counts.
void Extract(KernelCall& call, RegexMatcher& matcher) {
  ApplyToGroups(call, matcher, int32_t{0}, [&](uint32_t group) {
    return UnlessGivenUp<View>(matcher, matcher.Find() ? matcher.Group(group) : std::nullopt);
  });
}

void ExtractAll(KernelCall& call, RegexMatcher& matcher) {
  std::vector<Datum> elements;
  ApplyToGroups(call, matcher, int64_t{1}, [&](uint32_t group) -> Partial<View> {
    elements.clear();
    size_t size = 0;  // Groups in a look-ahead overlap.
    while (matcher.Find()) {
      if (elements.size() == kMaxExtracted) return kLeaveToJvm;
      const std::optional<View> element = matcher.Group(group);
      size += element ? element->size() : 0;
      elements.push_back(element ? Datum::Of(*element) : Datum());
    }
    if (matcher.gave_up()) return kLeaveToJvm;
    SpendRoom(call, size);
    return EncodeArray(ElementForm::OfStrings(), elements, call.arena);
  });
}

// `group` is the one that each row asks for, if that is known.
MaybeBinding BindSearch(const CallSite& site, void (*kernel)(KernelCall&, RegexMatcher&),
                        std::optional<Int128> group) {
  if (!HasTextOperands(site, kernel == Replace ? 3 : 2)) return std::nullopt;
  const RegexUse use = group == 0 ? RegexUse::kBounds : RegexUse::kGroups;
  const std::optional<Regex> literal = LiteralRegex(site, 1, use);
  if (literal && literal->status() == RegexStatus::kUnsupported) return std::nullopt;
  if (literal && literal->status() == RegexStatus::kSupported && group && *group > 0 &&
      *group <= literal->group_count() &&
      !literal->traits().exact_groups[static_cast<size_t>(*group)]) {
    return std::nullopt;
  }
  // A row that goes to the JVM may overflow its stack.
  const bool can_fail = !literal || literal->traits().max_text_size < kAnyMatchSize;
  return Binding{[kernel, matcher = std::make_shared<RegexMatcher>(use)](KernelCall& call) {
                   kernel(call, *matcher);
                 },
                 {.can_fail = can_fail,
                  .can_defer = true,
                  .java_objects = site.type.layout() == Layout::kBytes}};
}

template <auto kKernel>
MaybeBinding BindWholeMatches(const CallSite& site) {
  return BindSearch(site, kKernel, 0);
}

template <auto kKernel, int kDefaultGroup>
MaybeBinding BindGroups(const CallSite& site) {
  if (site.operands.size() == 2) return BindSearch(site, kKernel, kDefaultGroup);
  const TypeId id = site.operand_type(2).id;
  if (id < TypeId::kTinyInt || id > TypeId::kBigInt) return std::nullopt;
  const Literal* group = site.literal(2);
  return BindSearch(site, kKernel,
                    group == nullptr ? std::nullopt : std::optional(group->integer()));
}

}  // namespace

void RegisterRegexFunctions(FunctionRegistry& registry) {
  registry.Add("REGEXP", 2, BindWholeMatches<Regexp>);
  registry.Add("REGEXP_COUNT", 2, BindWholeMatches<Count>);
  registry.Add("REGEXP_EXTRACT", 2, 3, BindGroups<Extract, 0>);
  registry.Add("REGEXP_EXTRACT_ALL", 2, 3, BindGroups<ExtractAll, 1>);
  registry.Add("REGEXP_INSTR", 2, BindWholeMatches<Instr>);
  registry.Add("REGEXP_REPLACE", 3, BindWholeMatches<Replace>);
  registry.Add("REGEXP_SUBSTR", 2, BindWholeMatches<Extract>);
}

}  // namespace millrace
