#include "functions/registry.h"

#include <utility>

#include "functions/number/numbers.h"

namespace millrace {
namespace {

bool IsOf(const Type& type, TypeId id) {
  if (id == TypeId::kVarchar) return type.is_text();
  return id == TypeId::kVarbinary ? type.is_binary() : type.id == id;
}

bool WidensTo(const Type& type, TypeId id) {
  return type.id >= TypeId::kTinyInt && type.id < id && id <= TypeId::kDouble;
}

MaybeBinding BindTyped(const CallSite& site, const std::vector<TypeId>& types,
                       const Binding& binding) {
  if (!IsOf(site.type, types.back())) return std::nullopt;
  std::vector<Type> parameters;
  for (size_t i = 0; i < site.operands.size(); ++i) {
    const Type& type = site.operand_type(i);
    if (!IsOf(type, types[i]) && !WidensTo(type, types[i])) return std::nullopt;
    parameters.push_back(IsOf(type, types[i]) ? type : Type::Of(types[i]));
  }
  return WithOperandTypes(binding, site, std::move(parameters));
}

}  // namespace

const FunctionRegistry& FunctionRegistry::BuiltIns() {
  static const FunctionRegistry kBuiltIns = [] {
    FunctionRegistry registry;
    RegisterCastFunctions(registry);
    RegisterCollectionFunctions(registry);
    RegisterJsonFunctions(registry);
    RegisterLogicFunctions(registry);
    RegisterNumberFunctions(registry);
    RegisterPatternFunctions(registry);
    RegisterTextFunctions(registry);
    RegisterTimeFunctions(registry);
    return registry;
  }();
  return kBuiltIns;
}

void FunctionRegistry::Add(std::string_view name, size_t least, size_t most,
                           MaybeBinding (*binder)(const CallSite&)) {
  entries_.emplace(name, Entry{least, most, binder});
}

void FunctionRegistry::AddTyped(std::string_view name, std::vector<TypeId> types, Binding binding) {
  const size_t arity = types.size() - 1;
  auto binder = [types = std::move(types), binding = std::move(binding)](const CallSite& site) {
    return BindTyped(site, types, binding);
  };
  entries_.emplace(name, Entry{arity, arity, std::move(binder)});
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
