#include "columnar/writing/compressor.h"

#include <arrow/util/compression.h>
#include <parquet/exception.h>

#include <array>
#include <string>

#include "core/varint.h"

namespace millrace::writing {
namespace {

constexpr size_t kTellingPage = 64 << 10;
constexpr int kPagesBetweenTrials = 7;

// What makes `size` bytes valid Snappy: their count, and the tag of one literal.
std::string SnappyFrame(size_t size) {
  char count[kMaxVarintBytes];
  std::string frame(count, PutVarint(size, count));
  frame += static_cast<char>(63 << 2);
  AppendWord(static_cast<uint32_t>(size - 1), frame);
  return frame;
}

PageBuffer Join(std::string_view first, std::string_view second, std::string_view third) {
  PageBuffer joined;
  joined.Reserve(first.size() + second.size() + third.size());
  for (const std::string_view part : {first, second, third}) joined.Append(part);
  return joined;
}

}  // namespace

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

Compressor::Compressor(const WriteSpec& spec) : is_snappy_(spec.codec == Codec::kSnappy) {
  PARQUET_ASSIGN_OR_THROW(codec_,
                          arrow::util::Codec::Create(ArrowCodec(spec.codec), CodecLevel(spec)));
}

Compressor::~Compressor() = default;

PageBuffer Compressor::Compress(std::string_view page, size_t kept, History& history) {
  const std::string_view levels = page.substr(0, kept);
  const std::string_view rest = page.substr(kept);
  if (codec_ == nullptr || rest.empty()) return Join(levels, {}, rest);
  const bool may_frame = is_snappy_ && rest.size() >= kTellingPage;
  if (may_frame && history.pages_to_frame > 0) {
    --history.pages_to_frame;
    return Join(levels, SnappyFrame(rest.size()), rest);
  }
  const std::string_view compressed = Run(rest);
  if (may_frame && compressed.size() > rest.size() - rest.size() / 32) {
    history.pages_to_frame = kPagesBetweenTrials;
  }
  return Join(levels, {}, compressed);
}

std::string_view Compressor::Run(std::string_view bytes) {
  const auto* input = reinterpret_cast<const uint8_t*>(bytes.data());
  const int64_t room = codec_->MaxCompressedLen(bytes.size(), input);
  char* output = output_.Reserve(room);
  PARQUET_ASSIGN_OR_THROW(const int64_t size, codec_->Compress(bytes.size(), input, room,
                                                               reinterpret_cast<uint8_t*>(output)));
  return {output, static_cast<size_t>(size)};
}

}  // namespace millrace::writing
