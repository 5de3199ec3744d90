#include "formats/csv/encoder.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "core/testing/text_rows.h"

namespace millrace::csv {
namespace {

constexpr const char* kUnsure = "unsure";

std::string Text(const Type& field, const std::vector<std::string>& rows,
                 const EncodeOptions& options = {}) {
  Arena arena;
  const Type type = Type::Row({field});
  const Batch batch = ParseRows(type, rows, arena);
  const auto lines = Encode(type, batch.fields(), AllRows(batch.size), options, arena);
  return lines ? std::string(lines->text) : kUnsure;
}

TEST(CsvEncoder, WritesTheSelectedRowsInOrder) {
  Arena arena;
  const Type type = Type::Row({Type::Of(TypeId::kBigInt), Type::Of(TypeId::kBoolean)});
  const Batch batch = ParseRows(type, {"-1, true", "2, false", "NULL, NULL"}, arena);
  const std::vector<uint32_t> rows = {2, 0};
  const Lines lines =
      Encode(type, batch.fields(), rows, {.delimiter = '|', .null_literal = "n/a"}, arena).value();
  EXPECT_EQ(lines.text, "n/a|n/a\n-1|true\n");
  EXPECT_THAT(std::vector(lines.ends.begin(), lines.ends.end()), testing::ElementsAre(8, 16));
}

TEST(CsvEncoder, QuotesLongTextsAndLowCharacters) {
  const Type text = Type::Of(TypeId::kVarchar);
  EXPECT_EQ(Text(text, {"''", "'a-b'", "'a b'", "'\"a\"'"}), "\na-b\n\"a b\"\n\"\"\"a\"\"\"\n");
  const std::string letters(22, 'x');
  EXPECT_EQ(Text(text, {"'" + letters + "é€'"}), letters + "é€\n");
  EXPECT_EQ(Text(text, {"'" + letters + "é😀'"}), '"' + letters + "é😀\"\n");
  EXPECT_EQ(Text(text, {"'" + letters + "xxx'"}), '"' + letters + "xxx\"\n");
  EXPECT_EQ(Text(text, {"'a,\"'"}, {.quote = std::nullopt, .null_literal = ""}), "a,\"\n");
}

TEST(CsvEncoder, WritesDecimalsWithoutTrailingZeros) {
  EXPECT_EQ(Text(Type::Of(TypeId::kDecimal, 10, 2), {"0.00", "100.00", "-120.00", "1.50", "0.05"}),
            "0\n1E+2\n-1.2E+2\n1.5\n0.05\n");
  EXPECT_EQ(Text(Type::Of(TypeId::kDecimal, 30, 8), {"0.00000100", "0.00000012", "12.00000000"}),
            "0.000001\n1.2E-7\n12\n");
}

TEST(CsvEncoder, WritesDatesAndTimes) {
  EXPECT_EQ(Text(Type::Of(TypeId::kDate), {"-719162", "2932896"}), "0001-01-01\n9999-12-31\n");
  EXPECT_EQ(Text(Type::Of(TypeId::kTime), {"0", "3723010"}), "00:00:00\n01:02:03.01\n");
  EXPECT_EQ(Text(Type::Of(TypeId::kTimestamp, 9), {"-1:1"}), "\"1969-12-31 23:59:59.999000001\"\n");
  EXPECT_EQ(Text(Type::Of(TypeId::kTimestampLtz, 3), {"0"}), "\"1970-01-01 00:00:00Z\"\n");
}

TEST(CsvEncoder, LeavesOddValuesToFlink) {
  EXPECT_EQ(Text(Type::Of(TypeId::kVarchar), {"'a'", "'\xC3'"}), kUnsure);
  EXPECT_EQ(Text(Type::Of(TypeId::kDate), {"2932897"}), kUnsure);
  EXPECT_EQ(Text(Type::Of(TypeId::kTime), {"-1"}), kUnsure);
  EXPECT_EQ(Refusal(Type::Row({Type::Of(TypeId::kVarbinary)})),
            "there is no native CSV encoder for VARBINARY");
}

}  // namespace
}  // namespace millrace::csv
