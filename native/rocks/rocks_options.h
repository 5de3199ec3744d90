// How RocksDB is set up for the tier's keys and its pattern of access.
#pragma once

#include <rocksdb/options.h>

#include <string>

#include "rocks/rocks_memory.h"

namespace millrace {

// The user's departures from our defaults, each in RocksDB's own form: "name=value;name=value".
struct RocksSettings {
  std::string database;
  std::string table;
};

rocksdb::Options MakeRocksOptions(const RocksSettings& settings, const RocksMemory& memory);

}  // namespace millrace
