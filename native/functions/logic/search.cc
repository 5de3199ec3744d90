// SEARCH, into which the planner turns IN, BETWEEN and chains of comparisons with literals.
// Flink counterpart: SearchOperatorGen.
#include <algorithm>
#include <string>
#include <vector>

#include "functions/logic/families.h"
#include "functions/number/decimal.h"
#include "functions/number/numbers.h"
#include "functions/text/text.h"

namespace millrace {
namespace {

template <typename Key>
struct Range {
  std::optional<Key> lower;
  std::optional<Key> upper;
  bool lower_closed = false;
  bool upper_closed = false;
};

// Ranges that are all single values, or that leave out only single values, are kept as those.
template <typename Key>
struct Sarg {
  // `less` orders keys and values alike.
  template <typename Value, typename Less>
  bool Contains(const Value& value, Less less) const {
    if (!points.empty()) return std::binary_search(points.begin(), points.end(), value) != negated;
    return std::ranges::any_of(ranges, [&](const Range<Key>& range) {
      const auto& [lower, upper, lower_closed, upper_closed] = range;
      return (!lower || less(*lower, value) || (lower_closed && *lower == value)) &&
             (!upper || less(value, *upper) || (upper_closed && *upper == value));
    });
  }

  void FindPoints() {
    bool singles = true;
    bool gaps = ranges.size() > 1 && !ranges.front().lower && !ranges.back().upper;
    for (size_t i = 0; i < ranges.size(); ++i) {
      singles = singles && ranges[i].lower && ranges[i].lower == ranges[i].upper;
      gaps = gaps && (i == 0 || (ranges[i].lower == ranges[i - 1].upper &&
                                 !ranges[i].lower_closed && !ranges[i - 1].upper_closed));
    }
    if (!singles && !gaps) return;
    negated = gaps;
    for (const Range<Key>& range : ranges) {
      if (range.lower) points.push_back(*range.lower);
    }
    std::sort(points.begin(), points.end());
  }

