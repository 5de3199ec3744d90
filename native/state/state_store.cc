#include "state/state_store.h"

#include <algorithm>
#include <array>

#include "core/errors.h"
#include "state/record_reader.h"
#include "state/snapshot_writer.h"

namespace millrace {
namespace {

constexpr uint32_t kLargestMaxParallelism = 1 << 15;

std::string FirstLine(const std::string& text) { return text.substr(0, text.find('\n')); }

// The line of `text` that holds position `at`.
std::string LineAt(const std::string& text, size_t at) {
  return FirstLine(text.substr(at == 0 ? 0 : text.rfind('\n', at - 1) + 1));
}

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
    writer.BeginTable(Describe(*table));
    table->Save(writer);
  }
  return writer.Finish();
}

void StateStore::RestoreKeyGroup(uint32_t key_group, ByteSource& source) {
  RecordReader in(source, key_group, key_groups().max_parallelism);
  while (const auto description = in.NextTable()) {
    Table& table = Match(*description, in);
    for (size_t records = 1; in.HasRecords(); ++records) {
      table.Restore(in);
      if (records % kMaxBatchRows == 0) EndBatch();
    }
    EndBatch();
  }
}

std::string StateStore::Describe(const Table& table) {
  static constexpr std::array kKinds = {"value", "list", "map", "timers"};
  const TableSchema& schema = table.schema();
  return schema.name + "\nstate: " + kKinds.at(static_cast<size_t>(schema.kind)) +
         "\nkey: " + schema.key.ToString() +
         "\nnamespace: " + (schema.has_namespace ? "BIGINT" : "void") +
         "\nmap key: " + (schema.map_key ? schema.map_key->ToString() : "none") +
         "\nvalue: " + schema.value.ToString() + "\nrecords: " + std::string(table.record_kind()) +
         "\nencoding: " + schema.encoding +
         "\nfixed bytes: " + std::to_string(schema.shape.fixed_size) +
         "\nblobs: " + std::to_string(schema.shape.blob_count) + "\n";
}

Table& StateStore::Match(const std::string& description, const RecordReader& in) const {
  const std::string name = FirstLine(description);
  for (const auto& table : tables()) {
    const std::string declared = Describe(*table);
    if (declared == description) return *table;
    if (table->schema().name != name) continue;
    const size_t at = std::ranges::mismatch(declared, description).in1 - declared.begin();
    in.Refuse("has table '" + name + "' with '" + LineAt(description, at) +
              "', where this query has '" + LineAt(declared, at) + "'");
  }
  in.Refuse("has table '" + name + "', which this operator does not have");
}

}  // namespace millrace
