// Java's + - and * on primitives: integers wrap at their own width.
#pragma once

#include <cstdint>
#include <functional>
#include <type_traits>

namespace millrace {

// The type to compute in. C++ defines overflow only for unsigned integers.
template <typename T>
using WrappingType = std::conditional_t<std::is_floating_point_v<T>, T, uint64_t>;

template <typename Operation, typename T>
T Wrap(T left, T right) {
  return static_cast<T>(
      Operation()(static_cast<WrappingType<T>>(left), static_cast<WrappingType<T>>(right)));
}

template <typename T>
T WrappingAdd(T left, T right) {
  return Wrap<std::plus<>>(left, right);
}

template <typename T>
T WrappingSubtract(T left, T right) {
  return Wrap<std::minus<>>(left, right);
}

}  // namespace millrace
