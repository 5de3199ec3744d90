// The local disk, without fsync. After a crash, state comes from a checkpoint, whose files are
// verified, so waiting for the disk would only stall the task.
#pragma once

#include <rocksdb/env.h>

namespace millrace {

// Never destroyed: RocksDB's threads may use it while the process exits.
rocksdb::Env* UnsyncedEnv();

}  // namespace millrace
