// What SQL cases cannot show of the functions that pick or collect values: the sizes of batches,
// what precedes a failure, and what stays in state.
#include <gmock/gmock.h>

#include "core/errors.h"
#include "plan/testing/aggregation.h"

namespace millrace {
namespace {

std::string StateJson(const std::string& name, const std::string& kind) {
  return R"({"name": ")" + name + R"(", "kind": ")" + kind +
         R"(", "summary": "", "mapKey": {"type": "VARCHAR"}, "value": {"type": "VARCHAR"}})";
}

// Of one function over a table of texts, with no key.
AggregationSpec Over(const CallSpec& call, const Lines& views = {}, const std::string& kind = "") {
  std::string states = StateJson("accState", "VALUE");
  for (const std::string& view : views) states += "," + StateJson("agg0$" + view, kind);
  return {.input = {"VARCHAR"},
          .calls = {call},
          .output = {"VARCHAR"},
          .update_before = false,
          .more_members = R"("aggregates": {"states": [)" + states + "]},"};
}

TEST(CollectingAggregatesTest, LongResultsComeFewAtATimeAndCanBeCancelled) {
  Aggregation listagg(Over({"LISTAGG", 0}));
  listagg.Feed({"'" + std::string(size_t{3} << 20, 'x') + "'"});
  listagg.output().host().cancelled = true;
  EXPECT_THROW(listagg.Feed({"'a'", "'b'", "'c'"}), HostError);
  const Lines emitted = listagg.output().Take();
  ASSERT_EQ(emitted.size(), 1);
  EXPECT_TRUE(emitted[0].ends_with("xx,a'"));
}

TEST(CollectingAggregatesTest, TheRowsBeforeAFailingOneAreEmitted) {
  Aggregation single(Over({"SINGLE_VALUE", 0}));
  EXPECT_THROW(single.Feed({"'a'", "'b'", "'c'"}), UserError);
  EXPECT_EQ(single.output().Take(), Lines({"+I 'a'"}));
}

TEST(CollectingAggregatesTest, ElementsExpireOneByOneAndARemovalRenewsTheOthers) {
  AggregationSpec spec = Over({"LISTAGG", 0}, {"list", "retractList"}, "LIST");
  spec.retracts = true;
  spec.more_members += R"("state": [{"index": 0, "ttl": "100 ms"}],)";
  Aggregation listagg(spec);
  const auto feed_at = [&](int64_t time, const std::string& row) {
    listagg.AdvanceClock(time);
    return listagg.Feed({row}).at(0);
  };
  feed_at(0, "'a'");
  feed_at(50, "'b'");
  EXPECT_EQ(feed_at(100, "'c'"), "+U 'b,c'");
  EXPECT_EQ(feed_at(140, "-D 'c'"), "+U 'b'");
  EXPECT_EQ(feed_at(239, "'d'"), "+U 'b,d'");
  EXPECT_EQ(feed_at(240, "'e'"), "+U 'd,e'");
}

TEST(CollectingAggregatesTest, AGroupThatEmptiesOutLeavesNoViews) {
  AggregationSpec spec = Over({"LAST_VALUE", 0}, {"valueToOrderMap", "orderToValueMap"}, "MAP");
  spec.retracts = true;
  Aggregation last(spec);
  EXPECT_EQ(last.Feed({"'a'", "-D 'b'", "'c'", "NULL", "-D 'c'", "-D 'd'"}),
            Lines({"+I 'a'", "-D 'a'", "+I 'c'", "+U NULL", "-D NULL"}));
  EXPECT_TRUE(last.StateIsEmpty());
}

}  // namespace
}  // namespace millrace
