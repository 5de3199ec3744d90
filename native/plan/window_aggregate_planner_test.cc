#include <gmock/gmock.h>

#include <map>

#include "core/errors.h"
#include "plan/testing/aggregate_model.h"
#include "plan/testing/aggregation.h"

namespace millrace {
namespace {

using ::testing::UnorderedElementsAreArray;

const std::string kTimestamp = "TIMESTAMP_WITHOUT_TIME_ZONE";
const std::string kLocalZoned = "TIMESTAMP_WITH_LOCAL_TIME_ZONE";
const std::string kTumble = R"("type": "TumblingWindow", "size": "PT0.01S")";
const std::string kHop = R"("type": "HoppingWindow", "size": "PT0.015S", "slide": "PT0.005S")";
const std::string kCumulate =
    R"("type": "CumulativeWindow", "maxSize": "PT0.015S", "step": "PT0.005S")";
const std::string kByRowtime =
    R"("strategy": "TimeAttribute", "isRowtime": true, "timeAttributeIndex": 3)";

struct Windowing {
  std::string window = kTumble;
  std::string strategy = kByRowtime;
  std::string time_type = kTimestamp;
  std::vector<std::string> properties = {"WindowStart", "WindowEnd"};

  std::string Members() const {
    std::string named;
    for (const std::string& kind : properties) {
      named += (named.empty() ? "" : ",") + (R"({"property": {"kind": ")" + kind + "\"}}");
    }
    return R"("windowing": {"window": {)" + window + "}, " + strategy +
           R"(, "timeAttributeType": {"type": ")" + time_type +
           R"("}}, "namedWindowProperties": [)" + named + "],";
  }
};

// Over ModelRow's fields, by its key.
AggregationSpec OnePhase(const Windowing& windowing, std::vector<CallSpec> calls = {{"SUM", 1}}) {
  AggregationSpec spec{.node = "window-aggregate",
                       .input = ModelRow::kTypes,
                       .grouping = {0},
                       .calls = std::move(calls),
                       .output = {"VARCHAR"},
                       .more_members = windowing.Members()};
  spec.output.resize(1 + spec.calls.size() + windowing.properties.size(), "BIGINT");
  return spec;
}

AggregationSpec Local(AggregationSpec spec, const std::vector<std::string>& accumulator) {
  spec.node = "local-window-aggregate";
  spec.output = {"VARCHAR"};
  spec.output.insert(spec.output.end(), accumulator.begin(), accumulator.end());
  spec.output.emplace_back("BIGINT");
  return spec;
}

AggregationSpec Global(AggregationSpec spec, const AggregationSpec& local, Windowing windowing) {
  windowing.strategy =
      R"("strategy": "SliceAttached", "sliceEnd": )" + std::to_string(local.output.size() - 1);
  spec.node = "global-window-aggregate";
  spec.input = local.output;
  spec.more_members =
      windowing.Members() + R"("localAggInputRowType": )" + RowTypeJson(local.input) + ",";
  return spec;
}

std::string At(int64_t time, int64_t value) { return ModelRow{"'a'", value, true, time}.ToText(); }

TEST(WindowAggregateTest, AWindowOfMillionsOfSlicesCanBeCancelled) {
  Aggregation windows(
      OnePhase({.window = R"("type": "HoppingWindow", "size": "PT24H", "slide": "PT0.001S")"}));
  windows.Feed({At(0, 1)});
  windows.output().host().cancelled = true;
  EXPECT_THROW(windows.AdvanceWatermark(0), HostError);
}

TEST(WindowAggregateTest, FiresAtTheLastMillisecondAndThenDropsRows) {
  Aggregation windows(OnePhase({}));
  EXPECT_EQ(windows.Feed({At(-1, 1) + " @5", At(0, 2), At(10, 4)}), Lines());
  EXPECT_EQ(windows.AdvanceWatermark(8), Lines({"+I 'a', 1, -10, 0", "watermark 8"}));
  windows.Feed({At(3, 8)});
  EXPECT_EQ(windows.AdvanceWatermark(9), Lines({"+I 'a', 10, 0, 10", "watermark 9"}));
  windows.Feed({At(9, 16), At(19, 32)});
  EXPECT_EQ(windows.output().host().counters.at("numLateRecordsDropped"), 1);
  EXPECT_EQ(windows.AdvanceWatermark(19), Lines({"+I 'a', 36, 10, 20", "watermark 19"}));
  EXPECT_TRUE(windows.StateIsEmpty());
}

TEST(WindowAggregateTest, HoldsOnToARestoredWatermark) {
  Aggregation windows(OnePhase({}));
  windows.AdvanceWatermark(9);
  windows.Restart();
  EXPECT_EQ(windows.AdvanceWatermark(2), Lines({"watermark 9"}));
  windows.Feed({At(5, 1)});
  EXPECT_EQ(windows.AdvanceWatermark(99), Lines({"watermark 99"}));
}

TEST(WindowAggregateTest, FailsOnANullRowtime) {
  EXPECT_THROW(Aggregation(OnePhase({})).Feed({"'a', 1, true, NULL"}), UserError);
}

