// The scalar built-ins that have a kernel, by the name that Flink's plan gives them.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>

#include "functions/kernel.h"
#include "functions/row_kernel.h"

namespace millrace {

class FunctionRegistry {
 public:
  using Binder = MaybeBinding (*)(const CallSite&);

  static const FunctionRegistry& BuiltIns();

  // Asks the name's binders in the order of their registration.
  MaybeBinding Bind(std::string_view name, const CallSite& site) const;

  // For a kernel that depends on literals, settings or the details of types. `binder` sees only
  // calls with from `least` to `most` operands.
  void Add(std::string_view name, size_t least, size_t most, Binder binder);
  void Add(std::string_view name, size_t arity, Binder binder) { Add(name, arity, arity, binder); }

  // For a body as in row_kernel.h, whose signature gives the SQL types: bool, int32_t for INT,
  // int64_t for BIGINT, double, and std::string_view for text.
  template <auto kFunction, KernelTraits kTraits = KernelTraits{}>
  void AddScalar(std::string_view name) {
    Add(name, 0, SIZE_MAX, [](const CallSite& site) -> MaybeBinding {
      if (!Matches(site, kFunction)) return std::nullopt;
      return BindRows<kFunction>(kTraits);
    });
  }

 private:
  struct Entry {
    size_t least;
    size_t most;
    Binder binder;
  };

  static bool Holds(const Type& type, bool* /*tag*/) { return type.id == TypeId::kBoolean; }
  static bool Holds(const Type& type, int32_t* /*tag*/) { return type.id == TypeId::kInt; }
  static bool Holds(const Type& type, int64_t* /*tag*/) { return type.id == TypeId::kBigInt; }
  static bool Holds(const Type& type, double* /*tag*/) { return type.id == TypeId::kDouble; }
  static bool Holds(const Type& type, std::string_view* /*tag*/) { return type.is_text(); }
  template <template <typename> typename Wrapper, typename T>
  static bool Holds(const Type& type, Wrapper<T>* /*tag*/) {
    return Holds(type, static_cast<T*>(nullptr));
  }

  template <typename Result, typename... Operands>
  static bool Matches(const CallSite& site, Result (*)(Operands...)) {
    size_t index = 0;
    return site.operands.size() == sizeof...(Operands) &&
           Holds(site.type, static_cast<Result*>(nullptr)) &&
           (Holds(site.operand_type(index++), static_cast<Operands*>(nullptr)) && ...);
  }
  template <typename Result, typename... Operands>
  static bool Matches(const CallSite& site, Result (*)(KernelCall&, Operands...)) {
    return Matches(site, static_cast<Result (*)(Operands...)>(nullptr));
  }

  std::multimap<std::string, Entry, std::less<>> entries_;
};

// A family each, in the file of that name.
void RegisterArithmetic(FunctionRegistry& registry);
void RegisterCasts(FunctionRegistry& registry);
void RegisterComparisons(FunctionRegistry& registry);
void RegisterDateFormat(FunctionRegistry& registry);
void RegisterHashCode(FunctionRegistry& registry);
void RegisterLogic(FunctionRegistry& registry);
void RegisterRegexFunctions(FunctionRegistry& registry);
void RegisterRowConstructor(FunctionRegistry& registry);
void RegisterSearch(FunctionRegistry& registry);
void RegisterStringFunctions(FunctionRegistry& registry);
void RegisterTimeFunctions(FunctionRegistry& registry);

}  // namespace millrace
