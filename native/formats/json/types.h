// The types that Flink's JSON formats take.
#pragma once

#include "core/type.h"
#include "formats/codec.h"

namespace millrace::json {

// Throws CodecRefusal for any other.
// NOLINTNEXTLINE(misc-no-recursion): a codec's type has a bounded depth.
inline void RequireJsonType(const Type& type) {
  const bool has_keys = type.id == TypeId::kMap || type.id == TypeId::kMultiset;
  if (type.id == TypeId::kRaw || type.id == TypeId::kVariant ||
      (has_keys && !type.children[0].is_text())) {
    throw CodecRefusal("there is no native JSON codec for " + type.ToString());
  }
  for (const Type& child : type.children) RequireJsonType(child);
}

}  // namespace millrace::json
