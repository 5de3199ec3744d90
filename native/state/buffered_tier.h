// The tier as the tables use it. Changes come in any order, and are gathered into sorted runs.
// A read sees all changes before it.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "state/statistics.h"
#include "state/tier.h"

namespace millrace {

class BufferedTier {
 public:
  BufferedTier(std::shared_ptr<Tier> tier, StateStatistics& statistics);

  // How many bytes are gathered before they are written.
  void set_capacity(size_t capacity) { capacity_ = capacity; }

  // Copies the bytes.
  void Change(TierChange::Kind kind, std::string_view key, std::string_view value = {});
  // Writes what was gathered, and returns the tier.
  Tier& Commit();
  // Tells that the changes until the next Commit are of later key groups.
  void EndKeyGroup();

  void Get(std::span<const std::string_view> keys, const Tier::Found& found);
  void Scan(std::string_view prefix, std::string_view from, const TierReader::Visit& visit);

 private:
  struct Pending {
    std::string_view key() const { return {bytes, key_size}; }
    char* value() const { return bytes + key_size; }

    uint64_t prefix;  // Orders most keys without a look at them.
    char* bytes;
    uint32_t key_size;
    uint32_t value_size;
    uint32_t sequence;
    TierChange::Kind kind;
  };

  // Sorts the pending changes, and makes one of all those to the same key.
  std::vector<TierChange> Consolidate();
  void WritePending(TierWrite extent);

  const std::shared_ptr<Tier> tier_;
  StateStatistics& statistics_;
  size_t capacity_ = 0;
  size_t used_ = 0;
  std::unique_ptr<Arena> arena_ = std::make_unique<Arena>();
  std::vector<Pending> pending_;
};

}  // namespace millrace
