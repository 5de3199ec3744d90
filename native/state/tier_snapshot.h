// A snapshot that is read from a tier as it is asked for. It needs no operator.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "state/snapshot.h"
#include "state/tier.h"

namespace millrace {

// By a table's number: the records that were written up to this time have expired.
using ExpiryTimes = std::map<uint16_t, int64_t>;

// Leaves out what has `expired`. Requires: the records do not change.
std::unique_ptr<Snapshot> SnapshotOfTier(std::unique_ptr<TierReader> tier, KeyGroups key_groups,
                                         ExpiryTimes expired = {});

}  // namespace millrace
