#include "functions/registry.h"

namespace millrace {

const FunctionRegistry& FunctionRegistry::BuiltIns() {
  static const FunctionRegistry kBuiltIns = [] {
    FunctionRegistry registry;
    RegisterArithmetic(registry);
    RegisterCasts(registry);
    RegisterComparisons(registry);
    RegisterDateFormat(registry);
    RegisterHashCode(registry);
    RegisterLogic(registry);
    RegisterRegexFunctions(registry);
    RegisterRowConstructor(registry);
    RegisterSearch(registry);
    RegisterStringFunctions(registry);
    RegisterTimeFunctions(registry);
    return registry;
  }();
  return kBuiltIns;
}

void FunctionRegistry::Add(std::string_view name, size_t least, size_t most, Binder binder) {
  entries_.emplace(name, Entry{least, most, binder});
}

MaybeBinding FunctionRegistry::Bind(std::string_view name, const CallSite& site) const {
  for (auto [entry, end] = entries_.equal_range(name); entry != end; ++entry) {
    const auto& [least, most, binder] = entry->second;
    if (site.operands.size() < least || site.operands.size() > most) continue;
    if (MaybeBinding binding = binder(site)) return binding;
  }
  return std::nullopt;
}

}  // namespace millrace
