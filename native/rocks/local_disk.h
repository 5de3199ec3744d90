// The local disk as our RocksDB sees it. After a crash or a failed write, state comes from a
// checkpoint, whose files are verified. So nothing waits for fsync, and a full disk is final.
#pragma once

#include <rocksdb/env.h>

namespace millrace {

// Never destroyed: RocksDB's threads may use it while the process exits.
rocksdb::Env* LocalDisk();

}  // namespace millrace
