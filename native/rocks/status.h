// RocksDB's failures, as exceptions.
#pragma once

#include <rocksdb/status.h>

#include <string>
#include <string_view>

#include "core/errors.h"

namespace millrace {

// `action` completes "RocksDB could not".
inline void Require(const rocksdb::Status& status, std::string_view action) {
  if (status.ok()) return;
  throw UserError("java.io.IOException",
                  "Millrace's RocksDB could not " + std::string(action) + ". " + status.ToString());
}

}  // namespace millrace
