#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "core/errors.h"
#include "operators/aggregate/opaque_states.h"
#include "plan/testing/aggregate_model.h"
#include "plan/testing/aggregation.h"
#include "state/testing/fake_tier.h"

namespace millrace {
namespace {

AggregationSpec ByKey(const std::string& name, const std::string& type, bool retracts) {
  return {.input = {"VARCHAR", type},
          .grouping = {0},
          .calls = {{name, 1}},
          .output = {"VARCHAR", type},
          .retracts = retracts};
}

TEST(GroupAggregateTest, EmitsEachRowsChangeWithItsTimestamp) {
  Aggregation sum(ByKey("SUM", "INTEGER", true));
  EXPECT_EQ(sum.Feed({"-D 'a', 9 @1", "'a', 1 @2", "'a', 0 @3", "+U 'a', 2", "-U 'a', 0 @5",
                      "-D 'a', 2 @6", "-D 'a', 1 @7", "-D 'a', 1 @8"}),
            Lines({"+I 'a', 1 @2", "-U 'a', 1", "+U 'a', 3", "-U 'a', 3 @6", "+U 'a', 1 @6",
                   "-D 'a', 1 @7"}));
  EXPECT_TRUE(sum.StateIsEmpty());
}

TEST(GroupAggregateTest, JudgesFloatsAsJavaDoes) {
  EXPECT_EQ(Aggregation(ByKey("SUM", "DOUBLE", false))
                .Feed({"'a', -0.0", "'a', 0.0", "'a', nan", "'a', NULL"}),
            Lines({"+I 'a', -0", "-U 'a', 0", "+U 'a', nan", "-U 'a', nan", "+U 'a', nan"}));
}

TEST(GroupAggregateTest, AnEndedGroupForgetsItsViews) {
  const Lines rows = {"'a', 5", "-D 'a', 7", "'a', 1", "'a', 2", "-D 'a', 2"};
  for (const size_t cut : {1, 5}) {
    EXPECT_EQ(Aggregation(ByKey("MAX", "INTEGER", true)).Feed(rows, cut).back(), "+U 'a', 1");
  }
}

TEST(GroupAggregateTest, FailsOnAnUnplannedRetractionAfterTheRowsBeforeIt) {
  Aggregation sum(ByKey("SUM", "INTEGER", false));
  EXPECT_THROW(sum.Feed({"-D 'b', 1", "'a', 1", "-D 'a', 1", "'c', 1"}), UserError);
  EXPECT_EQ(sum.output().Take(), Lines({"+I 'a', 1"}));
}

TEST(GroupAggregateTest, ReadsAndWritesOnlyWhatIsNeeded) {
  const AggregationSpec spec{.input = {"INTEGER", "VARCHAR", "VARCHAR", "BOOLEAN"},
                             .grouping = {0},
                             .calls = {{"COUNT", 2, 3}},
                             .output = {"INTEGER", "BIGINT"},
                             .demand = Demand::OfField(1)};
  EXPECT_EQ(Planned(spec).input_demands[0].ToJson(), "[true,false,[],true]");
  EXPECT_EQ(Aggregation(spec).Feed({"1, 'x', 'y', NULL", "1, 'x', 'y', true"}),
            Lines({"+I NULL, 0", "-U NULL, 0", "+U NULL, 1"}));
}

// Notes how much memory the state has taken when a batch's results come.
struct MeasuringOutput : RecordingOutput {
  MeasuringOutput(Type row, StateStore& measured)
      : RecordingOutput(std::move(row)), store(measured) {}
  void Emit(const Batch& batch) override {
    peak = std::max(peak, store.reserved_bytes());
    RecordingOutput::Emit(batch);
  }

  StateStore& store;
  size_t peak = 0;
};

TEST(GroupAggregateTest, RescansAViewThatIsLargerThanMemory) {
  constexpr size_t kBudget = 1 << 20;
  constexpr int kValues = 40'000;
  const auto row = [](int value) {
    return "'a', '" + std::to_string(100'000 + value) + std::string(500, 'x') + "'";
  };
  AggregationSpec spec = ByKey("MAX", "VARCHAR", true);
  spec.update_before = false;
  const Type type = Type::FromJson(Json::Parse(RowTypeJson(spec.input)));
  StateStore store(0, 0, 1);
  const std::unique_ptr<Operator> max = Planned(spec).op;
  max->DeclareState(store);
  SpillBeyond(kBudget, store);
  MeasuringOutput out(type, store);
  const auto process = [&](const Lines& rows) {
    Arena arena;
    max->Process(0, ParseRows(type, rows, arena), out);
    return out.Take();
  };
  for (int first = 0; first < kValues; first += 500) {
    Lines rows;
    for (int value = first; value < first + 500; ++value) rows.push_back(row(value));
    process(rows);
  }
  EXPECT_EQ(process({"-D " + row(kValues - 1), "-D " + row(kValues - 2), "-D " + row(7)}),
            Lines({"+U " + row(kValues - 2), "+U " + row(kValues - 3)}));
  EXPECT_LT(out.peak, 4 * kBudget);

  out.host().cancelled = true;
  EXPECT_THROW(process({"-D " + row(kValues - 3)}), HostError);
}

AggregationSpec WithCollect() {
  return {.input = {"VARCHAR", "INTEGER", "INTEGER", "BOOLEAN"},
          .grouping = {0},
          .calls = {{"COLLECT", 1, 3, true}},
          .output = {"VARCHAR", "INTEGER"},
          .more_members =
              R"("aggregates": {"results": {"type": "ROW"}, "partial": {"type": "ROW"}, "states": [
              {"name": "accState", "kind": "VALUE", "value": {"type": "INTEGER"}, "summary": ""}]},)",
          .settings = {.batch_size = 1}};
}

