// One value of a type that is known only when the job is planned, for code that moves values about
// rather than computes with them. Like a column, it does not own the bytes of a string.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "core/unaligned.h"

namespace millrace {

struct Datum {
  template <typename T>
  static Datum Of(T value) {
    Datum datum{.is_null = false};
    Store(datum.bits.data(), value);
    return datum;
  }
  template <typename T>
  T as() const {
    return Load<T>(bits.data());
  }
  std::string_view bytes() const { return as<std::string_view>(); }

  // As in a column, and zero beyond. A timestamp's nanoseconds come second. A row is the bytes of a
  // binary row.
  std::array<uint64_t, 2> bits = {};
  bool is_null = true;
};

}  // namespace millrace
