// From one key group's section to that key group of a canonical savepoint, in one pass.
// Flink counterpart: FullSnapshotAsyncWriter, over the entries of a state backend.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "mirror/manifest.h"
#include "state/snapshot.h"

namespace millrace {

using ByteSink = std::function<void(std::string_view)>;

// Writes nothing for a key group without entries. Throws if the section is damaged.
void ExportKeyGroup(std::span<const MirroredTable> tables, uint32_t key_group,
                    uint32_t max_parallelism, ByteSource& section, const ByteSink& out);

}  // namespace millrace
