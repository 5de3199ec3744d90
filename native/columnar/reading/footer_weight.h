// What a footer will take once Parquet C++ has parsed it, which it does outside any pool and with
// no way to stop it. Three bytes can stand for a column chunk, and each leaf gets a copy of the
// names above it, so a footer of a few megabytes can take all of a machine's memory.
#pragma once

#include <cstddef>
#include <string_view>

namespace millrace::reading {

// Refuses a FileMetaData that would take more than about `limit` bytes, or is not well-formed.
void CheckFooterWeight(std::string_view thrift, size_t limit);

}  // namespace millrace::reading