  std::vector<Range<Key>> ranges;
  std::vector<Key> points;
  bool negated = false;
};

bool IsText(const Json& json, std::string_view text) {
  return json.kind() == Json::Kind::kString && json.AsString() == text;
}

// `key_of` gives a literal's optional Key.
template <typename Key, typename KeyOf>
std::optional<Sarg<Key>> ParseSarg(const CallSite& site, KeyOf key_of) {
  const auto read = [&](const Json& bound, std::optional<Key>& key, bool& closed) {
    if (bound.is_null()) return true;
    const auto literal = Literal::Parse(bound["value"], site.operand_type(1));
    if (literal != nullptr && !literal->is_null()) key = key_of(*literal);
    closed = IsText(bound["boundType"], "CLOSED");
    return key.has_value();
  };
  Sarg<Key> sarg;
  for (const Json& json : (*site.operands[1].sarg)["ranges"].items()) {
    Range<Key>& range = sarg.ranges.emplace_back();
    if (!read(json["lower"], range.lower, range.lower_closed) ||
        !read(json["upper"], range.upper, range.upper_closed) || (!range.lower && !range.upper)) {
      return std::nullopt;
    }
  }
  if (sarg.ranges.empty()) return std::nullopt;
  sarg.FindPoints();
  return sarg;
}

template <typename Key>
MaybeBinding Search(std::optional<Sarg<Key>> sarg) {
  if (!sarg) return std::nullopt;
  return BindRows([set = std::move(*sarg)](KernelCall& /*call*/, Key value) {
    return set.Contains(value, std::less<>());
  });
}

MaybeBinding SearchText(const CallSite& site) {
  auto sarg = ParseSarg<std::string>(site, [](const Literal& bound) { return bound.text(); });
  if (!sarg || (sarg->points.empty() && site.operands[0].mixes_forms)) return std::nullopt;
  return BindRows([set = std::move(*sarg)](KernelCall& call, std::string_view text) {
    // Most texts differ from a point in length, which is the cheapest thing to compare.
    constexpr size_t kFewPoints = 8;
    if (!set.points.empty() && set.points.size() <= kFewPoints) {
      return (std::ranges::find(set.points, text) != set.points.end()) != set.negated;
    }
    return set.Contains(text, [&](std::string_view left, std::string_view right) {
      return CompareText(left, right, call.operands[0].column.java_objects) < 0;
    });
  });
}

MaybeBinding SearchDecimals(const CallSite& site) {
  const Type& target = site.operand_type(0);
  const int bound_scale = WideDecimal(site.operand_type(1)).scale;
  const Type common = Type::Of(TypeId::kDecimal, kMaxDecimalPrecision,
                               std::max(WideDecimal(target).scale, bound_scale));
  // Beyond 38 digits, Flink rounds to the common type.
  for (const CallSite::Operand& operand : site.operands) {
    const Type& type = operand.type;
    const int whole_digits = type.id == TypeId::kDecimal ? type.precision - type.scale : 19;
    if (whole_digits + common.scale > common.precision) return std::nullopt;
  }
  const auto key_of = [&](const Literal& bound) {
    return RescaleDecimal({bound.integer(), bound_scale}, common.precision, common.scale);
  };
  return WithOperandTypes(Search(ParseSarg<Int128>(site, key_of)), site, {common});
}

// Binds the search of the first operand alone, with NULL for NULL.
MaybeBinding SearchValues(const CallSite& site) {
  const Type& target = site.operand_type(0);
  const Type& bounds = site.operand_type(1);
  const auto integer = [](const Literal& bound) { return static_cast<int64_t>(bound.integer()); };
  if (target.is_text() && bounds.is_text()) return SearchText(site);
  if (IsInteger(target) && IsInteger(bounds)) {
    return WithOperandTypes(Search(ParseSarg<int64_t>(site, integer)), site,
                            {Type::Of(TypeId::kBigInt)});
  }
  if (IsExactNumber(target) && IsExactNumber(bounds)) return SearchDecimals(site);
  if (target.id != bounds.id) return std::nullopt;
  if (target.is_timestamp()) {
    return Search(ParseSarg<Timestamp>(site, [](const Literal& b) { return b.timestamp(); }));
  }
  if (target.id == TypeId::kDate || target.id == TypeId::kTime) {
    return Search(ParseSarg<int32_t>(site, integer));
  }
  if (target.id == TypeId::kDouble) {
    auto sarg = ParseSarg<double>(site, [](const Literal& bound) { return bound.real(); });
    // Flink looks points up by their bits.
    if (sarg && sarg->points.empty()) return Search(std::move(sarg));
  }
  return std::nullopt;
}

MaybeBinding BindSearch(const CallSite& site) {
  if (site.operands[1].sarg == nullptr) return std::nullopt;
  const Json& null_as = (*site.operands[1].sarg)["nullAs"];
  const bool unknown = IsText(null_as, "UNKNOWN");
  const bool null_matches = IsText(null_as, "TRUE");
  // Flink's test for NULL may evaluate the operand a second time.
  if (!unknown && !(site.operands[0].repeatable && (null_matches || IsText(null_as, "FALSE")))) {
    return std::nullopt;
  }
  MaybeBinding binding = SearchValues(site);
  if (!binding) return std::nullopt;
  binding->kernel = [kernel = std::move(binding->kernel), unknown, null_matches](KernelCall& call) {
    call.operands = call.operands.first(1);
    kernel(call);
    if (unknown || call.result.nulls == nullptr) return;
    for (const uint32_t row : call.rows) {
      if (call.result.nulls[row] != 0) call.result.data<bool>()[row] = null_matches;
    }
    call.result.nulls = nullptr;
  };
  return binding;
}

}  // namespace

void RegisterSearch(FunctionRegistry& registry) { registry.Add("SEARCH", 2, BindSearch); }

}  // namespace millrace
