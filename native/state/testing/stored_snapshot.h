// Snapshots as strings, where a job would have files.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "state/state_store.h"

namespace millrace {

// A section per key group.
using StoredSnapshot = std::map<uint32_t, std::string>;

StoredSnapshot ReadKeyGroups(Snapshot& snapshot, uint32_t first, uint32_t last);
// The sections of a store that owns the key groups from `first` to `last`.
StoredSnapshot SaveKeyGroups(StateStore& store, uint32_t first, uint32_t last);
void RestoreKeyGroups(StateStore& store, const StoredSnapshot& sections, uint32_t first,
                      uint32_t last);

}  // namespace millrace
