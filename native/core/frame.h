// A batch as the bytes that cross Flink's network. Both ends run the same build, and no frame is
// ever stored (unaligned checkpoints make the edges carry rows), so the form may change freely.
#pragma once

#include <span>

#include "core/arena.h"
#include "core/batch.h"

namespace millrace {

// The frame for the given rows of `batch`, in `arena`. Absent columns take no room per row, and
// most strings that several rows share are sent once.
std::span<const char> EncodeFrame(const Batch& batch, Selection rows, Arena& arena);

// The batch points into `frame`, which must be aligned to 16 bytes.
Batch DecodeFrame(std::span<char> frame, Arena& arena);

}  // namespace millrace
