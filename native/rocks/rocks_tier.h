// The tier on RocksDB. It keeps no log, since a checkpoint is what survives a failure.
// Flink counterpart: the database of a RocksDBKeyedStateBackend, with one column family.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "rocks/prefix_filter.h"
#include "rocks/rocks_memory.h"
#include "rocks/rocks_options.h"
#include "rocks/scanner.h"
#include "rocks/sorted_run.h"
#include "state/tier.h"

namespace millrace {

class RocksTier final : public Tier {
 public:
  // Opens the checkpoint in `folder`, or starts empty if there is no such folder. The folder is
  // deleted when the tier and its frozen readers are gone, or if this throws.
  RocksTier(const std::string& folder, const RocksSettings& settings,
            std::shared_ptr<RocksMemory> memory);

  void Scan(std::string_view prefix, std::string_view from, const Visit& visit) override;
  void Get(std::span<const std::string_view> keys, const Found& found) override;
  void Write(std::span<const TierChange> changes, TierWrite extent) override;
  std::unique_ptr<TierReader> Freeze() override;
  void Expire(uint16_t table, int64_t ttl) override;

  // Makes `folder`, with the records as they are now. Its `.sst` files are hard links, and such a
  // name always stands for the same bytes, also in a tier that is opened from the folder.
  void Checkpoint(const std::string& folder);
  // Deletes all other key groups. Both ends are included.
  void KeepKeyGroups(uint32_t first, uint32_t last);

 private:
  class Database;
  class Frozen;

  rocksdb::DB& db() const;
  bool MayHave(std::string_view prefix) const;
  void WriteToBuffer(std::span<const TierChange> changes);
  void DeleteKeyGroups(uint32_t first, uint32_t end);
  // Makes all writes readable.
  void EndRun();

  const std::shared_ptr<Database> database_;
  Scanner scanner_;
  uint32_t scans_ = 0;
  std::optional<PrefixFilter> written_;  // Only if the tier started empty.
  // Stays open for as long as writes ascend and nobody reads, so that they make few files.
  std::optional<SortedRun> run_;
};

}  // namespace millrace
