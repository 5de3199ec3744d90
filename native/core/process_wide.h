// What must exist once in the process. A side library has a copy of all else in core, and takes
// these from libmillrace.so, which exports them.
#pragma once

#include <cstdint>
#include <memory>

namespace millrace {

class MemoryBudget;

namespace process_wide {

// The `nulls` of every absent column, by which it is known.
[[gnu::visibility("default")]] uint8_t* AbsentNulls();
[[gnu::visibility("default")]] std::shared_ptr<MemoryBudget>& ThreadBudget();

}  // namespace process_wide
}  // namespace millrace
