// Makes a vectorized kernel of a cheap function of fixed-width values. The result is NULL where an
// operand is.
//
// Unlike in row_kernel.h, the body also runs on the junk at NULLs and between the selected rows. So
// it must be defined for any bits, and cannot fail. It takes a BOOLEAN as uint8_t.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "functions/kernel.h"
#include "functions/row_kernel.h"

namespace millrace {
namespace simd_kernel {

inline constexpr size_t kMaxOperands = 3;

// Each of `operands`, and `results`, is an array of `count` values.
using Loop = void (*)(const void* body, const void* const* operands, void* results, size_t count);

struct Loops {
  Loop baseline;
  Loop avx2;
};

// Turns scalars into arrays, so that a body needs one loop whatever its operands are.
void Run(KernelCall& call, Loops loops, const void* body);

template <typename Body, typename Result, typename... Operands>
struct LoopsOf {
  static_assert(sizeof...(Operands) <= kMaxOperands);

  template <size_t... kIndex>
  [[gnu::always_inline]] static void Over(const void* state, const void* const* operands,
                                          Result* __restrict results, size_t count,
                                          std::index_sequence<kIndex...> /*indices*/) {
    // Copies, which the stores cannot alias.
    const Body body = *static_cast<const Body*>(state);
    const void* const values[] = {operands[kIndex]...};
    for (size_t i = 0; i < count; ++i) {
      results[i] = body(static_cast<const Operands*>(values[kIndex])[i]...);
    }
  }

  static void Baseline(const void* body, const void* const* operands, void* results, size_t count) {
    Over(body, operands, static_cast<Result*>(results), count,
         std::index_sequence_for<Operands...>());
  }

#ifdef __x86_64__
  [[gnu::target("avx2,bmi2")]] static void Avx2(const void* body, const void* const* operands,
                                                void* results, size_t count) {
    Over(body, operands, static_cast<Result*>(results), count,
         std::index_sequence_for<Operands...>());
  }
  static constexpr Loops kLoops = {Baseline, Avx2};
#else
  static constexpr Loops kLoops = {Baseline, nullptr};
#endif
};

template <typename Body, typename Result, typename... Operands>
constexpr Loops LoopsFor(Result (*)(Operands...)) {
  return LoopsOf<Body, Result, Operands...>::kLoops;
}

template <auto kFunction, typename Result, typename... Operands>
constexpr auto AsLambda(Result (*)(Operands...)) {
  return [](Operands... values) { return kFunction(values...); };
}

// For a body without state, which then costs no instance of std::function.
Binding Bind(Loops loops, const void* body);

}  // namespace simd_kernel

// For a kernel that does something of its own before or after the loop. `body` is a lambda.
template <typename Body>
void ApplySimd(KernelCall& call, const Body& body) {
  simd_kernel::Run(call, simd_kernel::LoopsFor<Body>(row_kernel::SignatureOf(&Body::operator())),
                   &body);
}

// `body` is a lambda, which holds the few numbers that were prepared while planning.
template <typename Body>
Binding BindSimd(Body body) {
  return {[body](KernelCall& call) { ApplySimd(call, body); }};
}

template <auto kFunction>
Binding BindSimd() {
  static constexpr auto kBody = simd_kernel::AsLambda<kFunction>(kFunction);
  return simd_kernel::Bind(simd_kernel::LoopsFor<decltype(kBody)>(kFunction), &kBody);
}

}  // namespace millrace
