// What no writer at hand in Java's tests produces, and what only C++ can observe.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "columnar/reading/testing/test_file.h"

namespace millrace::reading {
namespace {

using parquet::ConvertedType;
using parquet::Encoding;
using parquet::LogicalType;
using parquet::schema::GroupNode;
using parquet::schema::NodePtr;
using parquet::schema::PrimitiveNode;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Physical = parquet::Type;
using enum parquet::Repetition::type;

const std::string kInt = R"({"type": "INTEGER"})";
const std::string kLong = R"({"type": "BIGINT"})";
const std::string kText = R"({"type": "VARCHAR"})";

std::string Nested(const std::string& root, const std::string& parts) {
  return R"({"type": ")" + root + R"(", "children": [)" + parts + "]}";
}

NodePtr Int(const std::string& name, parquet::Repetition::type repetition = OPTIONAL, int id = -1) {
  return PrimitiveNode::Make(name, repetition, LogicalType::None(), Physical::INT32, -1, id);
}

NodePtr Text(const std::string& name) {
  return PrimitiveNode::Make(name, OPTIONAL, LogicalType::String(), Physical::BYTE_ARRAY);
}

NodePtr List(const NodePtr& repeated) {
  return GroupNode::Make("a", OPTIONAL, {repeated}, ConvertedType::LIST);
}

NodePtr ListOf(const NodePtr& element) {
  return List(GroupNode::Make("list", REPEATED, {element}));
}

TEST(ParquetReaderTest, ReadsListsOfTwoLevelsLikeThoseOfThree) {
  const TestColumn column{{2, 2, 0, 1, 2}, {0, 1, 0, 0, 0}, {1, 2, 3}};
  const auto rows = [&](const NodePtr& list, const std::string& element) {
    const TestResult result =
        TestRead{.fields = Nested("ARRAY", element),
                 .matches = R"({"name": "a", "children": [{"children": [{"name": "x"}]}]})"}
            .Of(TestFile{{list}, {column}}.Write());
    EXPECT_EQ(result.rows.size(), 4) << result.refusal;
    return result.rows;
  };
  const NodePtr x = Int("x", REQUIRED);
  EXPECT_EQ(rows(List(Int("x", REPEATED)), kInt), rows(ListOf(x), kInt));
  for (const char* name : {"array", "a_tuple"}) {
    EXPECT_EQ(rows(List(GroupNode::Make(name, REPEATED, {x})), Nested("ROW", kInt)),
              rows(ListOf(GroupNode::Make("element", REQUIRED, {x})), Nested("ROW", kInt)));
  }
}

TEST(ParquetReaderTest, MatchesByIdAndPromotesButNotForFlink) {
  const std::string file = TestFile{
      {Int("a", OPTIONAL, 1), Int("b", OPTIONAL, 2)},
      {{{1}, {}, {1}},
       {{1}, {}, {-2}}}}.Write();
  TestRead read{.fields = kLong + "," + kInt + "," + kInt,
                .matches = R"({"id": 2, "name": "a"}, {"id": 3, "name": "b"}, {"name": "a"})",
                .conventions = Conventions::kIceberg};
  EXPECT_THAT(read.Of(file).rows, ElementsAre("+I -2, NULL, 1"));
  read.conventions = Conventions::kFlinkUtc;
  EXPECT_THAT(read.Of(file).refusal, HasSubstr("column b is INT32"));
}

TEST(ParquetReaderTest, EachConnectorHasItsOwnTimestamps) {
  const auto micros = LogicalType::Timestamp(false, LogicalType::TimeUnit::MICROS);
  const std::string file = TestFile{
      {PrimitiveNode::Make("a", REQUIRED, micros, Physical::INT64)},
      {{.numbers = {1001,
                    -1}}}}.Write();
  const auto read = [&](Conventions conventions) {
    return TestRead{.fields = R"({"type": "TIMESTAMP_WITHOUT_TIME_ZONE", "precision": 3})",
                    .conventions = conventions}
        .Of(file);
  };
  EXPECT_THAT(read(Conventions::kIceberg).rows, ElementsAre("+I 1:1000", "+I -1:999000"));
  EXPECT_THAT(read(Conventions::kDelta).rows, ElementsAre("+I 1", "+I -1"));
  EXPECT_THAT(read(Conventions::kFlinkUtc).refusal, HasSubstr("before 1970"));
  EXPECT_THAT(read(Conventions::kPaimon).refusal, HasSubstr("is wanted"));
}

TEST(ParquetReaderTest, DeltaRefusesNullInAFieldThatIsNotNull) {
  const TestRead read{.fields = Nested("ROW", R"({"type": "INTEGER", "nullable": false})"),
                      .matches = R"({"name": "a", "children": [{"name": "x"}]})"};
  const NodePtr row = GroupNode::Make("a", OPTIONAL, {Int("x")});
  EXPECT_THAT(read.Of(TestFile{{row}, {{{2, 0}, {}, {1}}}}.Write()).rows,
              ElementsAre("+I (1)", "+I NULL"));
  EXPECT_THAT(read.Of(TestFile{{row}, {{{2, 1}, {}, {1}}}}.Write()).refusal, HasSubstr("NOT NULL"));
}

TEST(ParquetReaderTest, ReadsOnlyTheLeavesThatAreDemanded) {
  const std::string file = TestFile{
      {GroupNode::Make("a", OPTIONAL, {Text("s"), Int("x")})},
      {{.definitions = {2, 0, 1}, .strings = {std::string(1 << 20, 's')}},
       {{1, 0, 2}, {}, {5}}}}.Write();
  TestRead read{.fields = Nested("ROW", kText + "," + kInt),
                .matches = R"({"name": "a", "children": [{"name": "s"}, {"name": "x"}]})",
                .demand = "[[]]"};
  EXPECT_THAT(read.Of(file).rows, ElementsAre("+I (NULL, NULL)", "+I NULL", "+I (NULL, NULL)"));
  EXPECT_LT(read.Of(file).bytes_read, file.size() / 10);
}

TEST(ParquetReaderTest, CutsBatchesOfLargeValuesShort) {
  TestColumn column{.definitions = std::vector<int16_t>(3000, 1),
                    .strings = std::vector<std::string>(3000, "small")};
  std::fill_n(column.strings.begin() + 1024, 100, std::string(200'000, 'x'));
  for (const auto encoding : {Encoding::PLAIN, Encoding::RLE_DICTIONARY}) {
    const TestResult result = TestRead{.fields = kText}.Of(
        TestFile{.fields = {Text("a")}, .columns = {column}, .encoding = encoding, .page_levels = 5}
            .Write());
    ASSERT_EQ(result.rows.size(), 3000) << result.refusal;
    for (size_t row = 0; row < 3000; ++row) {
      ASSERT_TRUE(result.rows[row] == "+I '" + column.strings[row] + "'") << row;
    }
    EXPECT_EQ(result.batch_sizes[0], 1024);
    EXPECT_LE(result.batch_sizes[1], 21);
    EXPECT_LT(result.batch_sizes.size(), 20);
  }
}

TEST(ParquetReaderTest, ReadsALongArrayButRefusesOneBeyondTheBudget) {
  const auto read = [](size_t elements) {
    TestColumn column{std::vector<int16_t>(elements, 2), std::vector<int16_t>(elements, 1)};
    column.repetitions[0] = 0;
    return TestRead{.fields = Nested("ARRAY", kLong), .keeps_rows = false}.Of(
        TestFile{{ListOf(Int("x"))}, {column}}.Write());
  };
  EXPECT_THAT(read(100'000).batch_sizes, ElementsAre(1));
  EXPECT_THAT(read(2'000'000).refusal, HasSubstr("too large"));
}

TEST(ParquetReaderTest, RefusesLevelsThatContradictEachOther) {
  const TestRead read{
      .fields = Nested("ARRAY", Nested("ROW", kInt + "," + kInt)),
      .matches = R"({"name": "a", "children": [{"children": [{"name": "x"}, {"name": "y"}]}]})"};
  const auto refusal = [&](const TestColumn& x, const TestColumn& y) {
    const NodePtr list = ListOf(GroupNode::Make("element", OPTIONAL, {Int("x"), Int("y")}));
    return read.Of(TestFile{{list}, {x, y}}.Write()).refusal;
  };
  EXPECT_EQ(refusal({{3, 3}, {0, 1}}, {{3, 3}, {0, 1}}), "");
  EXPECT_THAT(refusal({{3, 3}, {0, 1}}, {{3}, {0}}), HasSubstr("contradict"));
  EXPECT_THAT(refusal({{0, 3}, {0, 1}}, {{0, 3}, {0, 1}}), HasSubstr("contradict"));
  EXPECT_THAT(refusal({{2}, {0}}, {{4}, {0}, {1}}), HasSubstr("contradict"));
}

TEST(ParquetReaderTest, RefusesASchemaThatIsNestedTooDeeply) {
  NodePtr node = Int("x");
  for (int depth = 0; depth < 200; ++depth) node = GroupNode::Make("deep", OPTIONAL, {node});
  EXPECT_NE(TestRead{.fields = kInt}.Of(TestFile{{node}, {{{0}}}}.Write()).refusal, "");
}

// Small files of one list, in each encoding, and how to read them.
std::vector<std::pair<std::string, TestRead>> Victims() {
  TestColumn column;
  std::mt19937 random(1);
  for (int i = 0; i < 60; ++i) {
    const auto definition = static_cast<int16_t>(std::min<int>(random() % 8, 3));
    const bool goes_on = i > 0 && definition >= 2 && column.definitions.back() >= 2 && i % 3 > 0;
    column.definitions.push_back(definition);
    column.repetitions.push_back(goes_on ? 1 : 0);
    if (definition < 3) continue;
    column.numbers.push_back(i % 7 * 1000);
    column.strings.push_back("text " + std::to_string(i % 7));
  }
  std::vector<std::pair<std::string, TestRead>> victims;
  const auto add = [&](bool text, Encoding::type encoding, parquet::Compression::type codec) {
    const TestFile file{{ListOf(text ? Text("x") : Int("x"))},
                        {column},
                        encoding,
                        codec,
                        victims.size() % 2 == 1,
                        40};
    victims.emplace_back(
        file.Write(), TestRead{.fields = Nested("ARRAY", text ? kText : kLong), .batch_size = 16});
  };
  for (const auto encoding : {Encoding::PLAIN, Encoding::RLE_DICTIONARY,
                              Encoding::DELTA_LENGTH_BYTE_ARRAY, Encoding::DELTA_BYTE_ARRAY}) {
    add(true, encoding, parquet::Compression::UNCOMPRESSED);
  }
  add(false, Encoding::DELTA_BINARY_PACKED, parquet::Compression::UNCOMPRESSED);
  add(false, Encoding::BYTE_STREAM_SPLIT, parquet::Compression::ZSTD);
  add(false, Encoding::RLE_DICTIONARY, parquet::Compression::SNAPPY);

  column.repetitions.clear();
  for (int16_t& definition : column.definitions) definition /= 3;
  victims.emplace_back(
      TestFile{{Int("a"), Text("b")}, {column, column}}.Write(),
      TestRead{
          .fields = kInt + "," + kText,
          .matches = R"({"name": "a"}, {"name": "b"})",
          .filter = R"({"operator": "LESS", "field": [0], "values": [{"high": 0, "low": 5000}]})"});
  return victims;
}

// Returns whether it was refused.
bool Survives(const TestRead& read, const std::string& file) {
  const TestResult result = read.Of(file);
  EXPECT_LE(result.peak_memory, TestRead::kBudget);
  EXPECT_LE(result.rows.size(), 60);
  return !result.refusal.empty();
}

TEST(ParquetReaderTest, RefusesEveryTruncation) {
  const auto [file, read] = Victims()[1];
  for (size_t size = 0; size < file.size(); ++size) {
    EXPECT_NE(read.Of(file.substr(0, size)).refusal, "") << size;
  }
}

// Every count, size and offset is a varint. Each byte in turn becomes a huge one.
TEST(ParquetReaderTest, SurvivesAbsurdClaims) {
  for (const auto& [file, read] : Victims()) {
    const size_t trailer = file.size() - 8;
    const auto footer_size = Load<uint32_t>(&file[trailer]);
    for (const std::string huge :
         {"\xFE\xFF\xFF\xFF\x07", "\xFE\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F"}) {
      size_t refused = 0;
      for (size_t at = 4; at < trailer; ++at) {
        std::string changed = file;
        if (at >= trailer - footer_size) {
          Store<uint32_t>(&changed[trailer], footer_size + huge.size() - 1);
        }
        refused += Survives(read, changed.replace(at, 1, huge)) ? 1 : 0;
      }
      EXPECT_GT(refused, file.size() / 2);
    }
  }
}

TEST(ParquetReaderTest, SurvivesRandomDamage) {
  std::mt19937 random(2);
  for (const auto& [file, read] : Victims()) {
    ASSERT_EQ(read.Of(file).refusal, "");
    int refused = 0;
    for (int round = 0; round < 1500; ++round) {
      std::string changed = file;
      for (int changes = 1 + round % 3; changes > 0; --changes) {
        char& byte = changed[random() % changed.size()];
        byte = static_cast<char>(round % 2 == 0 ? random() : byte ^ (1 << random() % 8));
      }
      refused += Survives(read, changed) ? 1 : 0;
    }
    EXPECT_GT(refused, 400);
  }
}

}  // namespace
}  // namespace millrace::reading
