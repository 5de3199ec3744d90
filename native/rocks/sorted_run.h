// Ascending changes that go straight into table files, which RocksDB then adopts. That saves the
// write buffer's skip list, and the second pass that would flush it.
#pragma once

#include <rocksdb/db.h>
#include <rocksdb/sst_file_writer.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "state/tier.h"

namespace millrace {

class SortedRun {
 public:
  // The files are made in the database's folder.
  explicit SortedRun(rocksdb::DB& db) : db_(db) {}

  bool IsBefore(std::string_view key) const { return last_key_ < key; }
  // Requires: there are changes, and the run is before them.
  void Append(std::span<const TierChange> changes);
  // Only now does the database see the changes. The run is then of no more use.
  void Ingest();

 private:
  void FinishFile();

  rocksdb::DB& db_;
  std::vector<std::string> files_;
  std::unique_ptr<rocksdb::SstFileWriter> writer_;
  std::string last_key_;
};

}  // namespace millrace
