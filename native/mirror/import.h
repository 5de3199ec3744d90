// From Flink's entries of one key group to its section, as far as the section is read.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "mirror/manifest.h"
#include "state/snapshot.h"

namespace millrace {

// As in a canonical savepoint, except that each element of a list is an entry of its own.
struct FlinkEntry {
  uint32_t state = 0;    // Its number in the manifest.
  bool has_ttl = false;  // Whether it was written with one.
  std::string key = {};
  std::string value = {};
};

// Gives a state's entries together, and among those each key's.
class FlinkEntrySource {
 public:
  virtual ~FlinkEntrySource() = default;
  // False at the key group's end.
  virtual bool Next(FlinkEntry& entry) = 0;
};

// Reading it throws for an entry that is damaged, or that no table can hold. An entry that gains a
// TTL counts as written `now`, as in Flink. `tables` and `entries` must outlive the result.
std::unique_ptr<ByteSource> ImportKeyGroup(std::span<const MirroredTable> tables,
                                           uint32_t key_group, uint32_t max_parallelism,
                                           int64_t now, FlinkEntrySource& entries);

}  // namespace millrace
