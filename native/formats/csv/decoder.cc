#include "formats/csv/decoder.h"

#include <simdjson.h>

#include "formats/csv/record_decoder.h"
#include "functions/text.h"

namespace millrace::csv {
namespace {

// Jackson decodes at least so many characters at a time.
constexpr size_t kJacksonBufferSize = 4000;

// Jackson fails if a buffer, other than one at the first byte, starts outside ASCII within a
// message's last three bytes.
bool MayFailAtLastCharacter(std::string_view message) {
  const size_t mark = ByteOrderMarkSize(message);
  return (message.size() > kJacksonBufferSize || (mark != 0 && message.size() <= mark + 3)) &&
         !IsAscii(message.substr(message.size() - 3));
}

class MessageReader final : public Decoder {
 public:
  MessageReader(const CodecSpec& spec, DecodedRows& rows) : records_(spec, rows) {}

  // Flink reads the first record, and ignores what follows.
  bool Decode(std::string_view message) override {
    if (message.size() > kMaxRecordBytes || LooksWide(message)) return false;
    if (!IsAscii(message) &&
        (!simdjson::validate_utf8(message) || MayFailAtLastCharacter(message))) {
      return false;
    }
    Scanner& scanner = records_.scanner();
    const char* const end = message.data() + message.size();
    const char* const at = scanner.FindRecord(message.data() + ByteOrderMarkSize(message), end);
    return at == end ? records_.ignores_errors() : records_.Decode(scanner.Scan(at, end));
  }

  bool DecodeNull() override { return true; }

 private:
  RecordDecoder records_;
};

}  // namespace

std::unique_ptr<Decoder> MakeDecoder(const CodecSpec& spec, DecodedRows& rows) {
  return std::make_unique<MessageReader>(spec, rows);
}

}  // namespace millrace::csv
