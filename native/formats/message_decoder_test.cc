#include "formats/message_decoder.h"

#include <gmock/gmock.h>

#include <deque>
#include <string>
#include <vector>

#include "core/testing/text_rows.h"

namespace millrace {
namespace {

using ::testing::ElementsAre;

std::string RowOf(const std::string& names, const std::string& types) {
  return R"({"type": "ROW", "names": [)" + names + R"(], "children": [)" + types + "]}";
}

class MessageDecoderTest : public ::testing::Test {
 protected:
  static Json Config(const std::string& type) {
    return Json::Parse(R"({"codec": "json", "jvmVersion": 17, "batchSize": 4096, "demand": true,
      "settings": {"isoTimestamps": false, "failOnMissingField": false, "tree": false,
                   "bigDecimals": false}, "type": )" +
                       type + "}");
  }

  // In memory of its own, so that the sanitizer sees a read beyond the padding.
  void Add(const std::string& message) {
    const std::string padded = message + std::string(kMessagePadding, '\n');
    messages_.emplace_back(memory_.emplace_back(padded.begin(), padded.end()).data(),
                           message.size());
  }

  const std::string pair_ = RowOf(R"("n", "s")", R"({"type": "INTEGER"}, {"type": "VARCHAR"})");
  std::deque<std::vector<char>> memory_;
  std::vector<std::string_view> messages_;
};

TEST_F(MessageDecoderTest, StopsBeforeAMessageForFlinkAndLeavesNoTraceOfIt) {
  MessageDecoder decoder(Config(pair_));
  const Type type = Type::FromJson(Json::Parse(pair_));
  Add(R"([{"n": 1}, {"s": "a"}])");
  Add(R"({"s": "lost", "n": x})");
  Add(R"({"n": 3})");

  const MessageDecoder::Result first = decoder.Decode(messages_);
  EXPECT_THAT(FormatRows(type, first.batch), ElementsAre("+I 1, NULL", "+I NULL, 'a'"));
  EXPECT_EQ(first.consumed, 1U);
  EXPECT_TRUE(first.unsure);

  const MessageDecoder::Result rest = decoder.Decode(std::span(messages_).subspan(2));
  EXPECT_THAT(FormatRows(type, rest.batch), ElementsAre("+I 3, NULL"));
  EXPECT_FALSE(rest.unsure);
}

TEST_F(MessageDecoderTest, TakesNoMessageThatIsCutShort) {
  MessageDecoder decoder(Config(pair_));
  const std::string whole = R"({"other": [1.5e3, {"a": null}], "s": "\u00e4\nß", "n": -12})";
  for (size_t size = 1; size <= whole.size(); ++size) {
    Add(whole.substr(0, size));
    EXPECT_EQ(decoder.Decode({&messages_.back(), 1}).unsure, size < whole.size()) << size;
  }
}

TEST_F(MessageDecoderTest, EndsABatchWhoseArraysOutgrowTheirMessages) {
  MessageDecoder decoder(
      Config(RowOf(R"("a")", R"({"type": "ARRAY", "children": [)" + pair_ + "]}")));
  std::string message = R"({"a": [{})";
  for (int i = 1; i < 4000; ++i) message += ",{}";
  for (int i = 0; i < 100; ++i) Add(message + "]}");

  const MessageDecoder::Result result = decoder.Decode(messages_);

  EXPECT_GT(result.consumed, 1U);
  EXPECT_LT(result.consumed, 100U);
  EXPECT_EQ(result.batch.size, result.consumed);
  EXPECT_FALSE(result.unsure);
}

}  // namespace
}  // namespace millrace
