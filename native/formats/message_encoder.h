// Batches to messages of any format.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/arena.h"
#include "core/batch.h"
#include "core/json.h"
#include "formats/byte_buffer.h"
#include "formats/codec.h"

namespace millrace {

class MessageEncoder {
 public:
  // Java reads these in place.
  struct Message {
    static constexpr int32_t kNull = -1;
    static constexpr int32_t kUnsure = -2;

    int32_t start;  // In bytes().
    int32_t size;   // Or one of the above.
  };

  // Reads what MessageEncoder.java writes. Throws CodecRefusal.
  explicit MessageEncoder(const Json& config);

  // Encodes rows from `first` on, and stops after a few megabytes or after a row that is for Flink.
  // Gives at least one message. All is valid until the next call.
  std::span<const Message> Encode(const Batch& batch, uint32_t first);
  const char* bytes() const { return bytes_.data(); }

  void Learn(const Json& lesson) { encoder_->Learn(lesson); }

 private:
  Message EncodeRow(const Batch& batch, uint32_t row);

  const CodecSpec spec_;
  const std::vector<int> fields_;
  const std::unique_ptr<Encoder> encoder_;
  Arena arena_;
  ByteBuffer bytes_;
  std::vector<Message> messages_;
};

}  // namespace millrace
