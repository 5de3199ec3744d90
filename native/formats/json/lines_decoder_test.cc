#include "formats/json/lines_decoder.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

#include "core/testing/text_rows.h"

namespace millrace::json {
namespace {

using ::testing::ElementsAre;

constexpr const char* kUnsure = "unsure";

Type Named(std::vector<std::string> names, std::vector<Type> fields) {
  Type row = Type::Row(std::move(fields));
  row.names = std::move(names);
  return row;
}

Type Collection(TypeId id, std::vector<Type> children) {
  Type type = Type::Of(id);
  type.children = std::move(children);
  return type;
}

Type Event() {
  const Type text = Type::Of(TypeId::kVarchar);
  return Named(
      {"id", "bid", "a name of more than thirty-two bytes"},
      {Type::Of(TypeId::kInt), Named({"price", "url"}, {Type::Of(TypeId::kBigInt), text}), text});
}

// Every row as text, and kUnsure for each line that is left to Flink.
std::vector<std::string> DecodeAll(const Type& type, const std::string& text,
                                   const Demand& demand = Demand::Everything(),
                                   DecodeOptions options = {}, uint32_t batch_size = 3) {
  // No spare capacity, so that the sanitizer sees a read beyond the padding.
  std::vector<char> padded(text.size() + kScanPadding, '"');
  text.copy(padded.data(), text.size());
  LinesDecoder decoder(type, demand, options, batch_size);
  std::vector<std::string> rows;
  for (std::string_view rest(padded.data(), text.size()); !rest.empty();) {
    const auto result = decoder.Decode(rest);
    for (const std::string& row : FormatRows(type, result.batch)) rows.push_back(row.substr(3));
    rest.remove_prefix(result.consumed);
    if (result.unsure) {
      rows.emplace_back(kUnsure);
      rest.remove_prefix(rest.find('\n') + 1);
    }
  }
  return rows;
}

TEST(JsonLines, TakesFieldsInAnyOrderAndSpacing) {
  EXPECT_THAT(DecodeAll(Event(),
                        "{\"id\":1,\"bid\":{\"price\":2,\"url\":\"u\"}}\n"
                        " { \"bid\" : { \"url\" : \"v\" } ,\t\"id\" : 3 } \r\n"
                        "\n\r\n{}\n"
                        "{\"x\":[1,{\"id\":[]},\"\\n\",-0.5e3,true],\"\\u0069d\":4,\"bid\":null}\n"
                        "{\"a name of more than thirty-two bytes\":\"w\"}\n"),
              ElementsAre("1, (2, 'u'), NULL", "3, (NULL, 'v'), NULL", "NULL, NULL, NULL",
                          "4, NULL, NULL", "NULL, NULL, 'w'"));
}

TEST(JsonLines, LeavesOddLinesToFlinkAndNothingOfThemInTheNextRow) {
  const std::string deep = std::string(100, '[') + std::string(100, ']');
  for (const std::string& line : std::vector<std::string>{
           R"({"bid":{"price":1,"url":"u"},"id":1,"id":2})", R"({"bid":{"url":null,"url":"u"}})",
           R"([{"id":1}])", R"({"id":1} x)", R"({"id":1,})", R"({"id":1)", R"({"id" 1})", "null",
           " ", "\xEF\xBB\xBF{}", R"({"x":nul})", R"({"x":01})", R"({"x":"\q"})", R"({"x":"\)",
           R"({"bid":[]})", R"({"x":1e1000})", "{\"x\":" + deep + "}",
           "{\"" + std::string(5000, 'n') + "\":1}"}) {
    EXPECT_THAT(DecodeAll(Event(), "{\"id\":7}\n" + line + "\n{}\n"),
                ElementsAre("7, NULL, NULL", kUnsure, "NULL, NULL, NULL"))
        << line;
  }
}

TEST(JsonLines, LeavesAMissingFieldToFlinkIfThatIsAnError) {
  EXPECT_THAT(DecodeAll(Event().children[1], "{\"price\":1}\n{\"price\":1,\"url\":null}\n",
                        Demand::Everything(), {.fail_on_missing_field = true}),
              ElementsAre(kUnsure, "1, NULL"));
}

TEST(JsonLines, MakesOnlyWhatIsDemanded) {
  const std::string text = "{\"id\":1,\"bid\":{\"price\":2,\"url\":\"u\"}}\n";
  const std::string padded = text + std::string(kScanPadding, ' ');
  LinesDecoder decoder(Event(), Demand::OfField(1, Demand::OfField(1)), {}, 8);
  const Batch batch = decoder.Decode({padded.data(), text.size()}).batch;
  EXPECT_TRUE(batch.columns[0].is_absent());
  EXPECT_TRUE(batch.columns[1].fields[0].is_absent());
  const Column& url = batch.columns[1].fields[1];
  EXPECT_EQ(url.nulls, nullptr);
  EXPECT_TRUE(url.java_objects);
  EXPECT_EQ(url.data<std::string_view>()[0].data(), &padded[text.find("u\"}")]);
}

TEST(JsonLines, DamagedLinesDoNotDependOnTheirNeighbours) {
  const Type type =
      Named({"e", "t", "d", "m"},
            {Event(), Type::Of(TypeId::kTimestamp, 3), Type::Of(TypeId::kDecimal, 20, 2),
             Collection(TypeId::kMap,
                        {Type::Of(TypeId::kVarchar), Collection(TypeId::kArray, {Event()})})});
  const std::string sound = R"({"e":{"id":1,"bid":{"price":22,"url":"é\u00e9"}},"x":[{}],)"
                            R"("t":"2020-01-01 00:00:00.5","d":1.5e1,"m":{"k":[{"id":2},null]}})";
  constexpr std::string_view kBytes = "\"\\{}[],:0-.e \xC3nt";
  std::mt19937 random(1);  // NOLINT(cert-msc*)
  std::string text;
  std::vector<std::string> alone;
  for (int i = 0; i < 1000; ++i) {
    std::string line = sound;
    line.replace(random() % line.size(), random() % 3, random() % 2,
                 kBytes[random() % kBytes.size()]);
    if (random() % 8 == 0) line.resize(1 + random() % line.size());
    text += line + '\n';
    alone.push_back(DecodeAll(type, line + '\n').at(0));
  }
  EXPECT_EQ(DecodeAll(type, text, Demand::Everything(), {}, 16), alone);
  EXPECT_THAT(std::ranges::count(alone, kUnsure),
              testing::AllOf(testing::Gt(300), testing::Lt(900)));
}

}  // namespace
}  // namespace millrace::json
