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

std::string Value(const Type& type, const std::string& json, DecodeOptions options = {}) {
  const Type row = Named({"v"}, {type});
  const std::string line = "{\"v\":" + json + "}\n";
  std::string value = DecodeAll(row, line, Demand::Everything(), options).at(0);
  EXPECT_EQ(DecodeAll(row, line, Demand::Nothing(), options).at(0),
            value == kUnsure ? kUnsure : "NULL")
      << "a value that nobody demands is validated alike: " << json;
  return value;
}

void ExpectUnsure(const Type& type, const std::vector<std::string>& values) {
  for (const std::string& json : values) EXPECT_EQ(Value(type, json), kUnsure) << json;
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
           R"({"bid":[]})", R"({"x":1e1000})", R"({"\u0000":1})", "{\"x\":" + deep + "}",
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

TEST(JsonLines, Integers) {
  const Type bigint = Type::Of(TypeId::kBigInt);
  for (const char* json :
       {"0", "7", "-7", "1234567", "12345678", "9223372036854775807", "-9223372036854775808"}) {
    EXPECT_EQ(Value(bigint, json), json);
  }
  ExpectUnsure(bigint, {"9223372036854775808", "100000000000000000000000", "01", "-01", "-", "+1",
                        "1.0", "1e2", "\"1\"", "true", ""});
  EXPECT_EQ(Value(Type::Of(TypeId::kTinyInt), "-128"), "-128");
  ExpectUnsure(Type::Of(TypeId::kTinyInt), {"128"});
  ExpectUnsure(Type::Of(TypeId::kSmallInt), {"32768"});
  ExpectUnsure(Type::Of(TypeId::kInt), {"2147483648"});
}

TEST(JsonLines, BooleansAndFloats) {
  EXPECT_EQ(Value(Type::Of(TypeId::kBoolean), "true"), "true");
  EXPECT_EQ(Value(Type::Of(TypeId::kBoolean), "false"), "false");
  ExpectUnsure(Type::Of(TypeId::kBoolean), {"1", "\"true\"", "truer"});
  EXPECT_EQ(Value(Type::Of(TypeId::kDouble), "-1.25E+2"), "-125");
  ExpectUnsure(Type::Of(TypeId::kDouble), {"-0", "-0.0", "1e999", "1e-999", "1.", ".5", "NaN"});
  EXPECT_EQ(Value(Type::Of(TypeId::kFloat), "0.1"), "0.1");
  ExpectUnsure(Type::Of(TypeId::kFloat), {"1e39", "1.00000017881393432617187499"});
}

TEST(JsonLines, Decimals) {
  const Type narrow = Type::Of(TypeId::kDecimal, 5, 2);
  EXPECT_EQ(Value(narrow, "1E+2"), "100.00");
  EXPECT_EQ(Value(narrow, "-1.005"), "-1.01");
  EXPECT_EQ(Value(narrow, "999.994"), "999.99");
  EXPECT_EQ(Value(narrow, "5e-3"), "0.01");
  EXPECT_EQ(Value(narrow, "5e-4"), "0.00");
  EXPECT_EQ(Value(narrow, "0e999"), "0.00");
  ExpectUnsure(narrow, {"999.995", "1000", "1e999", "\"1\""});
  const std::string nines(38, '9');
  EXPECT_EQ(Value(Type::Of(TypeId::kDecimal, 38, 0), "-" + nines), "-" + nines);
  ExpectUnsure(Type::Of(TypeId::kDecimal, 38, 0), {nines + "9", nines + ".5"});
}

TEST(JsonLines, Strings) {
  const Type text = Type::Of(TypeId::kVarchar);
  EXPECT_EQ(Value(text, "\"\""), "''");
  EXPECT_EQ(Value(text, "\" !#é€😀\x7F\""), "' !#é€😀\x7F'");
  EXPECT_EQ(Value(text, R"("é\"\\\/\t\u00e9\ud83d\ude00\\")"), "'é\"\\/\té😀\\'");
  ExpectUnsure(
      text, {"1", "{}", "\"\t\"", "\"\x02\"", "\"\xC3\"", "\"\\n\xFF\"", "\"\xED\xA0\x80\"",
             R"("\ud83d")", R"("\ude00")", R"("\ud83d\u0041")", R"("\ud83d\ud83d")", R"("\u12")"});
}

TEST(JsonLines, DatesAndTimes) {
  EXPECT_EQ(Value(Type::Of(TypeId::kDate), "\"2000-02-29\""), "11016");
  ExpectUnsure(Type::Of(TypeId::kDate), {"\"1900-02-29\"", "\"2000-00-01\"", "\"2000-01-00\"",
                                         "\"0000-01-01\"", "\"2000-1-1\"", "1"});
  EXPECT_EQ(Value(Type::Of(TypeId::kTime), "\"01:02:03.999\""), "3723000");
  ExpectUnsure(Type::Of(TypeId::kTime), {"\"24:00:00\"", "\"01:02\"", "\"01:02:60\""});

  const Type local = Type::Of(TypeId::kTimestamp, 3);
  const Type zoned = Type::Of(TypeId::kTimestampLtz, 3);
  EXPECT_EQ(Value(local, "\"1970-01-01 00:00:01.5\""), "1500");
  EXPECT_EQ(Value(local, "\"1969-12-31 23:59:59.999000001\""), "-1:1");
  EXPECT_EQ(Value(zoned, "\"1970-01-02 00:00:00Z\""), "86400000");
  EXPECT_EQ(Value(zoned, "\"1970-01-01T00:00:01Z\"", {.iso_timestamps = true}), "1000");
  EXPECT_EQ(Value(local, "\"1970-01-01 00:00:01\"", {.iso_timestamps = true}), kUnsure);
  ExpectUnsure(local,
               {"\"1970-01-01T00:00:01\"", "\"1970-01-01 00:00:01Z\"", "\"1970-01-01 00:00\"",
                "\"1970-01-01 00:00:01.\"", "\"1970-01-01 00:00:01.0123456789\""});
  ExpectUnsure(zoned, {"\"1970-01-01 00:00:01\""});
}

TEST(JsonLines, Collections) {
  using std::string_literals::operator""s;
  const Type array = Collection(TypeId::kArray, {Type::Of(TypeId::kSmallInt)});
  EXPECT_EQ(Value(array, "[1, null,3]"), "'\3\0\0\0\2\0\0\0\1\0\0\0\3\0\0\0'"s);
  std::string too_long = "[0";
  for (uint32_t i = 0; i < kMaxBatchRows; ++i) too_long += ",0";
  ExpectUnsure(array, {"[1,]", "[\"1\"]", "{}", too_long + "]"});

  const Type map = Collection(TypeId::kMap, {Type::Of(TypeId::kVarchar), Type::Of(TypeId::kInt)});
  EXPECT_EQ(Value(map, "{\"k\":5}"),
            "'\x10\0\0\0\1\0\0\0\0\0\0\0k\0\0\0\0\0\0\x81\1\0\0\0\0\0\0\0\5\0\0\0\0\0\0\0'"s);
  ExpectUnsure(map, {R"({"k":1,"j":2,"k":3})", R"({"k":})", "[]"});
}

TEST(JsonLines, RefusesTypesThatItNeverDecodes) {
  EXPECT_EQ(FieldDecoder::Refusal(Event()), std::nullopt);
  EXPECT_EQ(FieldDecoder::Refusal(Named({"v"}, {Type::Of(TypeId::kVarbinary)})),
            "there is no native JSON decoder for VARBINARY");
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
