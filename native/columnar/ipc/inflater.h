// Decompresses the buffers of Arrow IPC messages. A log batch may have only a few rows, so the
// codecs' contexts are kept: making one costs more than a small buffer does.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "core/arena.h"

namespace arrow::util {
class Decompressor;
}  // namespace arrow::util

namespace millrace::ipc {

// The values are those of Arrow's CompressionType.
enum class Compression : uint8_t { kLz4Frame, kZstd };

class Inflater {
 public:
  // Of all that is decompressed between two calls of Reset.
  static constexpr size_t kMaxBytes = size_t{256} << 20;

  // `buffer` starts with its plain length. The result may be a part of it. Throws Unsure.
  std::string_view Inflate(Compression compression, std::string_view buffer);

  // Ends the life of all results.
  void Reset();

 private:
  arrow::util::Decompressor& Ready(Compression compression);

  std::array<std::shared_ptr<arrow::util::Decompressor>, 2> decompressors_;
  Arena arena_;
  size_t bytes_ = 0;
};

}  // namespace millrace::ipc
