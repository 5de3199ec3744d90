// TierReader::Scan over RocksDB. Making an iterator costs more than a seek, so they are kept.
#pragma once

#include <rocksdb/db.h>

#include <memory>
#include <string>
#include <string_view>

#include "state/tier.h"

namespace millrace {

class Scanner {
 public:
  Scanner(rocksdb::DB& db, rocksdb::ReadOptions options);
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  // Sees the records as they were at some time since the last Reset.
  void Scan(std::string_view prefix, std::string_view from, const TierReader::Visit& visit);
  // Also lets go of the files and write buffers of that time.
  void Reset();

 private:
  rocksdb::Iterator& IteratorFor(std::string_view prefix);

  rocksdb::DB& db_;
  rocksdb::ReadOptions options_;
  std::string end_;
  rocksdb::Slice bound_;  // Of `end_`. The iterators point at it.
  std::unique_ptr<rocksdb::Iterator> filtered_;
  std::unique_ptr<rocksdb::Iterator> unfiltered_;
};

}  // namespace millrace
