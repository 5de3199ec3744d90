// What the tables ask of the tier and the budget, and that expired entries are freed.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/errors.h"
#include "state/testing/fake_tier.h"
#include "state/testing/stored_snapshot.h"

namespace millrace {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Sorts as the number does.
std::string Bytes(uint32_t number, size_t size = 16) {
  std::string bytes(size, '\0');
  Store(bytes.data() + 8, __builtin_bswap32(number));
  return bytes;
}

struct Tables {
  explicit Tables(int64_t ttl = 0) : ttl(ttl) {}

  void Put(uint32_t key) {
    values.WriteBlob(values.ProbeOne(Key::Of(Bytes(key))), 0, Bytes(key, 100));
  }
  bool Holds(uint32_t key) { return values.Has(values.ProbeOne(Key::Of(Bytes(key)))); }
  KeyEntry* HotSet() {
    const Key key = Key::Of(hot);
    return multisets.Probe({&key, 1}, {}, arena)[0];
  }
  uint64_t misses() const { return store.statistics().misses; }

  int64_t ttl;
  const std::string hot = Bytes(0);
  Arena arena;
  StateStore store{0, 3, 4};
  ValueTable& values = store.AddValueTable({.name = "v", .shape = {0, 1}, .ttl = ttl});
  MultisetTable& multisets = store.AddMultisetTable({.name = "m", .shape = {4, 0}, .ttl = ttl});
  SortedMapTable& sorted = store.AddSortedMapTable({.name = "s", .ttl = ttl});
  TimerTable& timers = store.AddTimers("t", TimeDomain::kEventTime, Type::Row({}), false);
};

TEST(CachingTest, StateWithinTheBudgetNeverOpensATier) {
  Tables tables;
  const auto budget = std::make_shared<MemoryBudget>(1 << 20);
  tables.store.SetBudget(budget, []() -> std::shared_ptr<Tier> { throw InternalError("opened"); });
  for (uint32_t key = 0; key < 1000; ++key) tables.Put(key);
  tables.store.EndBatch();
  EXPECT_GT(budget->used(), 1000U * 100);
}

TEST(CachingTest, StoresShareABudgetAndGiveItBack) {
  constexpr size_t kLimit = 256 << 10;
  const auto budget = std::make_shared<MemoryBudget>(kLimit);
  {
    std::array<Tables, 3> stores;
    for (Tables& tables : stores) {
      tables.store.SetBudget(budget, [] { return std::make_shared<FakeTier>(); });
    }
    for (uint32_t key = 0; key < 6000; ++key) {
      for (Tables& tables : stores) {
        tables.Put(key);
        tables.store.EndBatch();
      }
    }
    EXPECT_GT(budget->peak(), kLimit / 2);
    EXPECT_LE(budget->peak(), kLimit);
    for (uint32_t key = 0; key < 6000; key += 97) EXPECT_TRUE(stores[key % 3].Holds(key));
  }
  EXPECT_EQ(budget->used(), 0U);
}

TEST(CachingTest, AnIdleStoreDoesNotLetAnotherExceedTheBudget) {
  constexpr size_t kLimit = 256 << 10;
  const auto budget = std::make_shared<MemoryBudget>(kLimit);
  Tables idle;
  Tables busy;
  for (Tables* tables : {&idle, &busy}) {
    tables->store.SetBudget(budget, [] { return std::make_shared<FakeTier>(); });
  }
  for (uint32_t key = 0; budget->used() < kLimit * 3 / 4; ++key) {
    idle.Put(key);
    idle.store.EndBatch();
  }
  for (uint32_t key = 0; key < 6000; ++key) {
    busy.Put(key);
    busy.store.EndBatch();
  }
  EXPECT_LE(budget->peak(), kLimit * 115 / 100);
}

TEST(CachingTest, APoolThatASnapshotKeepsStaysInTheBudget) {
  constexpr size_t kLimit = 256 << 10;
  const auto budget = std::make_shared<MemoryBudget>(kLimit);
  Tables tables;
  tables.store.SetBudget(budget, [] { return std::make_shared<FakeTier>(); });
  tables.Put(0);
  auto snapshot = tables.store.TakeSnapshot();
  for (uint32_t key = 1; tables.store.statistics().spilled_bytes == 0; ++key) {
    tables.Put(key);
    tables.store.EndBatch();
  }
  EXPECT_GT(budget->used(), kLimit / 2);
  snapshot.reset();
  EXPECT_EQ(budget->used(), 0U);
}

TEST(CaptureTest, AFailedStepFailsTheTasksNextLookup) {
  Capture capture([]() -> bool { throw UserError("java.lang.IllegalStateException", "no room"); });
  capture.Finish();
  EXPECT_THAT([&] { capture.Lock(); }, ThrowsMessage<UserError>(HasSubstr("no room")));
}

TEST(CachingTest, AHotKeyIsAppendedToWithoutReadsAndWalkedInLittleMemory) {
  constexpr size_t kLimit = 64 << 10;
  constexpr uint32_t kRows = 10000;
  Tables tables;
  SpillBeyond(kLimit, tables.store);
  for (uint32_t row = 0; row < kRows; ++row) {
    tables.multisets.Append(tables.HotSet(), Bytes(row % (kRows / 2), 100));
    tables.store.EndBatch();
  }
  EXPECT_EQ(tables.misses(), 0U);

  uint32_t copies = 0;
  MapWalk walk;
  KeyEntry* set = tables.HotSet();
  for (std::span<Member* const> page; !(page = tables.multisets.NextPage(set, walk)).empty();) {
    for (const Member* member : page) copies += tables.multisets.Count(member);
    if (tables.multisets.IsCrowded()) tables.multisets.Shed();
    EXPECT_LE(tables.store.reserved_bytes(), 2 * kLimit);
  }
  EXPECT_EQ(copies, kRows);
}

TEST(CachingTest, TheFirstOfManySortedMembersCostsOneRead) {
  Tables tables;
  SpillBeyond(64 << 10, tables.store);
  for (uint32_t number = 5000; number > 0; --number) {
    tables.sorted.AddToReplace(tables.sorted.ProbeOne(Key::Of(tables.hot)), Key::Of(Bytes(number)));
    tables.store.EndBatch();
  }
  KeyEntry* map = tables.sorted.ProbeOne(Key::Of(tables.hot));
  EXPECT_EQ(tables.sorted.Next(map, tables.sorted.First(map))->key(), Bytes(2));
  EXPECT_EQ(tables.misses(), 1U);
}

TEST(CachingTest, OnlyChangesAreWrittenBack) {
  Tables tables;
  tables.store.UseTier(std::make_shared<FakeTier>());
  for (uint32_t key = 0; key < 100; ++key) tables.Put(key);
  tables.store.WriteBack();
  const uint64_t for_all = tables.store.statistics().spilled_bytes;
  for (int i = 0; i < 10; ++i) tables.Put(7);
  EXPECT_TRUE(tables.Holds(8));
  EXPECT_FALSE(tables.Holds(100));
  tables.store.WriteBack();
  EXPECT_EQ(tables.store.statistics().spilled_bytes, for_all + for_all / 100);
  EXPECT_EQ(tables.misses(), 0U);
}

TEST(CachingTest, AWriteBackOfManyTransfersAscends) {
  const auto tier = std::make_shared<FakeTier>();
  StateStore store(0, 127, 128);
  ValueTable& values = store.AddValueTable({.name = "v", .shape = {100, 0}});
  TimerTable& timers = store.AddTimers("t", TimeDomain::kEventTime, Type::Row({}), false);
  store.SetBudget(std::make_shared<MemoryBudget>(4 << 20), nullptr);
  store.UseTier(tier);
  for (uint32_t key = 0; key < 10000; ++key) {
    values.Write(values.ProbeOne(Key::Of(Bytes(key))));
    timers.Register(Key::Of(Bytes(key)), 0, key % 7);
  }
  store.WriteBack();
  EXPECT_EQ(tier->size(), 20001U);
  EXPECT_EQ(tier->runs(), 2U);  // The catalog's is the first.
}

TEST(CachingTest, AnotherStoreTakesOverATier) {
  const auto tier = std::make_shared<FakeTier>();
  Tables first;
  first.store.UseTier(tier);
  first.Put(1);
  first.timers.Register(Key::Of(first.hot), 0, -5);
  first.store.WriteBack();

  StateStore reordered(0, 3, 4);
  TimerTable& timers = reordered.AddTimers("t", TimeDomain::kEventTime, Type::Row({}), false);
  reordered.AddValueTable({.name = "new"});
  reordered.AddSortedMapTable(first.sorted.schema());
  reordered.AddMultisetTable({.name = "m", .shape = {4, 0}});
  ValueTable& values = reordered.AddValueTable(first.values.schema());
  reordered.UseTier(std::make_shared<FakeTier>(*tier));
  EXPECT_EQ(values.ReadBlob(values.ProbeOne(Key::Of(Bytes(1)))), Bytes(1, 100));
  EXPECT_EQ(timers.NextTime(), -5);

  const auto expect_refusal = [&](StateStore& store, const char* reason) {
    EXPECT_THAT([&] { store.UseTier(tier); }, ThrowsMessage<UserError>(HasSubstr(reason)));
  };
  StateStore other(0, 3, 4);
  expect_refusal(other, "table 'v', which this operator does not have");
  StateStore wider(0, 3, 8);
  expect_refusal(wider, "max parallelism of 4, not 8");
  Tables with_ttl(10);
  expect_refusal(with_ttl.store, "state TTL switched the other way");
}

TEST(ExpiryTest, SteadyWritesTakeSteadyMemory) {
  Tables tables(100);
  size_t after_warm_up = 0;
  for (uint32_t time = 0; time < 5000; ++time) {
    tables.store.SetTime(time);
    for (uint32_t i = 0; i < 10; ++i) {
      tables.Put(10 * time + i);
      tables.multisets.Append(tables.HotSet(), Bytes(10 * time + i, 100));
    }
    tables.store.EndBatch();
    if (time == 500) after_warm_up = tables.store.reserved_bytes();
  }
  EXPECT_LE(tables.store.reserved_bytes(), 2 * after_warm_up);
}

TEST(ExpiryTest, ASnapshotOfAnIdleStoreFreesAll) {
  Tables tables(100);
  for (uint32_t key = 0; key < 1000; ++key) tables.Put(key);
  tables.store.SetTime(99);
  EXPECT_FALSE(tables.store.TakeSnapshot()->empty());
  tables.store.SetTime(200);
  EXPECT_TRUE(tables.store.TakeSnapshot()->empty());
}

TEST(ExpiryTest, TheTierIsToldWhatExpires) {
  const auto tier = std::make_shared<FakeTier>();
  Tables tables(100);
  tables.store.UseTier(tier);
  tables.store.SetTime(50);
  tables.Put(1);
  tables.multisets.Append(tables.HotSet(), "row");
  tables.timers.Register(Key::Of(tables.hot), 0, 1);
  tables.store.WriteBack();
  tier->Compact(149);
  EXPECT_EQ(tier->size(), 4U);  // With the catalog.
  tier->Compact(150);
  EXPECT_EQ(tier->size(), 2U);
}

TEST(ExpiryTest, AWalkDeletesExpiredRecordsWithoutLoadingThem) {
  const auto tier = std::make_shared<FakeTier>();
  Tables first(100);
  first.store.UseTier(tier);
  for (uint32_t row = 0; row < 10000; ++row)
    first.multisets.Append(first.HotSet(), Bytes(row, 100));
  first.store.SetTime(50);
  first.multisets.Append(first.HotSet(), "live");
  first.store.WriteBack();

  Tables later(100);
  later.store.UseTier(tier);
  SpillBeyond(64 << 10, later.store);
  later.store.SetTime(100);
  std::vector<std::string> rows;
  later.multisets.ForEach(later.HotSet(),
                          [&](const Member* row) { rows.emplace_back(row->key()); });
  EXPECT_THAT(rows, testing::ElementsAre("live"));
  EXPECT_LE(later.store.reserved_bytes(), 64U << 10);
  later.store.WriteBack();
  EXPECT_EQ(tier->size(), 2U);  // With the catalog.
}

TEST(ExpiryTest, AFixedTtlMustStayAsItIsUnlessItsLengthIsUnknown) {
  const auto store_with = [](int64_t ttl, bool is_fixed) {
    auto store = std::make_unique<StateStore>(0, 3, 4);
    ValueTable& values = store->AddValueTable({.name = "v", .ttl = ttl, .is_ttl_fixed = is_fixed});
    return std::pair(std::move(store), &values);
  };
  const std::string key = Bytes(1);
  for (const bool gives_length : {true, false}) {
    const auto tier = std::make_shared<FakeTier>();
    const auto [first, written] = store_with(100, gives_length);
    first->UseTier(tier);
    written->Write(written->ProbeOne(Key::Of(key)));
    const StoredSnapshot snapshot = SaveKeyGroups(*first, 0, 3);

    const auto [same, values] = store_with(100, true);
    same->UseTier(tier);
    EXPECT_TRUE(values->Has(values->ProbeOne(Key::Of(key))));
    RestoreKeyGroups(*store_with(100, true).first, snapshot, 0, 3);
    const auto names_the_step = ThrowsMessage<UserError>(HasSubstr("canonical savepoint"));
    EXPECT_THAT([&] { store_with(10, true).first->UseTier(tier); }, names_the_step);
    EXPECT_THAT([&] { RestoreKeyGroups(*store_with(0, true).first, snapshot, 0, 3); },
                names_the_step);
  }
}

TEST(ExpiryTest, TtlMayBeSwitchedOnAndOffAtARestore) {
  Tables without;
  without.Put(1);
  for (int copy = 0; copy < 3; ++copy) without.multisets.Append(without.HotSet(), "row");

  Tables with(100);
  with.store.SetTime(1000);
  RestoreKeyGroups(with.store, SaveKeyGroups(without.store, 0, 3), 0, 3);
  with.store.SetTime(1099);
  EXPECT_TRUE(with.Holds(1));
  EXPECT_EQ(with.multisets.Count(with.multisets.Merge(with.HotSet(), "row")), 4U);

  Tables off_again;
  off_again.store.SetTime(5000);
  RestoreKeyGroups(off_again.store, SaveKeyGroups(with.store, 0, 3), 0, 3);
  EXPECT_TRUE(off_again.Holds(1));
  with.store.SetTime(1100);
  EXPECT_FALSE(with.Holds(1));
}

}  // namespace
}  // namespace millrace
