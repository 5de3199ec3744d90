// Gathers the elements of an array, as Column::Gather does the rows of a column.
#pragma once

#include <cstddef>
#include <span>
#include <type_traits>

#include "core/arena.h"
#include "core/column.h"

namespace millrace {

template <typename T>
std::span<std::remove_const_t<T>> Pick(std::span<T> values, Selection rows, Arena& arena) {
  auto* picked = arena.Allocate<std::remove_const_t<T>>(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) picked[i] = values[rows[i]];
  return {picked, rows.size()};
}

}  // namespace millrace
