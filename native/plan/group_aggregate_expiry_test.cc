// GroupAggregate under a TTL, against a model that takes Flink's steps one row at a time.
#include <gmock/gmock.h>

#include <array>
#include <map>

#include "plan/testing/aggregate_model.h"
#include "plan/testing/aggregation.h"

namespace millrace {
namespace {

constexpr int64_t kTtl = 100;

AggregationSpec WithTtl(std::vector<CallSpec> calls, bool retracts) {
  AggregationSpec spec{.input = ModelRow::kTypes,
                       .grouping = {0},
                       .calls = std::move(calls),
                       .output = {"VARCHAR"},
                       .retracts = retracts,
                       .more_members = R"("state": [{"index": 0, "ttl": "100 ms"}],)"};
  spec.output.resize(1 + spec.calls.size(), "BIGINT");
  return spec;
}

Lines FeedAt(int64_t time, Aggregation& aggregation, const std::string& kind, int value) {
  aggregation.AdvanceClock(time);
  return aggregation.Feed({kind + " 'a', " + std::to_string(value) + ", true, 0"});
}

TEST(GroupAggregateExpiryTest, EachRowRenewsTheGroupAndEmitsItsResult) {
  Aggregation max(WithTtl({{"MAX", 1}}, false));
  EXPECT_EQ(FeedAt(0, max, "+I", 5), Lines({"+I 'a', 5"}));
  EXPECT_EQ(FeedAt(99, max, "+I", 1), Lines({"-U 'a', 5", "+U 'a', 5"}));
  EXPECT_EQ(FeedAt(198, max, "+I", 1), Lines({"-U 'a', 5", "+U 'a', 5"}));
  EXPECT_EQ(FeedAt(298, max, "+I", 1), Lines({"+I 'a', 1"}));
}

TEST(GroupAggregateExpiryTest, SeeingADistinctValueAgainDoesNotRenewIt) {
  Aggregation count(WithTtl({{"COUNT", 1, -1, true}}, false));
  FeedAt(0, count, "+I", 5);
  EXPECT_EQ(FeedAt(99, count, "+I", 5).back(), "+U 'a', 1");
  EXPECT_EQ(FeedAt(100, count, "+I", 5).back(), "+U 'a', 2");
}

TEST(GroupAggregateExpiryTest, ARescanThatFindsOnlyExpiredValuesGivesNull) {
  Aggregation max(WithTtl({{"MAX", 1}}, true));
  FeedAt(0, max, "+I", 1);
  FeedAt(50, max, "+I", 9);
  EXPECT_EQ(FeedAt(100, max, "-D", 9), Lines({"-U 'a', 9", "+U 'a', NULL"}));
  EXPECT_EQ(FeedAt(200, max, "-D", 1), Lines());
}

// Flink's MapState of counts under a TTL.
class ExpiringCounts {
 public:
  std::vector<int64_t> Get(int64_t value, size_t size, int64_t now) {
    Expire(now);
    return entries_.contains(value) ? entries_[value].counts : std::vector<int64_t>(size);
  }
  void Put(int64_t value, const std::vector<int64_t>& counts, int64_t now) {
    entries_[value] = {counts, now};
    if (counts == std::vector<int64_t>(counts.size())) entries_.erase(value);
  }
  std::optional<int64_t> Extreme(bool greatest, int64_t now) {
    Expire(now);
    if (entries_.empty()) return std::nullopt;
    return greatest ? entries_.rbegin()->first : entries_.begin()->first;
  }

 private:
  struct Entry {
    std::vector<int64_t> counts;
    int64_t written;
  };

  void Expire(int64_t now) {
    std::erase_if(entries_, [&](const auto& entry) { return entry.second.written + kTtl <= now; });
  }

  std::map<int64_t, Entry> entries_;
};

struct ModelExtreme {
  void Apply(int64_t value, int sign, bool retracts, int64_t now) {
    if (sign > 0 && (size == 0 || (greatest ? value > *best : value < *best))) best = value;
    if (!retracts) return void(size = 1);
    const int64_t count = view.Get(value, 1, now)[0] + sign;
    view.Put(value, {count}, now);
    if (sign > 0) {
      size += count == 1;
    } else if (count == 0 && --size == 0) {
      best.reset();
    } else if (count == 0 && best == value) {
      best = view.Extreme(greatest, now);
      if (!best) size = 0;
    }
  }
  std::string Result() const { return size > 0 ? std::to_string(*best) : "NULL"; }

