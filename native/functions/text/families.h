// The kernels of text, encodings and hashes, a file each, and the ways in which they are bound.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "functions/registry.h"

namespace millrace {

using Text = std::string_view;

inline constexpr KernelTraits kGivesString{.java_objects = true};
inline constexpr KernelTraits kDefers{.can_defer = true};
inline constexpr KernelTraits kDefersFailures{.can_fail = true, .can_defer = true};

inline bool TakesTexts(const CallSite& site) {
  return std::ranges::all_of(site.operands,
                             [](const CallSite::Operand& each) { return each.type.is_text(); });
}

template <void (*kKernel)(KernelCall&), KernelTraits kTraits = KernelTraits{}>
MaybeBinding BindTexts(const CallSite& site) {
  return TakesTexts(site) ? MaybeBinding(Binding{kKernel, kTraits}) : std::nullopt;
}

// BeginStrict for any number of operands, of which only the first makes the result NULL.
inline Selection BeginStrictInFirst(KernelCall& call) {
  const std::span<const Vector> all = std::exchange(call.operands, call.operands.first(1));
  const Selection rows = call.BeginStrict();
  call.operands = all;
  return rows;
}

// For a kernel that keeps something from batch to batch.
template <typename State>
Binding BindWithState(void (*kernel)(KernelCall&, State&), KernelTraits traits, State state = {}) {
  return {[kernel, kept = std::make_shared<State>(std::move(state))](KernelCall& call) {
            kernel(call, *kept);
          },
          traits};
}

void RegisterCaseMappings(FunctionRegistry& registry);
void RegisterCharacterClasses(FunctionRegistry& registry);
void RegisterCharsets(FunctionRegistry& registry);
void RegisterConcatenations(FunctionRegistry& registry);
void RegisterDigests(FunctionRegistry& registry);
void RegisterPrintf(FunctionRegistry& registry);
void RegisterRadixEncodings(FunctionRegistry& registry);
void RegisterReplacements(FunctionRegistry& registry);
void RegisterSlices(FunctionRegistry& registry);
void RegisterSplits(FunctionRegistry& registry);
void RegisterTrims(FunctionRegistry& registry);
void RegisterUrlFunctions(FunctionRegistry& registry);

}  // namespace millrace
