// Gives the C heap's free pages back to the system. RocksDB's blocks and buffers come and go on
// several threads, and glibc keeps what each of them has freed: resident, but in no budget.
#pragma once

namespace millrace {

// Skips its work whenever that would take more than a hundredth of the time. Any thread may call.
void TrimHeap();

}  // namespace millrace
