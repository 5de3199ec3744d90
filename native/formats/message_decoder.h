// Messages of any format to batches.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/batch.h"
#include "core/json.h"
#include "formats/codec.h"
#include "formats/decoded_rows.h"

namespace millrace {

class MessageDecoder {
 public:
  // Java reads it in place.
  struct Result {
    Batch batch;
    const uint32_t* origins = nullptr;  // For each row, the position of its message.
    uint32_t consumed = 0;
    bool unsure = false;  // The message behind those is one for Flink.
  };

  // Reads what MessageDecoder.java writes. Throws CodecRefusal.
  explicit MessageDecoder(const Json& config);

  // Decodes messages from the first on, until the batch is full or one is for Flink. A null message
  // has no address. The result points into the messages, and is valid until the next call.
  // Requires: kMessagePadding follows each.
  const Result& Decode(std::span<const std::string_view> messages);
  const Result& last_result() const { return result_; }

  void Learn(const Json& lesson) { decoder_->Learn(lesson); }

 private:
  const CodecSpec spec_;
  const uint32_t batch_size_;
  DecodedRows rows_;
  const std::unique_ptr<Decoder> decoder_;
  std::vector<uint32_t> origins_;
  Result result_;
};

}  // namespace millrace
