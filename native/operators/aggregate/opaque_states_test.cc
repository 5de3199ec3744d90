#include "operators/aggregate/opaque_states.h"

#include <gmock/gmock.h>

#include <array>
#include <map>
#include <random>

#include "core/errors.h"
#include "core/testing/text_rows.h"
#include "state/testing/fake_tier.h"
#include "state/testing/stored_snapshot.h"

namespace millrace {
namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;
enum : uint32_t { kValue, kMap, kList };
constexpr uint32_t kGroups = 3;

class Fixture {
 public:
  Fixture(int64_t ttl, std::optional<size_t> budget) : ttl_(ttl), budget_(budget) { Create(); }

  // Ends the batch, and begins one with all groups.
  void NextBatch(int64_t now, bool restores = false) {
    store_->EndBatch();
    if (restores) {
      const StoredSnapshot snapshot = SaveKeyGroups(*store_, 0, 0);
      Create();
      RestoreKeyGroups(*store_, snapshot, 0, 0);
    }
    store_->SetTime(now);
    arena_.Reset();
    const Batch keys = ParseRows(key_type_, {"0", "1", "2"}, arena_);
    states_->Begin(EncodeKeys(key_type_, keys.fields(), kGroups, arena_), arena_);
  }

  // Calls `visit(key, value)` in a walk with pages of the given size.
  template <typename Visit>
  void Walk(OpaqueStates::Place place, uint32_t limit, Visit visit) {
    std::optional<std::string> after;
    for (bool has_more = true; has_more;) {
      const std::string bytes(states_->Page(place, after, limit));
      std::string_view page = bytes;
      for (uint32_t count = 0; page.size() > 1; ++count) {
        ASSERT_LT(count, limit);
        const auto [key_size, value_size] = Load<std::array<uint32_t, 2>>(page.data());
        after = page.substr(8, key_size);
        visit(*after, std::string(page.substr(8 + key_size, value_size)));
        page.remove_prefix(8 + key_size + value_size);
      }
      has_more = !page.empty();
    }
  }

  OpaqueStates& states() { return *states_; }
  StateStore& store() { return *store_; }

 private:
  void Create() {
    store_ = std::make_unique<StateStore>(0, 0, 1);
    states_ = std::make_unique<OpaqueStates>();
    const std::vector<OpaqueStateSpec> specs = {
        {"value"}, {"map", FlinkStateKind::kMap, key_type_}, {"list", FlinkStateKind::kList}};
    states_->Declare(*store_, specs, key_type_, ttl_);
    if (budget_) SpillBeyond(*budget_, *store_);
  }

