#include "columnar/writing/compressor.h"

#include <arrow/util/compression.h>
#include <parquet/exception.h>

#include <array>

namespace millrace::writing {

// parquet-java's defaults, which are not Arrow's.
int CodecLevel(const WriteSpec& spec) {
  if (spec.codec == Codec::kZstd) return spec.codec_level.value_or(3);
  if (spec.codec == Codec::kGzip) return spec.codec_level.value_or(6);
  return arrow::util::kUseDefaultCompressionLevel;
}

arrow::Compression::type ArrowCodec(Codec codec) {
  using enum arrow::Compression::type;
  return std::array{UNCOMPRESSED, SNAPPY, GZIP, ZSTD, LZ4}[static_cast<size_t>(codec)];
}

Compressor::Compressor(const WriteSpec& spec) {
  PARQUET_ASSIGN_OR_THROW(codec_,
                          arrow::util::Codec::Create(ArrowCodec(spec.codec), CodecLevel(spec)));
}

Compressor::~Compressor() = default;

std::string_view Compressor::Compress(std::string_view page) {
  if (codec_ == nullptr) return page;
  const auto* input = reinterpret_cast<const uint8_t*>(page.data());
  const int64_t room = codec_->MaxCompressedLen(page.size(), input);
  char* output = output_.Reserve(room);
  PARQUET_ASSIGN_OR_THROW(const int64_t size, codec_->Compress(page.size(), input, room,
                                                               reinterpret_cast<uint8_t*>(output)));
  return {output, static_cast<size_t>(size)};
}

}  // namespace millrace::writing
