#include "core/frame.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

#include "core/errors.h"
#include "core/testing/random_rows.h"
#include "core/testing/text_rows.h"

namespace millrace {
namespace {

std::span<char> Received(std::span<const char> frame, Arena& arena) {
  const std::span<char> copy(arena.AllocateAligned(frame.size()), frame.size());
  CopyBytes(copy.data(), frame.data(), frame.size());
  return copy;
}

TEST(Frame, CarriesTheSelectedRowsAsGatherAndSliceDo) {
  const Type type = EveryLayoutRow();
  for (uint32_t seed = 0; seed < 20; ++seed) {
    std::vector<std::string> rows = RandomInsertions(type, seed, 10 + seed);
    rows[seed % 7].replace(0, 2, "-U");
    rows[seed % 5] += " @42";
    Arena arena;
    const Batch batch = ParseRows(type, rows, arena);
    const std::vector<uint32_t> selection = {1, 2, 3, 4, 5};
    const std::vector<std::string> expected(rows.begin() + 1, rows.begin() + 6);
    const Batch sent = DecodeFrame(Received(EncodeFrame(batch, selection, arena), arena), arena);
    EXPECT_EQ(FormatRows(type, sent), expected) << "seed " << seed;
    EXPECT_EQ(FormatRows(type, batch.Gather(selection, arena)), expected) << "seed " << seed;
    EXPECT_EQ(FormatRows(type, batch.Slice(1, 5, arena)), expected) << "seed " << seed;
  }
}

TEST(Frame, AbsentColumnsTakeNoRoomPerRow) {
  Arena arena;
  const Column absent = Column::Absent(EveryLayoutRow(), arena);
  const Batch batch = Batch::Of({&absent, 1}, kMaxBatchRows);
  const std::span<const char> frame = EncodeFrame(batch, AllRows(kMaxBatchRows), arena);
  EXPECT_EQ(frame.size(), EncodeFrame(batch, AllRows(1), arena).size());
  const Batch sent = DecodeFrame(Received(frame, arena), arena);
  EXPECT_EQ(sent.size, kMaxBatchRows);
  EXPECT_TRUE(sent.columns[0].fields[8].fields[1].is_absent());
}

Batch OfStrings(std::span<std::string_view> values, uint8_t* nulls, Arena& arena) {
  auto* column = new (arena.Allocate<Column>(1))
      Column{.values = values.data(), .nulls = nulls, .layout = Layout::kBytes};
  return Batch::Of({column, 1}, static_cast<uint32_t>(values.size()));
}

TEST(Frame, SendsASharedStringOnce) {
  const std::string text = std::string(500, 'a') + std::string(500, 'b');
  const std::string_view whole = text;
  const std::array<std::string_view, 4> kinds = {whole, whole.substr(1), whole.substr(500), "c"};
  std::vector<std::string_view> values(400);
  for (size_t row = 0; row < values.size(); ++row) values[row] = kinds[row % kinds.size()];
  Arena arena;
  const auto frame = EncodeFrame(OfStrings(values, nullptr, arena), AllRows(400), arena);
  EXPECT_LT(frame.size(), 400 * text.size() / 3);
  const Batch sent = DecodeFrame(Received(frame, arena), arena);
  EXPECT_TRUE(std::ranges::equal(std::span(sent.columns[0].data<std::string_view>(), 400), values));
}

TEST(Frame, SharesNothingWithANullOrAPrefix) {
  const std::string text = std::string(50, 'a') + std::string(50, 'b');
  for (uint32_t seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    std::vector<std::string_view> values(300);
    std::vector<uint8_t> nulls(values.size());
    std::vector<uint32_t> rows;
    for (uint32_t row = 0; row < values.size(); ++row) {
      values[row] = std::string_view(text).substr(random() % 3 * 20, random() % 4 * 15);
      nulls[row] = random() % 4 == 0 ? 1 : 0;
      if (random() % 3 != 0) rows.push_back(row);
    }
    Arena arena;
    const Batch batch = OfStrings(values, nulls.data(), arena);
    const Type type = Type::Row({Type::Of(TypeId::kVarchar)});
    const Batch sent = DecodeFrame(Received(EncodeFrame(batch, rows, arena), arena), arena);
    EXPECT_EQ(FormatRows(type, sent), FormatRows(type, batch.Gather(rows, arena))) << seed;
  }
}

TEST(Frame, RefusesARowThatSharesItsOwnString) {
  const std::string text(20, 'a');
  std::array<std::string_view, 2> values = {text, text};
  Arena arena;
  const std::span<char> frame =
      Received(EncodeFrame(OfStrings(values, nullptr, arena), AllRows(2), arena), arena);
  char* second_length = frame.data() + frame.size() - text.size() - sizeof(uint32_t);
  Store(second_length, Load<uint32_t>(second_length) + 1);
  EXPECT_THROW(DecodeFrame(frame, arena), InternalError);
}

TEST(Frame, RefusesEveryTruncation) {
  const Type type = EveryLayoutRow();
  Arena arena;
  const Batch batch = ParseRows(type, RandomInsertions(type, 1, 4), arena);
  const std::span<const char> frame = EncodeFrame(batch, AllRows(4), arena);
  for (size_t size = 0; size < frame.size(); ++size) {
    EXPECT_THROW(DecodeFrame(Received(frame.first(size), arena), arena), InternalError) << size;
  }
}

TEST(Frame, RefusesNestingBeyondAnyPlan) {
  Arena arena;
  std::vector<Column> nested(2000, Column::Absent(Layout::kFields));
  for (size_t i = 0; i + 1 < nested.size(); ++i) {
    nested[i].fields = &nested[i + 1];
    nested[i].field_count = 1;
  }
  const auto frame = EncodeFrame(Batch::Of({nested.data(), 1}, 1), AllRows(1), arena);
  EXPECT_THROW(DecodeFrame(Received(frame, arena), arena), InternalError);
}

}  // namespace
}  // namespace millrace
