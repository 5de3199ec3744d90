#include "formats/partition_groups.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "core/testing/text_rows.h"

namespace millrace {
namespace {

using ::testing::ElementsAre;

std::vector<uint32_t> Listed(std::span<const uint32_t> values) {
  return {values.begin(), values.end()};
}

TEST(PartitionGroups, KeepTheOrderOfRows) {
  Arena arena;
  const Batch keys =
      ParseRows(Type::Row({Type::Of(TypeId::kVarchar), Type::Of(TypeId::kTimestamp, 9)}),
                {"'a', 1", "'a', 1:1", "NULL, 1", "'a', 1", "'a', 1", "'', 1", "NULL, 1"}, arena);
  const PartitionGroups groups = GroupByPartition(keys.fields(), keys.size, arena);
  EXPECT_THAT(Listed(groups.rows), ElementsAre(0, 3, 4, 1, 2, 6, 5));
  EXPECT_THAT(Listed(groups.ends), ElementsAre(3, 4, 6, 7));
}

TEST(PartitionGroups, AreOneWithoutKeys) {
  Arena arena;
  EXPECT_THAT(Listed(GroupByPartition({}, 3, arena).ends), ElementsAre(3));
}

}  // namespace
}  // namespace millrace
