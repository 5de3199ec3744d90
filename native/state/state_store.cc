#include "state/state_store.h"

#include "core/errors.h"
#include "state/record_reader.h"
#include "state/snapshot_writer.h"

namespace millrace {
namespace {

constexpr uint32_t kLargestMaxParallelism = 1 << 15;

}  // namespace

StateStore::StateStore(uint32_t first_key_group, uint32_t last_key_group, uint32_t max_parallelism)
    : StateRegistry({first_key_group, last_key_group, max_parallelism}) {
  MILLRACE_CHECK(first_key_group <= last_key_group && last_key_group < max_parallelism &&
                     max_parallelism <= kLargestMaxParallelism,
                 "the key groups are not a range within the max parallelism");
}

std::unique_ptr<Snapshot> StateStore::TakeSnapshot() {
  EndBatch();
  SnapshotWriter writer(key_groups(), pool());
  for (const auto& table : tables()) {
    writer.BeginTable(Describe({table->schema(), table->record_kind()}));
    table->Save(writer);
  }
  return writer.Finish();
}

void StateStore::RestoreKeyGroup(uint32_t key_group, ByteSource& source) {
  RecordReader in(source, key_group, key_groups().max_parallelism);
  while (const auto description = in.NextTable()) {
    Table& table = *tables()[MatchDescription(*description, DeclaredTables(), in)];
    for (size_t records = 1; in.HasRecords(); ++records) {
      table.Restore(in);
      if (records % kMaxBatchRows == 0) EndBatch();
    }
    EndBatch();
  }
}

std::vector<DeclaredTable> StateStore::DeclaredTables() const {
  std::vector<DeclaredTable> declared;
  for (const auto& table : tables()) declared.push_back({table->schema(), table->record_kind()});
  return declared;
}

}  // namespace millrace
