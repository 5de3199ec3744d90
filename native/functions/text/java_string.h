// A text as Flink's functions of java.lang.String see it: repaired, and measured in UTF-16 units.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "core/arena.h"
#include "functions/text.h"

namespace millrace {

struct JavaString {
  // Some of its units. One that is half of a surrogate pair is not in `text`, and prints as '?'.
  struct Part {
    size_t size() const { return text.size() + (has_half ? 1 : 0); }

    std::string_view text;
    bool has_half = false;
  };

  JavaString(std::string_view bytes, Arena& arena) : text(bytes), length(bytes.size()) {
    if (IsAscii(bytes)) return;
    text = RepairUtf8(bytes, arena);
    length = Utf16Length(text);
  }

  // Both require: `units` <= length.
  Part Before(size_t units) const {
    if (length == text.size()) return {text.substr(0, units)};
    const std::optional<size_t> size = Utf16Offset(text, units);
    return {text.substr(0, size ? *size : Utf16Offset(text, units - 1).value_or(0)), !size};
  }
  Part After(size_t units) const {
    const Part head = Before(units);
    return {text.substr(head.text.size() + (head.has_half ? 4 : 0)), head.has_half};
  }

  std::string_view text;
  size_t length;
};

}  // namespace millrace
