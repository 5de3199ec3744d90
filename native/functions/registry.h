// The scalar built-ins that have a kernel, by the name that Flink's plan gives them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "functions/kernel.h"
#include "functions/row_kernel.h"

namespace millrace {

// The SQL type that a body's parameter or result stands for.
template <typename T>
struct SqlTypeOf;
template <TypeId kId>
using Is = std::integral_constant<TypeId, kId>;
// clang-format off
template <> struct SqlTypeOf<bool> : Is<TypeId::kBoolean> {};
template <> struct SqlTypeOf<int8_t> : Is<TypeId::kTinyInt> {};
template <> struct SqlTypeOf<int16_t> : Is<TypeId::kSmallInt> {};
template <> struct SqlTypeOf<int32_t> : Is<TypeId::kInt> {};
template <> struct SqlTypeOf<int64_t> : Is<TypeId::kBigInt> {};
template <> struct SqlTypeOf<float> : Is<TypeId::kFloat> {};
template <> struct SqlTypeOf<double> : Is<TypeId::kDouble> {};
template <> struct SqlTypeOf<std::string_view> : Is<TypeId::kVarchar> {};
template <> struct SqlTypeOf<ByteString> : Is<TypeId::kVarbinary> {};
template <> struct SqlTypeOf<Date> : Is<TypeId::kDate> {};
template <> struct SqlTypeOf<TimeOfDay> : Is<TypeId::kTime> {};
template <> struct SqlTypeOf<Timestamp> : Is<TypeId::kTimestamp> {};
template <typename T> struct SqlTypeOf<std::optional<T>> : SqlTypeOf<T> {};
template <typename T> struct SqlTypeOf<Partial<T>> : SqlTypeOf<T> {};
// clang-format on

class FunctionRegistry {
 public:
  using Binder = std::function<MaybeBinding(const CallSite&)>;

  static const FunctionRegistry& BuiltIns();

  // Asks the name's binders in the order of their registration.
  MaybeBinding Bind(std::string_view name, const CallSite& site) const;

  // For a kernel that depends on literals, settings or the details of types. `binder` sees only
  // calls with from `least` to `most` operands.
  void Add(std::string_view name, size_t least, size_t most,
           MaybeBinding (*binder)(const CallSite&));
  void Add(std::string_view name, size_t arity, MaybeBinding (*binder)(const CallSite&)) {
    Add(name, arity, arity, binder);
  }

  // For a body as in row_kernel.h, whose signature gives the SQL types. As in Java, an operand may
  // be a narrower primitive number than its parameter. The first body that fits is chosen.
  template <auto kFunction, KernelTraits kTraits = KernelTraits{}>
  void AddScalar(std::string_view name) {
    AddTyped(name, TypesOf(kFunction), BindRows<kFunction>(kTraits));
  }

 private:
  struct Entry {
    size_t least;
    size_t most;
    Binder binder;
  };

  // The operands', and then the result's.
  template <typename Result, typename... Operands>
  static std::vector<TypeId> TypesOf(Result (*)(Operands...)) {
    return {SqlTypeOf<Operands>::value..., SqlTypeOf<Result>::value};
  }
  template <typename Result, typename... Operands>
  static std::vector<TypeId> TypesOf(Result (*)(KernelCall&, Operands...)) {
    return TypesOf(static_cast<Result (*)(Operands...)>(nullptr));
  }

  void AddTyped(std::string_view name, std::vector<TypeId> types, Binding binding);

  std::multimap<std::string, Entry, std::less<>> entries_;
};

// A folder each.
void RegisterCastFunctions(FunctionRegistry& registry);
void RegisterCollectionFunctions(FunctionRegistry& registry);
void RegisterJsonFunctions(FunctionRegistry& registry);
void RegisterLogicFunctions(FunctionRegistry& registry);
void RegisterNumberFunctions(FunctionRegistry& registry);
void RegisterPatternFunctions(FunctionRegistry& registry);
void RegisterTextFunctions(FunctionRegistry& registry);
void RegisterTimeFunctions(FunctionRegistry& registry);

}  // namespace millrace
