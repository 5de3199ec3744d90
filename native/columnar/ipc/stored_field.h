// Where a message has the nodes and buffers of a field. Fluss's messages come without a schema.
// Fluss counterpart: ArrowUtils.toArrowSchema.
#pragma once

#include <cstddef>
#include <vector>

#include "core/type.h"

namespace millrace::ipc {

struct StoredField {
  // How many nodes and buffers the fields so far have.
  struct Counts {
    size_t nodes = 0;
    size_t buffers = 0;
  };

  // The field after those that `counts` has counted, which then counts this one too. Throws Unsure
  // for a type that Fluss does not have.
  static StoredField Next(const Type& type, Counts& counts);

  // Whether a column of this field is one of `other` too.
  bool Fits(const Type& other) const;

  Type type;
  size_t node = 0;
  size_t validity = 0;  // The first of its buffers.
  // A row's fields, an element, or a key and a value.
  std::vector<StoredField> children = {};
};

}  // namespace millrace::ipc