TEST(JvmGroupAggregateTest, TakesAllCallsIfOneHasNoKernel) {
  AggregationSpec spec = WithCollect();
  spec.calls.push_back({"COUNT"});
  const PlannedOperator planned = Planned(spec);
  EXPECT_EQ(planned.jvm_aggregates, Lines({"COLLECT(DISTINCT $1) FILTER $3", "COUNT(*)"}));
  EXPECT_EQ(planned.input_demands[0].ToJson(), "[true,true,false,true]");
}

// The JVM's part counts each group's rows, two rows a call, and fails at a deletion.
TEST(JvmGroupAggregateTest, GoesOnWhereACallStoppedAndEmitsWhatPrecedesAFailure) {
  Aggregation aggregation(WithCollect());
  Arena arena;
  aggregation.output().host().on_aggregates = [&](const Batch& rows, OpaqueAccess& states) {
    Lines changes;
    uint32_t row = 0;
    for (; row < std::min(2U, rows.size) && rows.kind(row) != RowKind::kDelete; ++row) {
      const OpaqueAccess::Place place{0, rows.columns[0].data<uint32_t>()[row]};
      const std::string marks = std::string(states.Get(place, "").value_or("")) + "|";
      states.Put(place, "", marks);
      changes.push_back("+U " + std::to_string(row) + ", " + std::to_string(marks.size()));
    }
    const bool fails = row < std::min(2U, rows.size);
    const Type number = Type::Of(TypeId::kInt);
    return AggregatedRows{ParseRows(Type::Row({number, number}), changes, arena), fails ? 0 : row};
  };
  EXPECT_EQ(aggregation.Feed({"'a', 0, 0, true @1", "'b', 0, 0, true", "'b', 0, 0, true @3"}),
            Lines({"+U 'a', 1 @1", "+U 'b', 1", "+U 'b', 2 @3"}));
  aggregation.Restart();
  EXPECT_THROW(aggregation.Feed({"'b', 0, 0, true", "-D 'a', 0, 0, true"}), HostError);
  EXPECT_EQ(aggregation.output().Take(), Lines({"+U 'b', 3"}));
}

// Emits what a row changes by computing its group's results before and after.
class Model {
 public:
  explicit Model(const AggregationSpec& spec) : spec_(spec) {}

  void Apply(const ModelRow& row, bool adds, Lines& out) {
    std::vector<ModelRow>& rows = groups_[row.key];
    const bool begins = rows.empty();
    const std::string before = row.key + ModelResults(spec_.calls, rows);
    adds ? rows.push_back(row) : void(rows.erase(std::ranges::find(rows, row)));
    const std::string after = row.key + ModelResults(spec_.calls, rows);
    if (begins) {
      out.push_back("+I " + after);
    } else if (rows.empty()) {
      out.push_back("-D " + before);
    } else if (before != after) {
      if (spec_.update_before) out.push_back("-U " + before);
      out.push_back("+U " + after);
    }
  }

 private:
  const AggregationSpec& spec_;
  std::map<std::string, std::vector<ModelRow>> groups_;
};

TEST(GroupAggregateTest, AgreesWithAModelWhereverBatchesAreCutAndStateIsRestored) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    AggregationSpec spec{.input = ModelRow::kTypes,
                         .grouping = {0},
                         .calls = RandomCalls(random),
                         .output = {"VARCHAR"},
                         .retracts = seed % 3 != 0,
                         .update_before = seed % 5 != 0,
                         .settings = {.batch_size = seed % 2 == 0 ? 3U : 1024U}};
    spec.output.resize(1 + spec.calls.size(), "BIGINT");
    Aggregation aggregation(spec);
    if (seed % 7 < 2) aggregation.SpillBeyond(0);
    Model model(spec);
    std::vector<ModelRow> present;
    for (int round = 0; round < 4; ++round) {
      Lines input;
      Lines expected;
      const bool drains = spec.retracts && round == 3;
      while (drains ? !present.empty() : input.size() < 60) {
        if (drains || (spec.retracts && !present.empty() && random() % 9 < 4)) {
          std::swap(present[random() % present.size()], present.back());
          input.push_back((random() % 2 == 0 ? "-U " : "-D ") + present.back().ToText());
          model.Apply(present.back(), false, expected);
          present.pop_back();
        } else {
          present.push_back(ModelRow::Random(random, 0));
          input.push_back(present.back().ToText());
          model.Apply(present.back(), true, expected);
        }
      }
      ASSERT_EQ(aggregation.Feed(input, 1 + random() % 64), expected);
      if (random() % 2 == 0) aggregation.Restart();
    }
    EXPECT_EQ(aggregation.StateIsEmpty(), spec.retracts);
  }
}

}  // namespace
}  // namespace millrace
