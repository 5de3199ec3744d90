// Works through the records of a file, a chunk at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/json.h"

namespace millrace {

class RecordCursor {
 public:
  // The order is that of FileDecoder.Stop in Java.
  enum class Stop : uint8_t {
    kFullBatch,
    kEndOfChunk,
    kRecordForFlink,  // The cursor is behind that record.
    kFileForFlink,    // Nothing more of this split can be decoded.
  };

  virtual ~RecordCursor() = default;

  // `text` is the rest() of the chunk before, unless this is a split's first, and then the chunk.
  // It may be written to, and is followed by kMessagePadding.
  virtual void Begin(std::span<char> text, bool first, bool last) = 0;
  // Adds to the rows that the cursor was made for, until they are `batch_size` or more.
  virtual Stop Decode(uint32_t batch_size) = 0;

  // After kEndOfChunk, the start of a record that goes on in the next chunk.
  virtual std::string_view rest() const { return {}; }
  // After kRecordForFlink.
  virtual std::string_view record() const = 0;
  virtual void Learn(const Json& /*lesson*/) {}
};

}  // namespace millrace
