#include "formats/message_decoder.h"

#include <algorithm>

#include "core/demand.h"

namespace millrace {
namespace {

// The rows of one message stay together, however small the batches are meant to be.
constexpr uint32_t kLeastCapacity = 1024;

}  // namespace

MessageDecoder::MessageDecoder(const Json& config)
    : spec_(CodecSpec::FromJson(config)),
      batch_size_(config["batchSize"].AsInt()),
      rows_(spec_.row_type, Demand::FromJson(config["demand"]),
            std::max(batch_size_, kLeastCapacity)),
      decoder_(MakeDecoder(config["codec"].AsString(), spec_, rows_)),
      origins_(rows_.capacity()) {
  for (const Json& lesson : config["lessons"].items()) Learn(lesson);
}

const MessageDecoder::Result& MessageDecoder::Decode(std::span<const std::string_view> messages) {
  rows_.Reset();
  result_ = {};
  uint32_t next = 0;
  for (; next < messages.size() && !rows_.IsFull(batch_size_); ++next) {
    const std::string_view message = messages[next];
    const uint32_t first = rows_.size();
    if (!(message.data() == nullptr ? decoder_->DecodeNull() : decoder_->Decode(message))) {
      rows_.Truncate(first);
      result_.unsure = first == 0 || !rows_.overflowed();
      break;
    }
    for (uint32_t row = first; row < rows_.size(); ++row) origins_[row] = next;
  }
  result_.batch = rows_.Finish();
  result_.origins = origins_.data();
  result_.consumed = next;
  return result_;
}

}  // namespace millrace
