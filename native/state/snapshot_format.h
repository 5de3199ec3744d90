// The constants of docs/checkpoint-format.md. Stored snapshots depend on every one of them.
#pragma once

#include <cstdint>

namespace millrace {

inline constexpr uint32_t kSectionMagic = 0x53524C4D;  // "MLRS"
inline constexpr uint32_t kSnapshotVersion = 1;
inline constexpr uint32_t kLargestFrame = 16 << 20;

enum class FrameKind : uint32_t { kEnd = 0, kTable = 1, kRecords = 2 };  // NOLINT(*-enum-size)

}  // namespace millrace
