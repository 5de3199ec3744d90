// The regular join and the window join, from their plans on.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>

#include "core/errors.h"
#include "plan/testing/aggregation.h"

namespace millrace {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::string Call(const std::string& name, const std::string& type, int id, const std::string& a,
                 const std::string& b) {
  return R"({"kind": "CALL", "syntax": "BINARY", "internalName": "$)" + name + R"($1", "id": )" +
         std::to_string(id) + R"(, "type": {"type": ")" + type + R"("}, "operands": [)" + a + "," +
         b + "]}";
}

std::string Field(int index) {
  return R"({"kind": "INPUT_REF", "type": {"type": "INTEGER"}, "id": )" + std::to_string(index) +
         R"(, "inputIndex": )" + std::to_string(index) + "}";
}

// Both inputs are (key INT, id INT, value INT). In a window join, the id is the window's end.
struct Query {
  std::string type = "INNER";
  std::array<std::string, 2> upsert_keys = {"[]", "[]"};
  std::string condition = "null";
  bool filters_nulls = true;
  uint32_t batch_size = 1024;
  Demand demand = Demand::Everything();
  std::string window_time = {};  // The type of a window join's time attribute.
  std::string state = "null";

  bool left_only() const { return type == "SEMI" || type == "ANTI"; }
};

PlanNode NodeOf(const Query& query) {
  const bool windowed = !query.window_time.empty();
  const std::string windowing = R"({"windowEnd": 1, "timeAttributeType": {"type": ")" +
                                query.window_time + R"(", "precision": 3}})";
  const std::string head = windowed ? R"({"type": "stream-exec-window-join_1", "leftWindowing": )" +
                                          windowing + R"(, "rightWindowing": )" + windowing
                                    : R"({"type": "stream-exec-join_1", "leftUpsertKeys": )" +
                                          query.upsert_keys[0] + R"(, "rightUpsertKeys": )" +
                                          query.upsert_keys[1];
  PlanNode node;
  node.json =
      Json::Parse(head + R"(, "state": )" + query.state + R"(, "joinSpec": {"joinType": ")" +
                  query.type + R"(", "leftKeys": [0], "rightKeys": [0], "filterNulls": [)" +
                  (query.filters_nulls ? "true" : "false") + R"(], "nonEquiCondition": )" +
                  query.condition + "}}");
  const Type number = Type::Of(TypeId::kInt);
  const Type id = windowed ? Type::Of(TypeId::kBigInt) : number;
  const Type row = Type::Row({number, id, number});
  node.inputs = {row, row};
  node.output = query.left_only() ? row : Type::Row({number, id, number, number, id, number});
  node.demand = query.demand;
  node.settings.batch_size = query.batch_size;
  return node;
}

KeyedHarness StartNode(const PlanNode& node) {
  return {[node] { return std::get<PlannedOperator>(Plan(node)).op; }, node.inputs, node.output};
}

KeyedHarness Start(const Query& query) { return StartNode(NodeOf(query)); }

KeyedHarness StartWindowed(Query query) {
  query.window_time = "TIMESTAMP_WITHOUT_TIME_ZONE";
  return Start(query);
}

TEST(JoinTest, InnerKeepsTheInputsKindAndDropsTimestamps) {
  KeyedHarness join = Start({});
  EXPECT_THAT(join.Process({"+I 1, 1, 1", "+U 1, 1, 1", "-D 1, 9, 9"}, 0), IsEmpty());
  EXPECT_THAT(join.Process({"+U 1, 2, 2 @7", "+I 2, 2, 2"}, 1),
              ElementsAre("+U 1, 1, 1, 1, 2, 2", "+U 1, 1, 1, 1, 2, 2"));
  EXPECT_THAT(join.Process({"-U 1, 1, 1", "-D 1, 8, 8"}, 0),
              ElementsAre("-U 1, 1, 1, 1, 2, 2", "-D 1, 8, 8, 1, 2, 2"));
  EXPECT_THAT(join.Process({"-D 1, 2, 2"}, 1), ElementsAre("-D 1, 1, 1, 1, 2, 2"));
}

