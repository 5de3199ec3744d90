// What rows cost on their way into a job, between its tasks and out of it.
#include <algorithm>
#include <span>

#include "core/errors.h"
#include "core/frame.h"
#include "costs/kernels.h"
#include "expr/testing/rex.h"
#include "formats/message_decoder.h"
#include "formats/message_encoder.h"

namespace millrace {
namespace {

Json JsonCodec(const Bids& bids, const std::string& members) {
  return Json::Parse(R"({"codec": "json", "jvmVersion": 17, "batchSize": 1024, "settings": {
      "isoTimestamps": false, "failOnMissingField": false, "tree": false, "bigDecimals": false,
      "plainDecimals": false, "ignoreNullFields": false, "nullKeyLiteral": "null",
      "nullKeyMode": "FAIL"}, "type": )" +
                     RowOf(bids.fields) + "," + members + "}");
}

// Returns the messages, each with its padding.
Texts CountEncoding(const Bids& bids) {
  MessageEncoder encoder(JsonCodec(bids, R"("fields": [0, 1, 2, 3, 4, 5, 6])"));
  Texts padded;
  for (const Batch& batch : bids.batches) {
    for (const MessageEncoder::Message& message : encoder.Encode(batch, 0)) {
      MILLRACE_CHECK(message.size > 0, "the encoder has left a row to Flink");
      padded.emplace_back(encoder.bytes() + message.start, message.size)
          .append(kMessagePadding, '\n');
    }
  }
  MILLRACE_CHECK(padded.size() == Bids::kRows, "the encoder has cut a batch");
  Count("json-encode", [&] {
    size_t messages = 0;
    for (const Batch& batch : bids.batches) messages += encoder.Encode(batch, 0).size();
    return messages;
  });
  return padded;
}

void CountDecoding(std::string_view kernel, const Json& config, const Texts& padded) {
  std::vector<std::string_view> messages;
  for (const std::string& text : padded) {
    messages.emplace_back(text.data(), text.size() - kMessagePadding);
  }
  MessageDecoder decoder(config);
  Count(kernel, [&] {
    size_t rows = 0;
    for (std::span rest(messages); !rest.empty();) {
      const MessageDecoder::Result& result = decoder.Decode(rest);
      MILLRACE_CHECK(!result.unsure, "the decoder has left a message to Flink");
      rows += result.batch.size;
      rest = rest.subspan(result.consumed);
    }
    return rows;
  });
}

void CountExchange(const Bids& bids) {
  std::vector<uint32_t> shuffled(Bids::kBatchRows);
  for (uint32_t row = 0; row < Bids::kBatchRows; ++row) {
    shuffled[row] = row * 7 % Bids::kBatchRows;
  }
  Arena arena;
  Count("exchange", [&] {
    size_t rows = 0;
    for (const Batch& batch : bids.batches) {
      arena.Reset();
      const std::span<const char> frame = EncodeFrame(batch, shuffled, arena);
      rows += DecodeFrame({const_cast<char*>(frame.data()), frame.size()}, arena).size;
    }
    return rows;
  });
}

}  // namespace

void CountEdges(const Bids& bids) {
  const Texts messages = CountEncoding(bids);
  CountDecoding("json-decode", JsonCodec(bids, R"("demand": true)"), messages);
  CountDecoding("json-skip",
                JsonCodec(bids, R"("demand": [true, false, false, false, false, false, false])"),
                messages);
  CountExchange(bids);
}

}  // namespace millrace
