#include "rocks/rocks_options.h"

#include <rocksdb/convenience.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/merge_operator.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/table.h>

#include "core/unaligned.h"
#include "rocks/local_disk.h"
#include "rocks/status.h"
#include "state/tier_key.h"

namespace millrace {
namespace {

// TierChange::Kind::kAdd.
class AddCounts final : public rocksdb::AssociativeMergeOperator {
 public:
  const char* Name() const override { return "millrace.AddCounts"; }

  bool Merge(const rocksdb::Slice&, const rocksdb::Slice* old, const rocksdb::Slice& added,
             std::string* sum, rocksdb::Logger*) const override {
    sum->assign(added.data(), added.size());
    if (old == nullptr) return true;
    if (old->size() < sizeof(uint32_t) || added.size() < sizeof(uint32_t)) return false;
    Store<uint32_t>(sum->data(), Load<uint32_t>(old->data()) + Load<uint32_t>(added.data()));
    return true;
  }
};

rocksdb::BlockBasedTableOptions TableDefaults() {
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  table.whole_key_filtering = true;
  // In parts, so that a miss stays cheap when the filters outgrow the cache.
  table.index_type = rocksdb::BlockBasedTableOptions::kTwoLevelIndexSearch;
  table.partition_filters = true;
  table.optimize_filters_for_memory = true;
  table.cache_index_and_filter_blocks = true;
  // A portable build of RocksDB computes its default, CRC-32C, without the CPU's instruction.
  table.checksum = rocksdb::kXXH3;
  return table;
}

rocksdb::Options Defaults(const RocksMemory& memory) {
  rocksdb::Options options;
  options.write_buffer_size = memory.write_buffer_size();
  options.memtable_prefix_bloom_size_ratio = 0.02;
  options.memtable_whole_key_filtering = true;
  options.compression = rocksdb::kLZ4Compression;
  // A write-back is one run over all keys, so a level would be rewritten whole for every few.
  options.compaction_style = rocksdb::kCompactionStyleUniversal;
  options.level0_file_num_compaction_trigger = 6;
  options.compaction_options_universal.min_merge_width = 4;
  options.compaction_options_universal.size_ratio = 20;
  options.compaction_options_universal.max_size_amplification_percent = 100;
  options.writable_file_max_buffer_size = size_t{256} << 10;
  options.level_compaction_dynamic_level_bytes = true;
  options.max_manifest_file_size = size_t{1} << 20;  // Every checkpoint uploads it.
  options.max_file_opening_threads = 1;
  options.allow_fallocate = false;
  options.avoid_flush_during_shutdown = true;
  options.info_log_level = rocksdb::WARN_LEVEL;
  options.max_log_file_size = size_t{25} << 20;
  options.keep_log_file_num = 4;
  options.stats_dump_period_sec = 0;
  options.stats_persist_period_sec = 0;
  return options;
}

}  // namespace

rocksdb::Options MakeRocksOptions(const RocksSettings& settings, const RocksMemory& memory) {
  const rocksdb::ConfigOptions strict;
  rocksdb::BlockBasedTableOptions table;
  Require(GetBlockBasedTableOptionsFromString(strict, TableDefaults(), settings.table, &table),
          "take the options " + settings.table);
  table.block_cache = memory.block_cache();

  rocksdb::Options options;
  Require(GetOptionsFromString(strict, Defaults(memory), settings.database, &options),
          "take the options " + settings.database);
  options.env = LocalDisk();
  options.write_buffer_manager = memory.write_buffers();
  options.table_factory.reset(NewBlockBasedTableFactory(table));
  options.prefix_extractor.reset(rocksdb::NewFixedPrefixTransform(kTierPrefixSize));
  options.merge_operator = std::make_shared<AddCounts>();
  return options;
}

}  // namespace millrace
