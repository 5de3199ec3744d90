// The constants of docs/checkpoint-format.md. Stored snapshots depend on every one of them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/unaligned.h"

namespace millrace {

inline constexpr uint32_t kSectionMagic = 0x53524C4D;  // "MLRS"
inline constexpr uint32_t kSnapshotVersion = 1;
inline constexpr uint32_t kLargestFrame = 16 << 20;

enum class FrameKind : uint32_t { kEnd = 0, kTable = 1, kRecords = 2 };  // NOLINT(*-enum-size)

// The format's `bytes`.
inline void AppendBytes(std::string_view bytes, std::string& to) {
  AppendWord(static_cast<uint32_t>(bytes.size()), to);
  to += bytes;
}

// Why a snapshot is refused, as the end of a sentence about it.
inline std::string NewerVersionProblem(uint32_t version) {
  return "has format version " + std::to_string(version) + ", which is newer than version " +
         std::to_string(kSnapshotVersion) + " of this jar. Use the jar that wrote it";
}
inline std::string OtherMaxParallelismProblem(uint32_t stored, uint32_t wanted) {
  return "was taken with a max parallelism of " + std::to_string(stored) + ", not " +
         std::to_string(wanted);
}

}  // namespace millrace
