#include "formats/message_encoder.h"

#include <algorithm>

#include "core/errors.h"

namespace millrace {
namespace {

constexpr size_t kEnoughBytes = size_t{2} << 20;

}  // namespace

MessageEncoder::MessageEncoder(const Json& config)
    : spec_(CodecSpec::FromJson(config)),
      fields_(config["fields"].AsInts()),
      encoder_(MakeEncoder(config["codec"].AsString(), spec_)) {
  MILLRACE_CHECK(fields_.size() == spec_.row_type.children.size(), "a format has other fields");
  for (const Json& lesson : config["lessons"].items()) Learn(lesson);
}

std::span<const MessageEncoder::Message> MessageEncoder::Encode(const Batch& batch,
                                                                uint32_t first) {
  const auto exists = [&](int field) { return static_cast<uint32_t>(field) < batch.column_count; };
  MILLRACE_CHECK(first < batch.size && std::ranges::all_of(fields_, exists),
                 "a batch lacks a row or a field to encode");
  arena_.Reset();
  bytes_.Clear();
  messages_.clear();
  Batch projected = Batch::Of(batch.Project(fields_, arena_), batch.size);
  projected.kinds = batch.kinds;
  for (uint32_t row = first; row < batch.size && bytes_.size() < kEnoughBytes; ++row) {
    messages_.push_back(EncodeRow(projected, row));
    if (messages_.back().size == Message::kUnsure) break;
  }
  return messages_;
}

MessageEncoder::Message MessageEncoder::EncodeRow(const Batch& batch, uint32_t row) {
  const size_t start = bytes_.size();
  Encoder::Result result;
  try {
    result = encoder_->Encode(batch, row, bytes_, arena_);
  } catch (const ByteBuffer::TooLarge&) {
    result = Encoder::Result::kUnsure;
  }
  if (result == Encoder::Result::kMessage) {
    return {static_cast<int32_t>(start), static_cast<int32_t>(bytes_.size() - start)};
  }
  bytes_.Truncate(start);
  return {static_cast<int32_t>(start),
          result == Encoder::Result::kNull ? Message::kNull : Message::kUnsure};
}

}  // namespace millrace
