// Seeded changelogs through each Top-N strategy, with restores, a clock and a tier.
#include "plan/testing/top_n_model.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <stdexcept>
#include <utility>

#include "core/errors.h"
#include "plan/testing/ranking.h"

namespace millrace {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Gt;
using testing::IsEmpty;
using testing::Lt;
using Lines = KeyedHarness::Lines;

// One operator beside its model. The seed picks the query, the spread of the rows and the memory.
class Trial {
 public:
  Trial(int seed, std::string strategy, int ttl)
      : random_(seed),
        options_(PickOptions(ttl)),
        model_(options_),
        harness_(StartRanking(
            Node({.range = Ranks(static_cast<int>(options_.start), static_cast<int>(options_.end)),
                  .numbered = options_.numbered,
                  .update_before = options_.update_before,
                  .strategy = std::move(strategy),
                  .ttl = ttl}))) {
    if (seed % 3 == 0) harness_.SpillBeyond(0);
  }

  int Below(size_t bound) { return static_cast<int>(random_() % bound); }
  ScoreRow RandomRow() { return {Below(keys_), Below(values_), Below(tags_)}; }
  TopNModel& model() { return model_; }
  // Comes before the model sees the row.
  void Send(const std::string& kind, const ScoreRow& row) {
    batch_.push_back(kind + " " + row.ToString());
  }

  // `change` sends one row, and gives it to the model.
  template <typename Change>
  void Run(bool has_caches, Change change) {
    for (int step = 0; step < 50; ++step) {
      try {
        for (int size = 1 + Below(16); size > 0; --size) change(step);
      } catch (const std::out_of_range&) {
        EXPECT_THROW(harness_.Process(batch_), UserError);
        EXPECT_EQ(harness_.output().Take(), model_.Take());
        return;
      }
      ASSERT_EQ(harness_.Process(std::exchange(batch_, {})), model_.Take()) << "step " << step;
      if (Below(8) == 0) {
        harness_.Restart();
        if (has_caches) model_.ForgetCaches();
      }
      model_.set_time(now_ += 1 + Below(Below(30) == 0 ? 60 : 4));
      harness_.AdvanceClock(now_);
    }
    harness_.AdvanceClock(now_ + 3 * options_.ttl);
    EXPECT_TRUE(options_.ttl == 0 || harness_.StateIsEmpty());
  }

 private:
  TopNModel::Options PickOptions(int ttl) {
    const int start = Below(2) == 0 ? 1 : 2 + Below(2);
    return {start, start + 1 + Below(Below(2) == 0 ? 4 : 45), Below(2) == 0, Below(3) != 0, ttl};
  }

  std::mt19937 random_;
  const int keys_ = 1 + Below(3);
  const int values_ = 1 + Below(Below(2) == 0 ? 3 : 40);
  const int tags_ = 2 + Below(60);
  const TopNModel::Options options_;
  TopNModel model_;
  KeyedHarness harness_;
  Lines batch_;
  int64_t now_ = 0;
};

TEST(TopNModelTest, Retractions) {
  for (int seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE(seed);
    Trial trial(seed, "Retract", seed % 2 * 24);
    std::vector<ScoreRow> live;
    trial.Run(false, [&](int step) {
      ScoreRow row = trial.RandomRow();
      if (live.empty() || trial.Below(10) >= (step % 25 < 17 ? 2 : 8)) {
        trial.Send(step % 2 == 0 ? "+I" : "+U", live.emplace_back(row));
        return trial.model().Accumulate(row);
      }
      if (seed % 5 != 0 || trial.Below(5) != 0) {
        std::swap(live[trial.Below(live.size())], live.back());
        row = live.back();
        live.pop_back();
      }
      trial.Send(step % 2 == 0 ? "-D" : "-U", row);
      trial.model().Retract(row);
    });
  }
}

TEST(TopNModelTest, InsertionsUnderATtl) {
  for (int seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    Trial trial(seed, "AppendFast", 24);
    trial.Run(true, [&](int /*step*/) {
      const ScoreRow row = trial.RandomRow();
      trial.Send("+I", row);
      trial.model().Append(row);
    });
  }
}

TEST(TopNModelTest, UpsertsThatImproveOrWorsen) {
  for (int seed = 0; seed < 90; ++seed) {
    SCOPED_TRACE(seed);
    Trial trial(seed, "UpdateFast", 0);
    trial.Run(true, [&](int step) {
      ScoreRow row = trial.RandomRow();
      row.value -= step / 8;
      trial.Send("+U", row);
      trial.model().Upsert(row);
    });
  }
}

TEST(RetractableTopNTest, RetractingEveryRowLeavesNoState) {
  KeyedHarness top = StartRanking(Node({.strategy = "Retract"}));
  for (const std::string kind : {"+I", "-D"}) {
    for (int i = 0; i < 100; ++i) {
      top.Process({kind + " 1, " + std::to_string(i % 2) + ", " + std::to_string(i % 7)});
    }
  }
  EXPECT_TRUE(top.StateIsEmpty());
}

TEST(RetractableTopNTest, AChangeReadsAndWritesLittleOfAHotKey) {
  for (const int values : {3, 5000}) {
    KeyedHarness top = StartRanking(Node({.strategy = "Retract"}));
    const auto row = [&](int i) {
      return "1, " + std::to_string(i % values) + ", " + std::to_string(i);
    };
    for (int i = 0; i < 5000;) {
      Lines batch;
      while (batch.size() < 1000) batch.push_back(row(i++));
      top.Process(batch);
    }
    top.SpillBeyond(0);
    EXPECT_THAT(top.Process({"-D " + row(4998)}), IsEmpty());
    const uint64_t reads = top.statistics().misses;
    const uint64_t written = top.statistics().spilled_bytes;
    EXPECT_THAT(top.Process({"-D " + row(2502), "-D " + row(0), row(2502)}),
                ElementsAre("-D " + row(0), "+I " + row(values == 3 ? 6 : 2)));
    EXPECT_THAT(top.statistics().misses - reads, AllOf(Gt(0U), Lt(30U)));
    EXPECT_LT(top.statistics().spilled_bytes - written, 4096U);
  }
}

}  // namespace
}  // namespace millrace
