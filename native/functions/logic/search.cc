// SEARCH, into which the planner turns IN, BETWEEN and chains of comparisons with literals.
// Flink counterpart: SearchOperatorGen.
#include "functions/logic/search.h"

#include <algorithm>
#include <array>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "functions/logic/families.h"
#include "functions/logic/order.h"
#include "functions/logic/sarg.h"
#include "functions/number/decimal.h"
#include "functions/number/numbers.h"
#include "functions/number/simd_kernel.h"
#include "functions/text.h"

namespace millrace {
namespace {

// BindRows would copy the test, and so its set, for each batch.
template <typename T, typename Test>
Binding BindTest(Test test) {
  return {[test = std::move(test)](KernelCall& call) {
    ApplyToRows(call, [&](T value) { return test(value); });
  }};
}

bool IsText(const Json& json, std::string_view text) {
  return json.kind() == Json::Kind::kString && json.AsString() == text;
}

std::span<const Json> RangesOf(const CallSite& site) {
  return (*site.operands[1].sarg)["ranges"].items();
}

bool HasPoints(const CallSite& site) {
  return SearchesPoints(*site.operands[1].sarg, site.operand_type(1));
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
  for (const Json& json : RangesOf(site)) {
    auto& range = sarg.ranges.emplace_back();
    if (!read(json["lower"], range.lower, range.lower_closed) ||
        !read(json["upper"], range.upper, range.upper_closed) || (!range.lower && !range.upper)) {
      return std::nullopt;
    }
  }
  if (sarg.ranges.empty()) return std::nullopt;
  if (HasPoints(site)) sarg.MakePoints();
  return sarg;
}

template <typename Key>
MaybeBinding Search(std::optional<Sarg<Key>> sarg) {
  if (!sarg) return std::nullopt;
  return Binding{[set = std::move(*sarg)](KernelCall& call) {
    ApplyToRows(call, [&set](Key value) { return set.Contains(value, std::less<>()); });
  }};
}

// A few ranges of integers are tested without a branch.
template <typename T>
MaybeBinding SearchIntegers(std::optional<Sarg<T>> sarg) {
  constexpr size_t kFewRanges = 6;
  if (!sarg || sarg->ranges.size() > kFewRanges) return Search(std::move(sarg));
  constexpr T kLeast = std::numeric_limits<T>::min();
  constexpr T kMost = std::numeric_limits<T>::max();
  std::array<T, kFewRanges> lows;
  std::array<T, kFewRanges> highs;
  lows.fill(kMost);
  highs.fill(kLeast);
  for (size_t i = 0; i < sarg->ranges.size(); ++i) {
    const auto& [lower, upper, lower_closed, upper_closed] = sarg->ranges[i];
    const Int128 low = lower ? Int128{*lower} + (lower_closed ? 0 : 1) : kLeast;
    const Int128 high = upper ? Int128{*upper} - (upper_closed ? 0 : 1) : kMost;
    if (low > high) continue;
    lows[i] = static_cast<T>(low);
    highs[i] = static_cast<T>(high);
  }
  // NOLINTBEGIN(readability-implicit-bool-conversion)
  if (sarg->ranges.size() == 1) {
    return BindSimd(
        [low = lows[0], high = highs[0]](T v) -> bool { return (v >= low) & (v <= high); });
  }
  return BindSimd([lows, highs](T value) {
    bool found = false;
    for (size_t i = 0; i < kFewRanges; ++i) found |= (value >= lows[i]) & (value <= highs[i]);
    return found;
  });
  // NOLINTEND(readability-implicit-bool-conversion)
}

template <typename T>
MaybeBinding SearchIntegers(const CallSite& site) {
  return SearchIntegers(
      ParseSarg<T>(site, [](const Literal& bound) { return static_cast<T>(bound.integer()); }));
}

MaybeBinding SearchBytes(const CallSite& site) {
  const Type& target = site.operand_type(0);
  auto sarg = ParseSarg<std::string>(site, [](const Literal& bound) { return bound.text(); });
  if (!sarg) return std::nullopt;
  if (!sarg->points.empty()) {
    // Flink's set holds byte arrays by their identity.
    if (target.is_binary()) return BindRows([all = sarg->negated](ByteString) { return all; });
    return Binding{[set = std::move(*sarg)](KernelCall& call) {
      ApplyToRows(call, [&set](std::string_view text) {
        // Most texts differ from a point in length, which is the cheapest thing to compare.
        constexpr size_t kFewPoints = 8;
        if (set.points.size() > kFewPoints) return set.Contains(text, std::less<>());
        return (std::ranges::find(set.points, text) != set.points.end()) != set.negated;
      });
    }};
  }
  const bool mixed = site.operands[0].mixes_forms;
  if (mixed && !site.operands[0].repeatable) return std::nullopt;
  const auto kernel = [set = std::move(*sarg), mixed,
                       is_text = target.is_text()](KernelCall& call) {
    const auto contains = [&set](std::string_view text, bool java) {
      return set.Contains(text, [java](std::string_view left, std::string_view right) {
        return CompareText(left, right, java) < 0;
      });
    };
    const bool java = is_text && call.operands[0].column.java_objects;
    ApplyToRows(call, [&](std::string_view text) -> Partial<bool> {
      const bool found = contains(text, java);
      if (mixed && contains(text, !java) != found) return kLeaveToJvm;
      return found;
    });
  };
  return Binding{kernel, {.can_defer = mixed}};
}

MaybeBinding SearchDecimals(const CallSite& site) {
  const int bound_scale = WideDecimal(site.operand_type(1)).scale;
  const int scale = std::max(WideDecimal(site.operand_type(0)).scale, bound_scale);
  int digits = 0;
  for (const CallSite::Operand& operand : site.operands) {
    const Type& type = operand.type;
    const int integer_digits = type.id == TypeId::kBigInt ? 19 : 10;
    digits =
        std::max(digits, scale + (IsInteger(type) ? integer_digits : type.precision - type.scale));
  }
  if (digits > kMaxDecimalPrecision) {
    if (HasPoints(site)) return std::nullopt;  // Flink rounds to the common type.
    auto sarg = ParseSarg<Int128>(site, [](const Literal& bound) { return bound.integer(); });
    if (!sarg) return std::nullopt;
    const Type wide = WideDecimal(site.operand_type(0));
    const auto search = [ranges = std::move(sarg->ranges), own = wide.scale,
                         bound_scale](Int128 v) {
      const auto order = [&](Int128 bound) {
        return CompareDecimals({v, own}, {bound, bound_scale});
      };
      return std::ranges::any_of(ranges, [&](const auto& range) {
        return (!range.lower || order(*range.lower) > (range.lower_closed ? -1 : 0)) &&
               (!range.upper || order(*range.upper) < (range.upper_closed ? 1 : 0));
      });
    };
    return WithOperandTypes(BindTest<Int128>(search), site, {wide});
  }
  const Type common = Type::Of(TypeId::kDecimal, digits, scale);
  const auto key_of = [&](const Literal& bound) {
    return RescaleDecimal({bound.integer(), bound_scale}, digits, scale);
  };
  return WithOperandTypes(common.layout() == Layout::kBits64
                              ? SearchIntegers(ParseSarg<int64_t>(site, key_of))
                              : Search(ParseSarg<Int128>(site, key_of)),
                          site, {common});
}

// Where either side is a float.
MaybeBinding SearchFloats(const CallSite& site) {
  const Type& target = site.operand_type(0);
  const Type& bounds = site.operand_type(1);
  const bool points = HasPoints(site);
  const bool has_decimal = target.id == TypeId::kDecimal || bounds.id == TypeId::kDecimal;
  const bool single = !has_decimal && std::max(target.id, bounds.id) == TypeId::kFloat;
  const auto real = [&](const Literal& bound) -> double {
    if (IsFloating(bounds)) return bound.real();
    if (bounds.id == TypeId::kDecimal) {
      return DecimalToDouble({bound.integer(), bounds.scale}, bounds.precision);
    }
    const auto integer = static_cast<int64_t>(bound.integer());
    return single ? static_cast<float>(integer) : static_cast<double>(integer);
  };
  // A float has the same order as the double that it widens to.
  const auto bind = [&]<typename T>(T) -> MaybeBinding {
    if (!points && !has_decimal) {
      auto sarg = ParseSarg<double>(site, real);
      if (!sarg) return std::nullopt;
      return BindTest<T>([set = std::move(*sarg)](T v) { return set.Contains(v, std::less<>()); });
    }
    auto sarg = ParseSarg<int64_t>(site, [&](const Literal& b) { return TotalOrderKey(real(b)); });
    if (!sarg) return std::nullopt;
    return BindTest<T>([set = std::move(*sarg)](T value) {
      return set.Contains(TotalOrderKey(value), std::less<>());
    });
  };
  return WithOperandTypes(single ? bind(float{}) : bind(double{}), site,
                          {Type::Of(single ? TypeId::kFloat : TypeId::kDouble)});
}

// Binds the search of the first operand alone, with NULL for NULL.
MaybeBinding SearchValues(const CallSite& site) {
  const Type& target = site.operand_type(0);
  const Type& bounds = site.operand_type(1);
  if ((target.is_text() && bounds.is_text()) || (target.is_binary() && bounds.is_binary())) {
    return SearchBytes(site);
  }
  if (IsInteger(target) && IsInteger(bounds)) {
    const bool wide = std::max(target.id, bounds.id) == TypeId::kBigInt;
    return WithOperandTypes(wide ? SearchIntegers<int64_t>(site) : SearchIntegers<int32_t>(site),
                            site, {Type::Of(wide ? TypeId::kBigInt : TypeId::kInt)});
  }
  if (IsExactNumber(target) && IsExactNumber(bounds)) return SearchDecimals(site);
  if (IsNumber(target) && IsNumber(bounds)) return SearchFloats(site);
  if (target.id != bounds.id) return std::nullopt;
  if (target.is_timestamp()) {
    return Search(ParseSarg<Timestamp>(site, [](const Literal& b) { return b.timestamp(); }));
  }
  if (target.id == TypeId::kBoolean) {
    return Search(ParseSarg<uint8_t>(site, [](const Literal& b) { return b.integer() != 0; }));
  }
  if (!IsIntegerTemporal(target)) return std::nullopt;
  return target.layout() == Layout::kBits64 ? SearchIntegers<int64_t>(site)
                                            : SearchIntegers<int32_t>(site);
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

bool SearchesPoints(const Json& sarg, const Type& bounds) {
  const auto touch = [&](const Json& a, const Json& b, std::string_view bound) {
    if (!IsText(a["boundType"], bound) || !IsText(b["boundType"], bound)) return false;
    const auto x = Literal::Parse(a["value"], bounds);
    const auto y = Literal::Parse(b["value"], bounds);
    return x && y && x->integer() == y->integer() && x->timestamp() == y->timestamp() &&
           x->real() == y->real() && x->text() == y->text();
  };
  const std::span<const Json> ranges = sarg["ranges"].items();
  bool singles = !ranges.empty();
  bool gaps =
      ranges.size() > 1 && ranges.front()["lower"].is_null() && ranges.back()["upper"].is_null();
  for (size_t i = 0; i < ranges.size(); ++i) {
    singles = singles && touch(ranges[i]["lower"], ranges[i]["upper"], "CLOSED");
    gaps = gaps && (i == 0 || touch(ranges[i - 1]["upper"], ranges[i]["lower"], "OPEN"));
  }
  return singles || gaps;
}

void RegisterSearch(FunctionRegistry& registry) { registry.Add("SEARCH", 2, BindSearch); }

}  // namespace millrace
