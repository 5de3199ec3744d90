// A view inside a partial accumulator: what Flink's ExternalSerializer writes for a MapView. That
// is a big-endian size and a binary row, whose one field is the map.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/arena.h"
#include "core/array_elements.h"
#include "core/column.h"
#include "core/type.h"

namespace millrace {

// A RAW value for each of `ends`, with the `keys` from the previous end to this one. Each key has
// `word_count` of the `words`: a BIGINT if that is 1, and otherwise an array of them.
Column SerializeViews(const Type& key_type, const Column& keys, const int64_t* words,
                      uint32_t word_count, std::span<const uint32_t> ends, Arena& arena);

class SerializedView {
 public:
  SerializedView(std::string_view bytes, const Type& key_type, uint32_t word_count);

  uint32_t size() const { return keys_.size(); }
  bool IsNull(uint32_t entry) const;
  // The slot that a binary row would give the key or, if it needs more room, a key row of one
  // field.
  std::string_view CopyKey(uint32_t entry, Arena& arena) const;
  // Not aligned.
  const char* Words(uint32_t entry) const;

 private:
  const Type& key_type_;
  const uint32_t word_count_;
  const ArrayView keys_;
  const ArrayView values_;
};

}  // namespace millrace
