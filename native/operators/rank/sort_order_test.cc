#include "operators/rank/sort_order.h"

#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "core/testing/text_rows.h"

namespace millrace {
namespace {

std::string Ordinal(const SortOrder& order, std::string_view row) {
  std::string ordinal;
  order.AppendOrdinal(row.data(), ordinal);
  return ordinal;
}

void ExpectOrder(const SortOrder& order, std::string_view a, std::string_view b, int expected) {
  EXPECT_EQ(order.Compare(a.data(), b.data()), expected);
  const std::string x = Ordinal(order, a);
  const std::string y = Ordinal(order, b);
  EXPECT_EQ(static_cast<int>(x > y) - static_cast<int>(x < y), expected);
  EXPECT_EQ(x.starts_with(y), expected == 0);
}

// `column` holds a NULL, and then values in strictly ascending order.
void ExpectAscending(const Type& type, const Column& column, uint32_t size) {
  SCOPED_TRACE(type.ToString());
  Arena arena;
  const Type row_type = Type::Row({type});
  const auto rows = EncodeRows(row_type, {&column, 1}, size, RowForm::kStored, arena);
  const SortOrder up(row_type, {{0, true, false}});
  const SortOrder down(row_type, {{0, false, true}});
  for (int a = 0; a < std::ssize(rows); ++a) {
    for (int b = 0; b < std::ssize(rows); ++b) {
      const int expected = static_cast<int>(a > b) - static_cast<int>(a < b);
      SCOPED_TRACE(std::to_string(a) + " " + std::to_string(b));
      ExpectOrder(up, rows[a], rows[b], expected);
      ExpectOrder(down, rows[a], rows[b], -expected);
    }
  }
}

void ExpectAscending(const Type& type, std::vector<std::string> values) {
  Arena arena;
  values.insert(values.begin(), "NULL");
  const Batch batch = ParseRows(Type::Row({type}), values, arena);
  ExpectAscending(type, batch.columns[0], batch.size);
}

TEST(SortOrderTest, OrdersEveryScalarType) {
  for (const TypeId id : {TypeId::kTinyInt, TypeId::kSmallInt, TypeId::kInt, TypeId::kBigInt,
                          TypeId::kFloat, TypeId::kDouble, TypeId::kDate}) {
    ExpectAscending(Type::Of(id), {"-100", "-1", "0", "1", "100"});
  }
  ExpectAscending(Type::Of(TypeId::kDecimal, 10, 2), {"-2.00", "0.01", "1.00"});
  ExpectAscending(Type::Of(TypeId::kDecimal, 38, 0), {"-99999999999999999999", "-1", "128", "256"});
  ExpectAscending(Type::Of(TypeId::kTimestamp, 9), {"-1:999999", "0", "0:1", "1"});
  ExpectAscending(Type::Of(TypeId::kVarchar), {"''", "'a'", "'a long text'", "'b'", "'é'"});
}

TEST(SortOrderTest, ZeroBytesAreOrdinaryBytes) {
  using namespace std::string_view_literals;
  std::vector values = {""sv, ""sv, "\0"sv, "\0\0"sv, "\0\1"sv, "\0\xff"sv, "\1"sv, "\xff"sv};
  std::vector<uint8_t> nulls(values.size());
  nulls[0] = 1;
  ExpectAscending(Type::Of(TypeId::kVarbinary),
                  {.values = values.data(), .nulls = nulls.data(), .layout = Layout::kBytes},
                  values.size());
}

TEST(SortOrderTest, NestedNullsComeFirst) {
  ExpectAscending(Type::Row({Type::Of(TypeId::kInt), Type::Of(TypeId::kVarchar)}),
                  {"(NULL, 'z')", "(1, NULL)", "(1, 'a long text')", "(2, '')"});
}

TEST(SortOrderTest, ArraysCompareByElementAndThenByLength) {
  // Two words of count and null bits, and then the elements.
  const std::vector<std::vector<int32_t>> arrays = {{0, 0},        {1, 1, 0, 0},   {1, 0, -5, 0},
                                                    {2, 2, -5, 0}, {2, 0, -5, -9}, {1, 0, 3, 0}};
  std::vector<std::string_view> values(1);
  for (const auto& array : arrays) {
    values.emplace_back(reinterpret_cast<const char*>(array.data()), 4 * array.size());
  }
  std::vector<uint8_t> nulls(values.size());
  nulls[0] = 1;
  Type type = Type::Of(TypeId::kArray);
  type.children = {Type::Of(TypeId::kInt)};
  ExpectAscending(type, {.values = values.data(), .nulls = nulls.data(), .layout = Layout::kBytes},
                  values.size());
}

TEST(SortOrderTest, ZerosAndNanTieSoTheNextFieldDecides) {
  Arena arena;
  const Type type = Type::Row({Type::Of(TypeId::kDouble), Type::Of(TypeId::kInt)});
  const Batch batch = ParseRows(type, {"0, 1", "-0.0, 2", "nan, 3", "0, 2"}, arena);
  const auto rows = EncodeRows(type, batch.fields(), batch.size, RowForm::kStored, arena);
  const SortOrder order(type, {{0, true, false}, {1, true, false}});
  EXPECT_LT(order.Compare(rows[0].data(), rows[1].data()), 0);
  EXPECT_GT(order.Compare(rows[2].data(), rows[1].data()), 0);
  EXPECT_EQ(order.Compare(rows[1].data(), rows[3].data()), 0);
  EXPECT_FALSE(order.SameKey(rows[1].data(), rows[3].data()));
  EXPECT_EQ(Ordinal(order, rows[1]), Ordinal(order, rows[3]));
  EXPECT_GT(Ordinal(order, rows[2]), Ordinal(order, rows[3]));
}

}  // namespace
}  // namespace millrace
