// What a row group's statistics tell of a field, as far as they can be trusted.
#pragma once

#include <parquet/metadata.h>

#include <span>

#include "columnar/reading/binding.h"
#include "columnar/reading/filter.h"
#include "core/arena.h"

namespace millrace::reading {

// `path` has the field's positions in the row, and in the rows within it.
Extent FindExtent(const Binding& binding, std::span<const int> path,
                  const parquet::RowGroupMetaData& group, Arena& arena);

}  // namespace millrace::reading