  bool greatest;
  std::optional<int64_t> best = std::nullopt;
  int64_t size = 0;
  ExpiringCounts view = {};
};

// MIN, MAX, and two COUNTs that share a DISTINCT view, of which the second is filtered.
struct ModelGroup {
  inline static const std::vector<CallSpec> kCalls = {
      {"MIN", 1}, {"MAX", 1}, {"COUNT", 1, -1, true}, {"COUNT", 1, 2, true}};

  void Apply(const ModelRow& row, int sign, bool retracts, int64_t now) {
    rows += sign;
    written = now;
    if (!row.value) return;
    min.Apply(*row.value, sign, retracts, now);
    max.Apply(*row.value, sign, retracts, now);
    std::vector<int64_t> seen = distinct.Get(*row.value, 2, now);
    bool writes = retracts;
    for (size_t user = 0; user < (row.flag ? 2 : 1); ++user) {
      if (!retracts && seen[user] != 0) continue;
      writes = true;
      seen[user] += sign;
      if (seen[user] == (sign > 0 ? 1 : 0)) counts[user] += sign;
    }
    if (writes) distinct.Put(*row.value, seen, now);
  }
  std::string Results() const {
    return ", " + min.Result() + ", " + max.Result() + ", " + std::to_string(counts[0]) + ", " +
           std::to_string(counts[1]);
  }

  int64_t rows = 0;
  int64_t written = 0;
  ModelExtreme min{false};
  ModelExtreme max{true};
  ExpiringCounts distinct;
  std::array<int64_t, 2> counts = {};
};

void ApplyToModel(std::map<std::string, ModelGroup>& groups, const ModelRow& row, int sign,
                  bool retracts, int64_t now, Lines& out) {
  std::erase_if(groups, [&](const auto& group) { return group.second.written + kTtl <= now; });
  const bool begins = !groups.contains(row.key);
  if (begins && sign < 0) return;
  ModelGroup& group = groups[row.key];
  const std::string before = row.key + group.Results();
  group.Apply(row, sign, retracts, now);
  if (begins) {
    out.push_back("+I " + row.key + group.Results());
  } else if (group.rows == 0) {
    out.push_back("-D " + before);
    groups.erase(row.key);
  } else {
    out.push_back("-U " + before);
    out.push_back("+U " + row.key + group.Results());
  }
}

TEST(GroupAggregateExpiryTest, AgreesWithAModelInBothTiersAndAcrossRestores) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    const bool retracts = seed % 4 != 0;
    Aggregation aggregation(WithTtl(ModelGroup::kCalls, retracts));
    if (seed % 3 == 0) aggregation.SpillBeyond(0);
    std::map<std::string, ModelGroup> groups;
    std::vector<ModelRow> present;
    int64_t now = 1000;
    for (int round = 0; round < 40; ++round) {
      now += 10 * static_cast<int64_t>(random() % 20 == 0 ? 10 : random() % 5);
      Lines input;
      Lines expected;
      for (size_t rows = 1 + random() % 20; rows > 0; --rows) {
        const bool adds = !retracts || present.empty() || random() % 9 >= 4;
        if (adds) present.push_back(ModelRow::Random(random, 0));
        if (!adds) std::swap(present[random() % present.size()], present.back());
        input.push_back((adds ? "+I " : "-D ") + present.back().ToText());
        ApplyToModel(groups, present.back(), adds ? 1 : -1, retracts, now, expected);
        if (!adds) present.pop_back();
      }
      aggregation.AdvanceClock(now);
      ASSERT_EQ(aggregation.Feed(input, 1 + random() % 20), expected) << "round " << round;
      if (random() % 10 == 0) aggregation.Restart();
    }
  }
}

}  // namespace
}  // namespace millrace
