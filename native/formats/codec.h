// What a wire format implements. It knows nothing of where its messages come from or go.
// Flink counterparts: DeserializationSchema and SerializationSchema.
//
// Exact by construction: a codec takes a message or a row only if it is certain of what Flink makes
// of it, and the caller gives any other to Flink's own. So no codec fails or imitates an error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string_view>

#include "core/batch.h"
#include "core/json.h"
#include "core/settings.h"
#include "core/type.h"
#include "formats/byte_buffer.h"
#include "formats/decoded_rows.h"

namespace millrace {

// So many readable bytes follow each message. The first is a line feed.
inline constexpr size_t kMessagePadding = 64;
// No codec is made for a type that is nested deeper.
inline constexpr int kMaxCodecNesting = 64;

// It outlives the codec that is made from it.
struct CodecSpec {
  // Reads what Codec.java writes. Throws CodecRefusal.
  static CodecSpec FromJson(const Json& config);

  Type row_type;
  Json settings;  // From the format's Java class.
  JvmTraits jvm;
};

// Thrown while a codec is made, if it can do nothing with the spec. EXPLAIN shows the reason, a
// lower-case phrase.
class CodecRefusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Decoder {
 public:
  virtual ~Decoder() = default;

  // Adds the message's rows, if any, to those that the decoder was made for. They may point into
  // the message. Returns false if it is unsure or finds no room; the caller then drops what it has
  // added. The same message may come again, and one that was decoded may still go to Flink.
  virtual bool Decode(std::string_view message) = 0;
  // The same for a message that is null.
  virtual bool DecodeNull() { return false; }
  // May spare a reader of lines the search for a message's end. Does what Decode does, and returns
  // the position of the line feed. After nullptr the caller drops what it added, and calls Decode.
  virtual const char* DecodeLine(const char* /*line*/) { return nullptr; }
  // Takes what the format's Tutor has found out.
  virtual void Learn(const Json& /*lesson*/) {}
};

class Encoder {
 public:
  enum class Result : uint8_t { kMessage, kNull, kUnsure };

  virtual ~Encoder() = default;

  // Appends the row's message to `out`. The caller drops it unless the result is kMessage.
  // `scratch` is reset from time to time, between rows.
  virtual Result Encode(const Batch& batch, uint32_t row, ByteBuffer& out, Arena& scratch) = 0;
  virtual void Learn(const Json& /*lesson*/) {}
};

// Of the format that codecs.cc lists under `name`. Both throw CodecRefusal.
std::unique_ptr<Decoder> MakeDecoder(std::string_view name, const CodecSpec& spec,
                                     DecodedRows& rows);
std::unique_ptr<Encoder> MakeEncoder(std::string_view name, const CodecSpec& spec);

}  // namespace millrace