TEST(JoinTest, LeftPadsAndUnpadsEveryCopy) {
  KeyedHarness join = Start({.type = "LEFT"});
  const std::string padded = "1, 1, 1, NULL, NULL, NULL";
  const std::string joined = "1, 1, 1, 1, 2, 2";
  EXPECT_THAT(join.Process({"+U 1, 1, 1", "+I 1, 1, 1"}, 0),
              ElementsAre("+I " + padded, "+I " + padded));
  EXPECT_THAT(join.Process({"+U 1, 2, 2"}, 1),
              ElementsAre("-D " + padded, "+I " + joined, "-D " + padded, "+I " + joined));
  join.Restart();
  EXPECT_THAT(join.Process({"-U 1, 1, 1"}, 0), ElementsAre("-D " + joined));
  EXPECT_THAT(join.Process({"-U 1, 2, 2"}, 1), ElementsAre("-U " + joined, "+I " + padded));
  EXPECT_THAT(join.Process({"-U 1, 1, 1"}, 0), ElementsAre("-D " + padded));
  EXPECT_TRUE(join.StateIsEmpty());
}

TEST(JoinTest, EachInputsRowsExpireByItsOwnTtl) {
  for (const char* upsert_keys : {"[]", "[[0]]", "[[0, 1]]"}) {
    for (const bool spills : {false, true}) {
      KeyedHarness join =
          Start({.upsert_keys = {upsert_keys, upsert_keys},
                 .state = R"([{"index": 0, "ttl": "1 s"}, {"index": 1, "ttl": "1 min"}])"});
      if (spills) join.SpillBeyond(0);
      join.AdvanceClock(0);
      join.Process({"1, 1, 1", "2, 1, 1"}, 0);
      join.AdvanceClock(999);
      EXPECT_THAT(join.Process({"1, 2, 2"}, 1), ElementsAre("+I 1, 1, 1, 1, 2, 2"));
      join.Restart();
      join.AdvanceClock(1000);
      EXPECT_THAT(join.Process({"2, 2, 2"}, 1), IsEmpty());
      join.AdvanceClock(60'999);
      EXPECT_THAT(join.Process({"1, 3, 3", "2, 3, 3"}, 0), ElementsAre("+I 2, 3, 3, 2, 2, 2"));
      join.AdvanceClock(200'000);
      EXPECT_TRUE(join.StateIsEmpty());
    }
  }
}

TEST(JoinTest, AMatchRenewsAnOuterRowAndACopyRenewsAll) {
  KeyedHarness join = Start(
      {.type = "LEFT", .state = R"([{"index": 0, "ttl": "10 ms"}, {"index": 1, "ttl": "10 ms"}])"});
  join.AdvanceClock(0);
  join.Process({"1, 1, 1"}, 0);
  join.AdvanceClock(9);
  join.Process({"1, 2, 2"}, 1);
  join.AdvanceClock(18);
  EXPECT_THAT(join.Process({"1, 2, 2"}, 1), ElementsAre("+I 1, 1, 1, 1, 2, 2"));
  join.AdvanceClock(27);
  EXPECT_THAT(join.Process({"1, 3, 3"}, 0),
              ElementsAre("+I 1, 3, 3, 1, 2, 2", "+I 1, 3, 3, 1, 2, 2"));
}

TEST(JoinTest, SemiAndAntiKeepFlinksKinds) {
  KeyedHarness semi = Start({.type = "SEMI"});
  KeyedHarness anti = Start({.type = "ANTI"});
  EXPECT_THAT(semi.Process({"+U 1, 1, 1"}, 0), IsEmpty());
  EXPECT_THAT(anti.Process({"+U 1, 1, 1"}, 0), ElementsAre("+U 1, 1, 1"));
  const Lines right = {"+U 1, 2, 2", "+I 1, 3, 3", "-D 1, 3, 3", "-U 1, 2, 2"};
  EXPECT_THAT(semi.Process(right, 1), ElementsAre("+U 1, 1, 1", "-U 1, 1, 1"));
  EXPECT_THAT(anti.Process(right, 1), ElementsAre("-D 1, 1, 1", "+I 1, 1, 1"));
}

TEST(JoinTest, UniqueKeyOverwritesWithoutRetracting) {
  KeyedHarness join = Start({.upsert_keys = {"[[1, 2], [1], [2]]", "[[1], [0]]"}});
  join.Process({"+I 1, 1, 1", "+U 1, 1, 2", "+I 1, 2, 2", "-D 1, 2, NULL"}, 0);
  EXPECT_THAT(join.Process({"+I 1, 5, 5", "+U 1, 6, 6"}, 1),
              ElementsAre("+I 1, 1, 2, 1, 5, 5", "+U 1, 1, 2, 1, 6, 6"));
  EXPECT_THAT(join.Process({"+I 1, 3, 3"}, 0), ElementsAre("+I 1, 3, 3, 1, 6, 6"));
}

TEST(JoinTest, UndemandedColumnsAreAbsent) {
  Demand demand = Demand::OfField(1);
  demand.Add(Demand::OfField(5));
  KeyedHarness join = Start({.demand = demand});
  join.Process({"1, 2, 3"}, 0);
  EXPECT_THAT(join.Process({"1, 4, 5"}, 1), ElementsAre("+I NULL, 2, NULL, NULL, NULL, 5"));
}

TEST(JoinTest, EmitsTheRowsBeforeAFailingCondition) {
  const std::string quotient = Call("/", "INTEGER", 10, Field(5), Field(2));
  KeyedHarness join =
      Start({.type = "LEFT", .condition = Call("<", "BOOLEAN", 11, quotient, Field(4))});
  join.Process({"1, 3, 6"}, 1);
  EXPECT_THROW(join.Process({"1, 1, 6", "1, 2, 1", "2, 3, 0", "1, 4, 0", "2, 5, 1"}, 0), UserError);
  EXPECT_THAT(join.output().Take(),
              ElementsAre("+I 1, 1, 6, 1, 3, 6", "+I 1, 2, 1, NULL, NULL, NULL",
                          "+I 2, 3, 0, NULL, NULL, NULL"));
}

TEST(JoinTest, BothJoinsStopAmidFruitlessPairsWhenCancelled) {
  const Query query{.condition = Call("<", "BOOLEAN", 10, Field(2), Field(5)), .batch_size = 2};
  const Lines rows(100, "1, 10, 0");
  KeyedHarness regular = Start(query);
  regular.Process(rows, 0);
  EXPECT_THAT(regular.Process(rows, 1), IsEmpty());
  regular.output().host().cancelled = true;
  EXPECT_THROW(regular.Process(rows, 1), HostError);

  KeyedHarness windowed = StartWindowed(query);
  windowed.Process(rows, 0);
  windowed.Process(rows, 1);
  windowed.output().host().cancelled = true;
  EXPECT_THROW(windowed.AdvanceWatermark(9), HostError);
}

TEST(WindowJoinTest, FiresAtTheWindowsLastMillisecondAndDropsLateRows) {
  KeyedHarness join = StartWindowed({});
  EXPECT_THAT(join.Process({"+U 1, 10, 1 @3", "1, 20, 2"}, 0), IsEmpty());
  EXPECT_THAT(join.Process({"1, 10, 3", "2, 10, 4"}, 1), IsEmpty());
  EXPECT_THAT(join.AdvanceWatermark(8), ElementsAre("watermark 8"));
  EXPECT_THAT(join.AdvanceWatermark(9), ElementsAre("+I 1, 10, 1, 1, 10, 3", "watermark 9"));
  join.Process({"1, 10, 5"}, 0);
  join.Process({"-D 1, 10, 6", "1, 20, 7", "1, NULL, 8"}, 1);
  EXPECT_THAT(join.AdvanceWatermark(99), ElementsAre("+I 1, 20, 2, 1, 20, 7", "watermark 99"));
  EXPECT_EQ(join.output().host().counters["leftNumLateRecordsDropped"], 1);
  EXPECT_EQ(join.output().host().counters["rightNumLateRecordsDropped"], 2);
  EXPECT_TRUE(join.StateIsEmpty());
  EXPECT_THROW(join.Process({"-U 1, 200, 1"}, 0), UserError);
}

TEST(WindowJoinTest, OuterJoinsKeepFlinksOrder) {
  const auto run = [](const std::string& type) {
    KeyedHarness join =
        StartWindowed({.type = type, .condition = Call("<", "BOOLEAN", 10, Field(2), Field(5))});
    join.Process({"1, 10, 9", "1, 10, 1", "1, 10, 2"}, 0);
    join.Process({"1, 10, 0", "1, 10, 3", "1, 10, 4"}, 1);
    return join.AdvanceWatermark(9);
  };
  EXPECT_THAT(run("RIGHT"), ElementsAre("+I NULL, NULL, NULL, 1, 10, 0", "+I 1, 10, 1, 1, 10, 3",
                                        "+I 1, 10, 2, 1, 10, 3", "+I 1, 10, 1, 1, 10, 4",
                                        "+I 1, 10, 2, 1, 10, 4", "watermark 9"));
  EXPECT_THAT(run("FULL"),
              ElementsAre("+I 1, 10, 9, NULL, NULL, NULL", "+I 1, 10, 1, 1, 10, 3",
                          "+I 1, 10, 1, 1, 10, 4", "+I 1, 10, 2, 1, 10, 3", "+I 1, 10, 2, 1, 10, 4",
                          "+I NULL, NULL, NULL, 1, 10, 0", "watermark 9"));
}

TEST(WindowJoinTest, SemiKeepsKindsAndFailsOnlyBeforeARowsFirstMatch) {
  const std::string quotient = Call("/", "INTEGER", 10, Field(2), Field(5));
  KeyedHarness join =
      StartWindowed({.type = "SEMI", .condition = Call("<", "BOOLEAN", 11, quotient, Field(0))});
  join.Process({"+U 1, 10, 1", "1, 10, 2", "1, 10, 7", "1, 10, 3"}, 0);
  join.Process({"1, 10, 5", "1, 10, 0"}, 1);
  join.Restart();
  EXPECT_THROW(join.AdvanceWatermark(9), UserError);
  EXPECT_THAT(join.output().Take(), ElementsAre("+U 1, 10, 1", "+I 1, 10, 2"));
}

TEST(WindowJoinTest, ALongListKeepsItsOrderThroughARestore) {
  KeyedHarness join = StartWindowed({});
  Lines expected;
  for (int part = 0; part < 3; ++part) {
    Lines rows;
    for (int i = 0; i < 3'000; ++i) {
      rows.push_back("1, 10, " + std::to_string(expected.size()));
      expected.push_back("+I " + rows.back() + ", 1, 10, 0");
    }
    join.Process(rows, 0);
    join.Restart();
  }
  join.Process({"1, 10, 0"}, 1);
  expected.emplace_back("watermark 9");
  EXPECT_EQ(join.AdvanceWatermark(9), expected);
  EXPECT_TRUE(join.StateIsEmpty());
}

TEST(WindowJoinTest, LocalWindowsFireInEpochTime) {
  PlanNode node = NodeOf({.type = "ANTI", .window_time = "TIMESTAMP_WITH_LOCAL_TIME_ZONE"});
  node.settings.fixed_zone_offset_millis = 100;
  KeyedHarness join = StartNode(node);
  join.Process({"1, 110, 1"}, 0);
  EXPECT_THAT(join.AdvanceWatermark(8), ElementsAre("watermark 8"));
  EXPECT_THAT(join.AdvanceWatermark(9), ElementsAre("+I 1, 110, 1", "watermark 9"));
}

using Row = std::array<int, 3>;  // A key of 0 stands for NULL.
using Tables = std::array<std::vector<Row>, 2>;
using Counts = std::map<std::string, int>;

std::string Text(const Row& row) {
  return (row[0] == 0 ? "NULL" : std::to_string(row[0])) + ", " + std::to_string(row[1]) + ", " +
         std::to_string(row[2]);
}

// The join of whole tables, by nested loops.
Counts NaiveJoin(const Query& query, const Tables& tables) {
  const auto matches = [&](const Row& left, const Row& right) {
    return left[0] == right[0] && (left[0] != 0 || !query.filters_nulls) &&
           (query.condition == "null" || left[2] < right[2]);
  };
  Counts result;
  for (const Row& left : tables[0]) {
    bool matched = false;
    for (const Row& right : tables[1]) {
      if (!matches(left, right)) continue;
      matched = true;
      if (!query.left_only()) ++result[Text(left) + ", " + Text(right)];
    }
    if (query.type == (matched ? "SEMI" : "ANTI")) ++result[Text(left)];
    if (!matched && (query.type == "LEFT" || query.type == "FULL")) {
      ++result[Text(left) + ", NULL, NULL, NULL"];
    }
  }
  for (const Row& right : tables[1]) {
    if (query.type != "RIGHT" && query.type != "FULL") break;
    if (std::ranges::none_of(tables[0], [&](const Row& left) { return matches(left, right); })) {
      ++result["NULL, NULL, NULL, " + Text(right)];
    }
  }
  return result;
}

// Adds or retracts a row. The first `unique` fields, if any, stay unique.
std::string Change(std::vector<Row>& table, int unique, std::mt19937& random) {
  const auto below = [&](size_t bound) { return static_cast<int>(random() % bound); };
  Row row = {below(3), below(6), below(3)};
  auto old = std::ranges::find_if(table, [&](const Row& other) {
    return unique != 0 && std::equal(row.begin(), row.begin() + unique, other.begin());
  });
  if (old == table.end() && below(40) < std::ssize(table))
    old = table.begin() + below(table.size());
  if (old == table.end()) {
    table.push_back(row);
    return (below(2) == 0 ? "+I " : "+U ") + Text(row);
  }
  row = *old;
  table.erase(old);
  return (below(2) == 0 ? "-D " : "-U ") + Text(row);
}

void Fold(const Lines& changes, Counts& result) {
  for (const std::string& change : changes) {
    int& count = result[change.substr(3)];
    count += change[0] == '+' ? 1 : -1;
    ASSERT_GE(count, 0) << change;
    if (count == 0) result.erase(change.substr(3));
  }
}

class RandomJoinTest : public testing::TestWithParam<const char*> {};

TEST_P(RandomJoinTest, AgreesWithNestedLoopsWhereverBatchesAreCut) {
  const std::array<std::string, 3> layouts = {"[]", "[[0]]", "[[0, 1]]"};
  for (int seed = 0; seed < 18; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const std::array<int, 2> unique = {seed % 3, seed / 3 % 3};
    Query query{.type = GetParam(),
                .upsert_keys = {layouts[unique[0]], layouts[unique[1]]},
                .condition = seed < 9 ? "null" : Call("<", "BOOLEAN", 10, Field(2), Field(5)),
                .filters_nulls = seed % 2 == 0};
    KeyedHarness by_row = Start(query);
    KeyedHarness restarted = Start(query);
    query.batch_size = 1 + seed % 5;
    KeyedHarness by_batch = Start(query);
    KeyedHarness on_disk = Start(query);
    on_disk.SpillBeyond(seed % 4 < 2 ? 0 : 3000);
    Tables tables;
    std::array<Counts, 3> results;
    for (int step = 0; step < 20; ++step) {
      const int side = static_cast<int>(random() % 2);
      Lines batch;
      Lines expected;
      for (size_t size = 1 + random() % 20; size > 0; --size) {
        batch.push_back(Change(tables[side], unique[side], random));
        for (const std::string& line : by_row.Process({batch.back()}, side))
          expected.push_back(line);
      }
      ASSERT_EQ(by_batch.Process(batch, side), expected);
      Fold(expected, results[0]);
      ASSERT_EQ(results[0], NaiveJoin(query, tables));
      Fold(restarted.Process(batch, side), results[1]);
      ASSERT_EQ(results[1], results[0]);
      restarted.Restart();
      Fold(on_disk.Process(batch, side), results[2]);
      ASSERT_EQ(results[2], results[0]);
      if (step % 7 == 0) on_disk.Restart();
    }
  }
}

TEST_P(RandomJoinTest, WindowsAgreeWithNestedLoops) {
  for (uint32_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&](size_t bound) { return static_cast<int>(random() % bound); };
    const Query query{.type = GetParam(),
                      .condition = seed < 4 ? "null" : Call("<", "BOOLEAN", 10, Field(2), Field(5)),
                      .filters_nulls = seed % 2 == 0,
                      .batch_size = std::array<uint32_t, 3>{1, 7, 1024}[seed % 3]};
    KeyedHarness join = StartWindowed(query);
    if (seed % 8 >= 4) join.SpillBeyond(0);
    std::array<Tables, 4> windows;
    for (int step = 0; step < 10; ++step) {
      const int side = below(2);
      Lines batch;
      for (int size = 1 + below(seed % 4 < 2 ? 4 : 150); size > 0; --size) {
        const Row row = {below(3), below(windows.size()), below(40)};
        windows[row[1]][side].push_back(row);
        batch.push_back(Text(row));
      }
      ASSERT_THAT(join.Process(batch, side), IsEmpty());
      if (step % 4 == 0) join.Restart();
    }
    for (int end = 0; end < std::ssize(windows); ++end) {
      Lines lines = join.AdvanceWatermark(end - 1);
      lines.pop_back();
      Counts result;
      Fold(lines, result);
      ASSERT_EQ(result, NaiveJoin(query, windows[end]));
    }
    EXPECT_TRUE(join.StateIsEmpty());
  }
}

INSTANTIATE_TEST_SUITE_P(Types, RandomJoinTest,
                         testing::Values("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"));

}  // namespace
}  // namespace millrace