  const Type key_type_ = Type::Row({Type::Of(TypeId::kInt)});
  const int64_t ttl_;
  const std::optional<size_t> budget_;
  std::unique_ptr<StateStore> store_;
  std::unique_ptr<OpaqueStates> states_;
  Arena arena_;
};

struct Written {
  std::string value;
  int64_t time;
};
// A value is under the empty key, and a list's elements are under keys that keep their order.
using Model = std::map<std::string, Written>;

// Of few different bytes, so that keys are often each other's prefixes.
std::string RandomBytes(std::mt19937& random) {
  std::string bytes(random() % 4, '\0');
  for (char& byte : bytes) byte = std::array{'\0', 'a', '\xFF'}[random() % 3];
  return bytes;
}

// Removes some of a map's entries as it passes them.
void CheckWalk(Fixture& fixture, OpaqueStates::Place place, Model& model, std::mt19937& random) {
  Entries expected;
  for (const auto& [key, written] : model) {
    expected.emplace_back(place.state == kMap ? key : "", written.value);
  }
  Entries walked;
  fixture.Walk(place, 1 + random() % 6, [&](const std::string& key, const std::string& value) {
    walked.emplace_back(place.state == kMap ? key : "", value);
    if (place.state != kMap || random() % 12 != 0) return;
    fixture.states().Remove(place, key);
    model.erase(key);
  });
  ASSERT_EQ(walked, expected);
}

TEST(OpaqueStatesTest, AgreeWithAModelInBothTiersUnderTtlAndAcrossRestores) {
  constexpr std::array<std::optional<size_t>, 3> kBudgets = {std::nullopt, 0, 4096};
  for (uint32_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    const int64_t ttl = seed % 2 == 0 ? 0 : 15;
    Fixture fixture(ttl, kBudgets[seed % 3]);
    std::array<std::array<Model, kGroups>, 3> models;
    int64_t now = 0;
    for (uint64_t step = 0; step < 3000; ++step) {
      if (step == 0 || random() % 30 == 0) fixture.NextBatch(++now, random() % 10 == 0);
      const OpaqueStates::Place place{static_cast<uint32_t>(random() % 3),
                                      static_cast<uint32_t>(random() % kGroups)};
      Model& model = models[place.state][place.group];
      std::erase_if(model, [&](auto& entry) { return ttl != 0 && entry.second.time + ttl <= now; });
      const std::string key = place.state == kMap    ? RandomBytes(random)
                              : place.state == kList ? ListElementKey(step)
                                                     : "";
      const size_t choice = random() % 60;
      if (choice == 0) {
        fixture.states().Clear(place);
        model.clear();
      } else if (choice < 35) {
        model[key] = {RandomBytes(random), now};
        fixture.states().Put(place, key, model[key].value);
      } else if (place.state == kList || (place.state == kMap && choice < 45)) {
        ASSERT_NO_FATAL_FAILURE(CheckWalk(fixture, place, model, random));
      } else {
        ASSERT_EQ(fixture.states().Get(place, key),
                  model.contains(key) ? std::optional(model[key].value) : std::nullopt);
      }
    }
  }
}

TEST(OpaqueStatesTest, WalkAMapThatIsLargerThanMemoryAndReadEachPartOnce) {
  constexpr size_t kBudget = 1 << 20;
  constexpr uint64_t kEntries = 40'000;
  const std::string value(500, 'v');
  Fixture fixture(0, kBudget);
  for (uint64_t i = 0; i < kEntries; ++i) {
    if (i % 500 == 0) fixture.NextBatch(0);
    fixture.states().Put({kMap, 0}, ListElementKey(i), value);
  }
  fixture.NextBatch(0);
  const uint64_t reads_before = fixture.store().statistics().misses;
  uint64_t count = 0;
  fixture.Walk({kMap, 0}, 128, [&](const std::string& key, const std::string& /*value*/) {
    ASSERT_EQ(key, ListElementKey(count++));
  });
  EXPECT_EQ(count, kEntries);
  EXPECT_LT(fixture.store().reserved_bytes(), 4 * kBudget);
  EXPECT_LT(fixture.store().statistics().misses - reads_before, kEntries / 10);
}

TEST(OpaqueStatesTest, KeepAListInTheCacheOnceItWasRead) {
  constexpr size_t kBudget = 1 << 20;
  Fixture fixture(0, kBudget);
  fixture.NextBatch(0);
  fixture.states().Put({kList, 0}, "", "row");
  fixture.states().Put({kValue, 0}, "", std::string(kBudget, 'v'));  // Makes all spill.
  fixture.NextBatch(0);
  const auto length = [&] {
    size_t count = 0;
    fixture.Walk({kList, 0}, 128, [&](const std::string&, const std::string&) { ++count; });
    return count;
  };
  EXPECT_EQ(length(), 1U);
  const uint64_t reads = fixture.store().statistics().misses;
  EXPECT_GT(reads, 0U);
  fixture.states().Put({kList, 0}, "", "another");
  EXPECT_EQ(length(), 2U);
  EXPECT_EQ(fixture.store().statistics().misses, reads);
}

TEST(OpaqueStatesTest, RejectAPlaceThatDoesNotExist) {
  Fixture fixture(0, std::nullopt);
  fixture.NextBatch(0);
  EXPECT_THROW(fixture.states().Get({3, 0}, ""), InternalError);
  EXPECT_THROW(fixture.states().Get({kMap, kGroups}, ""), InternalError);
  EXPECT_THROW(fixture.states().Page({kValue, 0}, std::nullopt, 1), InternalError);
}

}  // namespace
}  // namespace millrace
