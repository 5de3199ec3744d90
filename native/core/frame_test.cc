#include "core/frame.h"

#include <gtest/gtest.h>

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