TEST(WindowAggregateTest, CutsLocalZonedTimeByTheWallClock) {
  AggregationSpec spec = OnePhase({.window = R"("type": "TumblingWindow", "size": "PT24H")",
                                   .time_type = kLocalZoned,
                                   .properties = {"WindowStart", "WindowEnd", "Rowtime"}});
  spec.settings.fixed_zone_offset_millis = 3'600'000;
  Aggregation windows(spec);
  windows.Feed({At(82'799'999, 1), At(82'800'000, 2)});
  EXPECT_EQ(windows.AdvanceWatermark(82'799'999),
            Lines({"+I 'a', 1, 0, 86400000, 82799999", "watermark 82799999"}));
}

TEST(WindowAggregateTest, ReadsNegativeOffsetsOfSeveralUnits) {
  Aggregation windows(OnePhase(
      {.window = R"("type": "TumblingWindow", "size": "PT1H30M", "offset": "PT-1M-0.25S")"}));
  windows.Feed({At(0, 1)});
  EXPECT_EQ(windows.AdvanceWatermark(kEndOfTime).front(), "+I 'a', 1, -60250, 5339750");
}

TEST(WindowAggregateTest, AsInFlinkAnOffsetWindowMissesRowsThatAreStillBuffered) {
  Aggregation windows(OnePhase({.window = kTumble + R"(, "offset": "PT0.003S")"}));
  windows.Feed({At(4, 1)});
  windows.op().PrepareSnapshot(windows.output());
  windows.Feed({At(5, 2)});
  windows.AdvanceWatermark(10);
  EXPECT_EQ(windows.AdvanceWatermark(12), Lines({"+I 'a', 1, 3, 13", "watermark 12"}));
  EXPECT_EQ(windows.AdvanceWatermark(19), Lines({"watermark 19"}));
}

TEST(WindowAggregateTest, FollowsTheClock) {
  Aggregation windows(OnePhase(
      {.window = kHop,
       .strategy = R"("strategy": "TimeAttribute", "isRowtime": false, "timeAttributeIndex": 3)",
       .time_type = kLocalZoned,
       .properties = {"WindowEnd", "Proctime"}}));
  windows.AdvanceClock(101);
  windows.Feed({At(0, 1)});
  EXPECT_EQ(windows.AdvanceWatermark(500), Lines({"watermark 500"}));
  EXPECT_EQ(windows.AdvanceClock(103), Lines());
  EXPECT_EQ(windows.AdvanceClock(105), Lines({"+I 'a', 1, 105, NULL"}));
  windows.Feed({At(0, 2)});
  windows.Restart();
  EXPECT_EQ(windows.AdvanceClock(200),
            Lines({"+I 'a', 3, 110, NULL", "+I 'a', 3, 115, NULL", "+I 'a', 2, 120, NULL"}));
  EXPECT_TRUE(windows.StateIsEmpty());
}

TEST(WindowAggregateTest, AttachedWindowsShareNothing) {
  Aggregation windows(
      OnePhase({.window = kHop, .strategy = R"("strategy": "WindowAttached", "windowEnd": 3)"},
               {{"SUM", 1, -1, true}}));
  windows.Feed({At(15, 1), At(20, 2), At(20, 2)});
  EXPECT_EQ(windows.AdvanceWatermark(14), Lines({"+I 'a', 1, 0, 15", "watermark 14"}));
  windows.Feed({At(15, 4)});
  EXPECT_EQ(windows.AdvanceWatermark(50), Lines({"+I 'a', 2, 5, 20", "watermark 50"}));
}

TEST(WindowAggregateTest, TheLocalPhaseEmitsFlinksAccumulatorsWhenASliceCloses) {
  Aggregation local(
      Local(OnePhase({.window = kHop}, {{"AVG", 1}}), {"BIGINT", "BIGINT", "BIGINT"}));
  EXPECT_EQ(local.Feed({At(7, 1), At(1, 2), "'a', NULL, true, 9", At(5, 4)}, 1), Lines());
  EXPECT_EQ(local.AdvanceWatermark(3), Lines({"watermark 3"}));
  EXPECT_EQ(local.AdvanceWatermark(4),
            Lines({"+I 'a', 5, 2, 3, 10", "+I 'a', 2, 1, 1, 5", "watermark 4"}));
  local.Feed({At(-100, 8)});
  EXPECT_EQ(local.Restart(), Lines({"+I 'a', 8, 1, 1, -95"}));
}

TEST(WindowAggregateTest, TheGlobalPhaseMergesWhatItBufferedBeforeItsState) {
  AggregationSpec spec = OnePhase({});
  spec.input[1] = spec.output[1] = "DOUBLE";
  Aggregation global(Global(spec, Local(spec, {"DOUBLE"}), {}));
  global.Feed({"'a', 1, 10"});
  global.Restart();
  global.Feed({"'a', 1e16, 10", "'a', -1e16, 10"}, 1);
  EXPECT_EQ(global.AdvanceWatermark(9).front(), "+I 'a', 1, 0, 10");
}

