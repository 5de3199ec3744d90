#include "columnar/ipc/inflater.h"

#include <arrow/result.h>
#include <arrow/util/compression.h>

#include "columnar/ipc/unsure.h"
#include "core/unaligned.h"

namespace millrace::ipc {
namespace {

// In place of a length: the writer found that compressing did not pay.
constexpr int64_t kStoredPlain = -1;

}  // namespace

std::string_view Inflater::Inflate(Compression compression, std::string_view buffer) {
  if (buffer.empty()) return buffer;
  Require(buffer.size() >= sizeof(int64_t));
  const auto size = Load<int64_t>(buffer.data());
  buffer.remove_prefix(sizeof(int64_t));
  if (size == kStoredPlain) return buffer;
  if (size == 0) return {};
  Require(static_cast<uint64_t>(size) <= kMaxBytes - bytes_);
  bytes_ += size;

  char* plain = arena_.AllocateAligned(size);
  arrow::util::Decompressor& decompressor = Ready(compression);
  const auto input_size = static_cast<int64_t>(buffer.size());
  const auto result =
      decompressor.Decompress(input_size, reinterpret_cast<const uint8_t*>(buffer.data()), size,
                              reinterpret_cast<uint8_t*>(plain));
  Require(result.ok() && decompressor.IsFinished() && result->bytes_read == input_size &&
          result->bytes_written == size);
  return {plain, static_cast<size_t>(size)};
}

void Inflater::Reset() {
  arena_.Reset();
  bytes_ = 0;
}

arrow::util::Decompressor& Inflater::Ready(Compression compression) {
  auto& decompressor = decompressors_[static_cast<size_t>(compression)];
  if (decompressor == nullptr) {
    const auto codec = arrow::util::Codec::Create(compression == Compression::kZstd
                                                      ? arrow::Compression::ZSTD
                                                      : arrow::Compression::LZ4_FRAME);
    Require(codec.ok());
    const auto made = (*codec)->MakeDecompressor();
    Require(made.ok());
    decompressor = *made;
  }
  Require(decompressor->Reset().ok());
  return *decompressor;
}

}  // namespace millrace::ipc
