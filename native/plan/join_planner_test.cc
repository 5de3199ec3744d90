#include "plan/join_planner.h"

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

// Both inputs are (key INT, id INT, value INT).
struct Query {
  std::string type = "INNER";
  std::array<std::string, 2> upsert_keys = {"[]", "[]"};
  std::string condition = "null";
  bool filters_nulls = true;
  uint32_t batch_size = 1024;
  Demand demand = Demand::Everything();

  bool left_only() const { return type == "SEMI" || type == "ANTI"; }
};

Type Ints(size_t count) { return Type::Row(std::vector(count, Type::Of(TypeId::kInt))); }

KeyedHarness Start(const Query& query) {
  PlanNode node;
  node.json = Json::Parse(R"({"type": "stream-exec-join_1", "leftUpsertKeys": )" +
                          query.upsert_keys[0] + R"(, "rightUpsertKeys": )" + query.upsert_keys[1] +
                          R"(, "joinSpec": {"joinType": ")" + query.type +
                          R"(", "leftKeys": [0], "rightKeys": [0], "filterNulls": [)" +
                          (query.filters_nulls ? "true" : "false") + R"(], "nonEquiCondition": )" +
                          query.condition + "}}");
  node.inputs = {Ints(3), Ints(3)};
  node.output = Ints(query.left_only() ? 3 : 6);
  node.demand = query.demand;
  node.settings.batch_size = query.batch_size;
  return {[node] { return std::get<PlannedOperator>(Plan(node)).op; }, node.inputs, node.output};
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
    Tables tables;
    std::array<Counts, 2> results;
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
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Types, RandomJoinTest,
                         testing::Values("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"));

}  // namespace
}  // namespace millrace