TEST(WindowAggregateTest, TellsTheHostWhatEachPhaseNeeds) {
  const PlannedOperator only = Planned(OnePhase({}));
  EXPECT_TRUE(only.keyed && only.keeps_watermark);
  EXPECT_EQ(only.input_demands[0].ToJson(), "[true,true,false,true]");
  const PlannedOperator local = Planned(Local(OnePhase({}), {"BIGINT"}));
  EXPECT_FALSE(local.keyed || local.keeps_watermark);
}

// Puts each row into every window of its that has not fired.
class Model {
 public:
  Model(std::string window, std::vector<CallSpec> calls)
      : window_(std::move(window)), calls_(std::move(calls)) {}

  void Apply(const ModelRow& row, bool adds) {
    const int64_t step = window_ == kTumble ? 10 : 5;
    for (int64_t end = row.time / step * step + step; Start(end) <= row.time; end += step) {
      if (end - 1 <= watermark_) continue;
      std::vector<ModelRow>& rows = windows_[{end, row.key}];
      adds ? rows.push_back(row) : void(rows.erase(std::ranges::find(rows, row)));
    }
  }

  Lines Watermark(int64_t time) {
    watermark_ = time;
    Lines lines;
    while (!windows_.empty() && windows_.begin()->first.first - 1 <= time) {
      const auto window = windows_.extract(windows_.begin());
      const auto& [end, key] = window.key();
      if (window.mapped().empty()) continue;
      lines.push_back("+I " + key + ModelResults(calls_, window.mapped()) + ", " +
                      std::to_string(Start(end)) + ", " + std::to_string(end));
    }
    lines.push_back("watermark " + std::to_string(time));
    return lines;
  }

 private:
  int64_t Start(int64_t end) const {
    return window_ == kCumulate ? (end - 1) / 15 * 15 : end - (window_ == kHop ? 15 : 10);
  }

  const std::string window_;
  const std::vector<CallSpec> calls_;
  int64_t watermark_ = 0;
  std::map<std::pair<int64_t, std::string>, std::vector<ModelRow>> windows_;
};

size_t AccumulatorArity(const AggregationSpec& spec, bool counts_rows) {
  size_t arity = 0;
  for (const CallSpec& call : spec.calls) {
    arity += call.name == "AVG" || (call.name == "SUM" && spec.retracts) ? 2 : 1;
    counts_rows &= call.argument >= 0 || call.filter >= 0;
  }
  return arity + (counts_rows ? 1 : 0);
}

TEST(WindowAggregateTest, AgreesWithAModelInOneAndTwoPhases) {
  for (uint32_t seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    const Windowing windowing{.window = std::array{kTumble, kHop, kCumulate}[seed % 3]};
    const bool two_phases = seed % 2 == 0;
    const bool retracts = seed % 5 < 2;
    std::vector<CallSpec> calls = RandomCalls(random);
    std::erase_if(calls, [&](const CallSpec& call) {
      return (two_phases || windowing.window != kTumble) &&
             (call.distinct || (retracts && call.name.starts_with('M')));
    });
    AggregationSpec spec = OnePhase(windowing, calls);
    spec.retracts = retracts;
    spec.settings.batch_size = 1 + random() % 6;
    const size_t arity = AccumulatorArity(spec, retracts || windowing.window == kHop);
    const AggregationSpec local_spec = Local(spec, Lines(arity, "BIGINT"));
    std::optional<Aggregation> local;
    if (two_phases) local.emplace(local_spec);
    Aggregation windows(two_phases ? Global(spec, local_spec, windowing) : spec);
    Model model(windowing.window, calls);

    for (int64_t watermark = 40; watermark != kEndOfTime;) {
      Lines input;
      for (size_t count = random() % 20; count > 0; --count) {
        const ModelRow row = ModelRow::Random(random, watermark - 12 + random() % 30);
        input.push_back(row.ToText());
        model.Apply(row, true);
        if (retracts && random() % 3 == 0) {
          input.push_back("-D " + row.ToText());
          model.Apply(row, false);
        }
      }
      windows.Feed(local ? local->Feed(input, 1 + random() % 9) : input, 1 + random() % 9);
      if (random() % 4 == 0) {
        if (local) windows.Feed(local->Restart());
        windows.Restart();
      }
      watermark = watermark > 100 ? kEndOfTime : watermark + 1 + random() % 12;
      if (local) {
        Lines partial = local->AdvanceWatermark(watermark);
        partial.pop_back();
        windows.Feed(partial, 1 + random() % 9);
      }
      ASSERT_THAT(windows.AdvanceWatermark(watermark),
                  UnorderedElementsAreArray(model.Watermark(watermark)));
    }
    // As in Flink, an empty hopping window sets no timer that would remove its later slices.
    const bool may_keep_slices = retracts && windowing.window == kHop;
    EXPECT_TRUE(may_keep_slices || windows.StateIsEmpty());
  }
}

}  // namespace
}  // namespace millrace
