// STR_TO_MAP, whose delimiters are regexes for String.split, and whose entries come in the order of
// a HashMap. Flink counterpart: SqlFunctionUtils.strToMap.
#include <cmath>
#include <memory>
#include <vector>

#include "core/binary_collections.h"
#include "core/java_hash_map.h"
#include "functions/pattern/families.h"
#include "functions/pattern/matcher.h"
#include "functions/pattern/operands.h"

namespace millrace {
namespace {

using View = std::string_view;

// They wait outside the memory budget.
constexpr size_t kMaxPairs = 1 << 16;

// String.split ignores an empty match at the start.
bool FindDelimiter(RegexMatcher& matcher) {
  return matcher.Find() && (matcher.end() > 0 || matcher.Find());
}

// CollectionUtil.newHashMapWithExpectedSize.
uint32_t CapacityFor(size_t size) {
  if (size <= 2) return static_cast<uint32_t>(size) + 1;
  return static_cast<uint32_t>(std::ceil(static_cast<float>(size) / 0.75F));
}

// The state of one call.
class StrToMap {
 public:
  Partial<View> Convert(KernelCall& call, View text, View between_pairs, View within_pair) {
    keys_.clear();
    values_.clear();
    if (!text.empty()) {
      between_pairs_.Use(call, between_pairs);
      within_pair_.Use(call, within_pair);
      if (!SplitText(call, text) || !SplitPairs(call)) return kLeaveToJvm;
    }
    const std::optional<Selection> order =
        JavaHashMapOrder(keys_, JavaStringHash, call.arena, CapacityFor(keys_.size()));
    if (!order) return kLeaveToJvm;
    ordered_keys_.clear();
    ordered_values_.clear();
    for (const uint32_t entry : *order) {
      ordered_keys_.push_back(keys_[entry]);
      ordered_values_.push_back(values_[entry]);
    }
    return EncodeMap(EncodeArray(ordered_keys_, call.arena),
                     EncodeArray(ElementForm::OfStrings(), ordered_values_, call.arena),
                     call.arena);
  }

 private:
  // Leaves whole pairs in `keys_`, without the empty ones at the end.
  bool SplitText(KernelCall& call, View text) {
    between_pairs_.Reset(call, text);
    text = between_pairs_.text();
    size_t start = 0;
    while (FindDelimiter(between_pairs_)) {
      if (keys_.size() == kMaxPairs) return false;
      keys_.push_back(text.substr(start, between_pairs_.begin() - start));
      start = between_pairs_.end();
    }
    keys_.push_back(text.substr(start));
    while (!keys_.empty() && keys_.back().empty()) keys_.pop_back();
    return !between_pairs_.gave_up();
  }

  bool SplitPairs(KernelCall& call) {
    for (View& key : keys_) {
      within_pair_.Reset(call, key);
      if (FindDelimiter(within_pair_)) {
        values_.push_back(Datum::Of(key.substr(within_pair_.end())));
        key = key.substr(0, within_pair_.begin());
      } else if (within_pair_.gave_up()) {
        return false;
      } else {
        values_.emplace_back();
      }
    }
    return true;
  }

  RegexMatcher between_pairs_{RegexUse::kBounds};
  RegexMatcher within_pair_{RegexUse::kBounds};
  std::vector<View> keys_;
  std::vector<Datum> values_;
  std::vector<View> ordered_keys_;
  std::vector<Datum> ordered_values_;
};

MaybeBinding BindDefaultDelimiters(const CallSite& site) {
  if (!HasTextOperands(site, 1)) return std::nullopt;
  return BindRows([state = std::make_shared<StrToMap>()](
                      KernelCall& call, View text) { return state->Convert(call, text, ",", "="); },
                  {.can_defer = true});
}

MaybeBinding BindDelimiters(const CallSite& site) {
  if (!HasTextOperands(site, 3)) return std::nullopt;
  for (const size_t operand : {1, 2}) {
    const std::optional<Regex> literal = LiteralRegex(site, operand, RegexUse::kBounds);
    if (literal && literal->status() == RegexStatus::kUnsupported) return std::nullopt;
  }
  return BindRows(
      [state = std::make_shared<StrToMap>()](KernelCall& call, View text, View between_pairs,
                                             View within_pair) {
        return state->Convert(call, text, between_pairs, within_pair);
      },
      {.can_fail = true, .can_defer = true});
}

}  // namespace

void RegisterStrToMap(FunctionRegistry& registry) {
  registry.Add("STR_TO_MAP", 1, BindDefaultDelimiters);
  registry.Add("STR_TO_MAP", 3, BindDelimiters);
}

}  // namespace millrace
