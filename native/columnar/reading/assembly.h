// Makes columns of the stripes of a file's leaves.
#pragma once

#include <cstdint>
#include <span>

#include "columnar/reading/field.h"
#include "columnar/reading/stripe.h"
#include "core/arena.h"
#include "core/column.h"

namespace millrace::reading {

// The `size` values of a field. `stripes` are by Field::leaf. Only strings are not copied.
// Refuses leaves that contradict each other.
Column Assemble(const Field& field, std::span<const Stripe> stripes, uint32_t size, Arena& arena);

}  // namespace millrace::reading
