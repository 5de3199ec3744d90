#include "columnar/ipc/log_decoder.h"

#include <arrow/type.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "columnar/ipc/testing/messages.h"
#include "core/array_elements.h"
#include "core/testing/text_rows.h"

namespace millrace::ipc {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using enum TypeId;

TEST(LogDecoder, ReadsScalarsInEachCompression) {
  for (const Codec codec : {Codec::UNCOMPRESSED, Codec::ZSTD, Codec::LZ4_FRAME}) {
    EXPECT_THAT(Decode(Scalars(), 3, MessageOf(ScalarValues(), codec)),
                ElementsAre("+I true, 1, 1.50, 'a', 'ab', 2000, 3000, 4:7, (1, 'x') @5",
                            "+I NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL @5",
                            "+I false, -3, -999.99, '', 'cd', 0, -3000, -4, (3, NULL) @5"));
  }
}

TEST(LogDecoder, CutsAndJoinsLogBatchesOfTwoSchemas) {
  const Type type = Type::Row({Type::Of(kVarchar), Type::Of(kInt)});
  LogDecoder decoder(type, Demand::Everything());
  const size_t old = decoder.AddSchema(Type::Row({Type::Of(kInt)}), {-1, 0});
  const size_t grown = decoder.AddSchema(Type::Row({Type::Of(kInt), Type::Of(kVarchar)}), {1, 0});

  decoder.Begin(false);
  Load(decoder, old, 4, MessageOf({{arrow::int32(), "[0, 1, null, 3]"}}));
  ASSERT_TRUE(decoder.Append(1, 2, 7));
  EXPECT_THAT(FormatRows(type, decoder.Finish()), ElementsAre("+I NULL, 1 @7", "+I NULL, NULL @7"));

  const std::string two = MessageOf({{arrow::int32(), "[4, 5]"}, {arrow::utf8(), R"(["a", "b"])"}});
  decoder.Begin(true);
  ASSERT_TRUE(decoder.Append(3, 1, 7));
  Load(decoder, grown, 2, two, "\2\3");
  ASSERT_TRUE(decoder.Append(0, 2, 8));
  Load(decoder, grown, 2, two, "\4\1");
  ASSERT_TRUE(decoder.Append(1, 1, 9));
  EXPECT_THAT(FormatRows(type, decoder.Finish()),
              ElementsAre("+I NULL, 3 @7", "-U 'a', 4 @8", "+U 'b', 5 @8", "+I 'b', 5 @9"));

  decoder.Begin(false);
  Load(decoder, grown, 2, two, "\1\5");
  EXPECT_FALSE(decoder.Append(0, 2, 8)) << "there is no such change type";
  decoder.Begin(false);
  Load(decoder, decoder.AddSchema(Type::Row({Type::Of(kInt), Type::Of(kVarchar)}), {0, 1}), 2, two);
  EXPECT_FALSE(decoder.Append(0, 2, 8)) << "the types are not ours";
}

TEST(LogDecoder, OrdersAMapAsJavaDoes) {
  const Type type = Type::Row({Nested(kMap, {Type::Of(kInt), Type::Of(kInt)})});
  LogDecoder decoder(type, Demand::Everything());
  decoder.Begin(false);
  Load(decoder, decoder.AddSchema(type, {0}), 1,
       MessageOf(
           {{arrow::map(arrow::int32(), arrow::int32()), "[[[3, 0], [17, 1], [1, 2], [3, 4]]]"}}));
  ASSERT_TRUE(decoder.Append(0, 1, 0));
  const std::string_view map = decoder.Finish().columns[0].data<std::string_view>()[0];
  const ArrayView keys(MapKeys(map));
  std::vector<std::pair<int, int>> entries;
  entries.reserve(keys.size());
  for (uint32_t i = 0; i < keys.size(); ++i) {
    entries.emplace_back(keys.Fixed<int>(i), ArrayView(MapValues(map)).Fixed<int>(i));
  }
  EXPECT_THAT(entries, ElementsAre(std::pair(17, 1), std::pair(1, 2), std::pair(3, 4)));
}

TEST(LogDecoder, DoesNotDecompressWhatNobodyDemands) {
  const Type type = Type::Row({Type::Of(kInt), Type::Of(kInt)});
  std::string message = MessageOf({{arrow::int32(), "[1]"}, {arrow::int32(), "[2]"}});
  message[message.rfind("\x28\xB5\x2F\xFD")] = 0;  // The start of the last Zstd frame.
  EXPECT_THAT(Decode(type, 1, message), IsEmpty());
  EXPECT_THAT(Decode(type, 1, message, Demand::OfField(0)), ElementsAre("+I 1, NULL @5"));
}

TEST(LogDecoder, LeavesWhatFlussFailsAtEvenIfNobodyDemandsIt) {
  const std::vector<std::pair<Type, Field>> cases = {
      {Type::Of(kTimestamp, 6), {arrow::timestamp(arrow::TimeUnit::MICRO), "[-1]"}},
      {Required(Type::Of(kInt)), {arrow::int32(), "[null]"}},
      {Nested(kArray, {Required(Type::Of(kInt))}), {arrow::list(arrow::int32()), "[[1, null]]"}},
      {Nested(kArray, {Type::Of(kChar, 2)}), {arrow::list(arrow::utf8()), R"([["a"]])"}}};
  for (const auto& [type, field] : cases) {
    EXPECT_THAT(Decode(Type::Row({type}), 1, MessageOf({field}), Demand::Nullness()), IsEmpty())
        << type.ToString();
  }
}

TEST(LogDecoder, LeavesWhatFlussAlters) {
  EXPECT_THAT(Decode(Type::Row({Type::Of(kDecimal, 2)}), 1,
                     MessageOf({{arrow::decimal128(3, 0), R"(["100"])"}})),
              IsEmpty());
  EXPECT_THAT(Decode(Type::Row({Type::Of(kTimestamp, 3)}), 1,
                     MessageOf({{arrow::int64(), "[9000000000000000000]"}})),
              IsEmpty());
}

// Formatting reads every value, so the sanitizers see one that lies outside its buffer.
TEST(LogDecoder, SurvivesAnyCutAndAnyChangedByte) {
  const auto [type, fields] = EveryLayout();
  for (const Codec codec : {Codec::UNCOMPRESSED, Codec::ZSTD, Codec::LZ4_FRAME}) {
    const std::string message = MessageOf(fields, codec);
    ASSERT_EQ(Decode(type, 3, message).size(), 3);
    size_t refused = 0;
    for (size_t at = 0; at < message.size(); ++at) {
      ASSERT_THAT(Decode(type, 3, message.substr(0, at)), IsEmpty());
      for (const int flip : {0x01, 0x10, 0xFF}) {
        std::string changed = message;
        changed[at] = static_cast<char>(changed[at] ^ flip);
        refused += Decode(type, 3, changed).empty() ? 1 : 0;
      }
    }
    EXPECT_GT(refused, message.size() / 2);
  }
}

}  // namespace
}  // namespace millrace::ipc
