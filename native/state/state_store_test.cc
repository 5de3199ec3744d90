// Random changes to every kind of table, against a naive model, across snapshots and rescales:
// in memory, with a cache of nothing or of a few entries, and with TTL.

#include "state/state_store.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <future>
#include <map>
#include <random>
#include <set>
#include <tuple>

#include "core/key_group.h"
#include "state/testing/fake_tier.h"
#include "state/testing/stored_snapshot.h"

namespace millrace {
namespace {

constexpr uint32_t kGroups = 12;
constexpr int64_t kNamespaces = 2;

using Place = std::pair<std::string, int64_t>;  // A key and a namespace.

// `written` is when, which only the model knows.
struct Value {
  int64_t fixed = 0;
  std::string blob = {};
  int64_t written = 0;

  bool operator==(const Value& other) const { return fixed == other.fixed && blob == other.blob; }
};
using Maps = std::map<Place, std::map<std::string, Value>>;

struct Model {
  void Expire(int64_t latest) {
    const auto is_expired = [&](const auto& entry) { return entry.second.written <= latest; };
    std::erase_if(values, is_expired);
    for (Maps* table : {&maps, &sorted, &multisets}) {
      for (auto& [place, map] : *table) std::erase_if(map, is_expired);
      std::erase_if(*table, [](const auto& map) { return map.second.empty(); });
    }
  }

  std::map<Place, Value> values;
  Maps maps;
  Maps sorted;
  Maps multisets;
  std::map<Place, std::vector<std::string>> lists;
  std::set<std::pair<int64_t, Place>> timers;

  bool operator==(const Model&) const = default;
};

TableSchema Schema(const std::string& name, ValueShape shape, int64_t ttl = 0) {
  return {.name = name, .has_namespace = true, .shape = shape, .ttl = ttl};
}

struct Subtask {
  Subtask(uint32_t first, uint32_t last, int64_t ttl)
      : first(first), last(last), ttl(ttl), store(first, last, kGroups) {}

  uint32_t first;
  uint32_t last;
  int64_t ttl;
  StateStore store;
  ValueTable& values = store.AddValueTable(Schema("values", {8, 1}, ttl));
  MapTable& maps = store.AddMapTable(Schema("maps", {8, 1}, ttl));
  SortedMapTable& sorted = store.AddSortedMapTable(Schema("sorted", {8, 1}, ttl));
  MultisetTable& multisets = store.AddMultisetTable(Schema("multisets", {4, 0}, ttl));
  ListTable& lists = store.AddListTable(Schema("lists", {}));
  TimerTable& timers = store.AddTimers("timers", TimeDomain::kEventTime, Type::Row({}), true);
};

enum class Memory : uint8_t { kUnlimited, kNone, kLittle, kOverTier };

class StateModelTest : public testing::TestWithParam<std::tuple<int, Memory>> {
 protected:
  void SetTime(int64_t now) {
    now_ = now;
    for (const auto& task : tasks_) task->store.SetTime(now);
    if (ttl_ != 0) model_.Expire(now - ttl_);
  }

  uint32_t Below(size_t bound) { return random_() % bound; }

  std::string Bytes() {
    const uint32_t number = Below(variety_);
    const size_t padding = number == 96 ? 70000 : number % 13 == 12 ? 1500 : number % 40;
    return number == 0 ? "" : std::to_string(number) + std::string(padding, 'x');
  }

  // The snapshot is read by another thread during a batch, or after it. The model forgets the
  // batch.
  StoredSnapshot SaveAmidChanges(Subtask& task) {
    if (Below(4) == 0) task.store.TakeSnapshot();  // A cancelled checkpoint.
    const auto snapshot = task.store.TakeSnapshot();
    auto sections = std::async(Below(2) == 0 ? std::launch::async : std::launch::deferred,
                               [&] { return ReadKeyGroups(*snapshot, task.first, task.last); });
    const Model saved = model_;
    if (const auto places = PlacesOf(task); !places.empty()) RunBatch(task, places);
    model_ = saved;
    return sections.get();
  }

  void Rescale() {
    StoredSnapshot snapshot;
    for (const auto& task : tasks_) snapshot.merge(SaveAmidChanges(*task));
    tasks_.clear();
    const uint32_t count = 1 + Below(4);
    for (uint32_t i = 0; i < count; ++i) {
      auto task =
          std::make_unique<Subtask>(i * kGroups / count, (i + 1) * kGroups / count - 1, ttl_);
      task->store.SetTime(now_);
      if (memory_ == Memory::kNone) SpillBeyond(0, task->store);
      if (memory_ == Memory::kLittle) SpillBeyond(size_t{20000} << Below(6), task->store);
      if (memory_ == Memory::kOverTier) task->store.UseTier(std::make_shared<FakeTier>());
      if (!snapshot.empty()) RestoreKeyGroups(task->store, snapshot, task->first, task->last);
      tasks_.push_back(std::move(task));
    }
  }

  std::vector<Place> PlacesOf(const Subtask& task) const {
    std::vector<Place> places;
    for (uint32_t number = 0; number < key_count_; ++number) {
      std::string key(8 + 8 * (number % 6), '\0');
      Store(key.data() + key.size() - 4, number);
      const uint32_t group = KeyGroupOf(key, kGroups);
      if (group < task.first || group > task.last) continue;
      for (int64_t space = 0; space < kNamespaces; ++space) places.emplace_back(key, -space);
    }
    return places;
  }

  void ChangeValue(Subtask& task, KeyEntry* entry, const Place& place) {
    Hold(task.values.ReadBlob(entry));
    if (Below(3) == 0) {
      task.values.Remove(entry);
      model_.values.erase(place);
      return;
    }
    Value& value = model_.values[place];
    Store(task.values.Write(entry), Load<int64_t>(task.values.Read(entry)) + 1);
    ++value.fixed;
    value.written = now_;
    if (Below(2) == 0) Hold(task.values.WriteBlob(entry, 0, value.blob = Bytes()));
  }

  void ChangeMap(MapTable& table, KeyEntry* map, const std::string& key,
                 std::map<std::string, Value>& expected) {
    if (Below(300) == 0) {
      table.Clear(map);
      expected.clear();
    } else if (Below(10) < growth_) {
      const bool replaces = Below(4) == 0;
      Member* member =
          replaces ? table.AddToReplace(map, Key::Of(key)) : table.GetOrAdd(map, Key::Of(key));
      Store(table.Write(map, member), replaces ? 7 : Load<int64_t>(table.Read(member)) + 1);
      expected[key] = {replaces ? 7 : expected[key].fixed + 1, Bytes(), now_};
      Hold(table.WriteBlob(map, member, 0, expected[key].blob));
    } else if (Member* member = table.Get(map, Key::Of(key))) {
      Hold(member->key());
      table.Remove(map, member);
      EXPECT_EQ(expected.erase(key), 1U);
    } else {
      EXPECT_FALSE(expected.contains(key));
    }
  }

  void ChangeSortedMap(SortedMapTable& table, KeyEntry* map, const Place& place) {
    auto& expected = model_.sorted[place];
    ChangeMap(table, map, Bytes(), expected);
    if (Below(4) != 0) return;
    const auto walk = [&](auto from, const auto& end, Member* member, auto step) {
      for (uint32_t steps = Below(6); steps > 0 && from != end; --steps, ++from) {
        ASSERT_TRUE(member != nullptr && member->key() == from->first);
        member = (table.*step)(map, member);
      }
      EXPECT_EQ(member == nullptr, from == end);
    };
    if (Below(8) == 0) {
      walk(expected.rbegin(), expected.rend(), table.Last(map), &SortedMapTable::Previous);
    } else {
      walk(expected.begin(), expected.end(), table.First(map), &SortedMapTable::Next);
    }
  }

  void ChangeMultiset(Subtask& task, KeyEntry* set, const Place& place) {
    auto& expected = model_.multisets[place];
    const std::string row = Bytes();
    if (Below(10) < growth_) {
      task.multisets.Append(set, row);
      expected[row] = {.fixed = expected[row].fixed + 1, .written = now_};
    } else {
      task.multisets.RemoveOne(set, row);
      if (!expected.contains(row)) return;
      expected[row] = {.fixed = expected[row].fixed - 1, .written = now_};
      if (expected[row].fixed == 0) expected.erase(row);
    }
  }

  void ChangeList(Subtask& task, KeyEntry* list, const Place& place, bool appends) {
    auto& expected = model_.lists[place];
    ASSERT_EQ(task.lists.Size(list), expected.size());
    if (Below(300) == 0) {
      task.lists.Clear(list);
      expected.clear();
    } else if (appends || expected.empty() || Below(10) < growth_) {
      const uint32_t position = appends ? expected.size() : Below(expected.size() + 1);
      const std::string& row = *expected.insert(expected.begin() + position, Bytes());
      Hold(task.lists.Insert(list, position, row));
    } else {
      task.lists.RemoveLast(list);
      expected.pop_back();
    }
    if (expected.empty()) model_.lists.erase(place);
  }

  void ChangeTimer(Subtask& task, const Place& place) {
    const int64_t time = int64_t{Below(8)} - 4;
    if (Below(10) < growth_) {
      task.timers.Register(Key::Of(place.first), place.second, time);
      model_.timers.emplace(time, place);
    } else {
      task.timers.Delete(Key::Of(place.first), place.second, time);
      model_.timers.erase({time, place});
    }
  }

  // Bytes that must not change before the batch ends.
  void Hold(std::string_view bytes) { held_.emplace_back(bytes, bytes); }

  void RunBatch(Subtask& task, const std::vector<Place>& places) {
    Arena arena;
    std::vector<const Place*> rows;
    std::vector<Key> keys;
    std::vector<int64_t> spaces;
    std::vector<std::string> map_keys;
    for (uint32_t size = 1 + Below(200); size > 0; --size) {
      rows.push_back(&places[Below(places.size())]);
      keys.push_back(Key::Of(rows.back()->first));
      spaces.push_back(rows.back()->second);
      map_keys.push_back(Bytes());
    }
    const auto values = task.values.Probe(keys, spaces, arena);
    const auto maps = task.maps.Probe(keys, spaces, arena);
    const auto multisets = task.multisets.Probe(keys, spaces, arena);
    const auto sorted = task.sorted.Probe(keys, spaces, arena);
    const bool appends = Below(3) == 0;
    const auto lists = appends ? task.lists.ProbeToAppend(keys, spaces, arena)
                               : task.lists.Probe(keys, spaces, arena);
    if (Below(2) == 0) {
      std::vector<Key> announced;
      announced.reserve(map_keys.size());
      for (const std::string& key : map_keys) announced.push_back(Key::Of(key));
      task.maps.Prefetch(maps, announced);
    }
    for (size_t row = 0; row < rows.size(); ++row) {
      ChangeValue(task, values[row], *rows[row]);
      ChangeMap(task.maps, maps[row], map_keys[row], model_.maps[*rows[row]]);
      ChangeSortedMap(task.sorted, sorted[row], *rows[row]);
      ChangeMultiset(task, multisets[row], *rows[row]);
      ChangeList(task, lists[row], *rows[row], appends);
      ChangeTimer(task, *rows[row]);
    }
    for (const auto& [view, copy] : held_) EXPECT_TRUE(view == copy);
    held_.clear();
    task.store.EndBatch();
    if (memory_ == Memory::kOverTier && Below(2) == 0) task.store.WriteBack();
  }

  // Sheds between pages whenever the table asks for it.
  template <typename Map, typename Visit>
  static void Walk(Map& table, KeyEntry* map, Visit visit) {
    if (!table.Has(map)) return;
    MapWalk walk;
    for (std::span<Member* const> page; !(page = table.NextPage(map, walk)).empty();) {
      std::ranges::for_each(page, visit);
      if (table.IsCrowded()) table.Shed();
    }
  }

  static void ReadMap(MapTable& table, KeyEntry* map, const Place& place, Maps& into) {
    Walk(table, map, [&](const Member* member) {
      const Value value{Load<int64_t>(table.Read(member)), std::string(table.ReadBlob(member))};
      EXPECT_TRUE(into[place].emplace(member->key(), value).second);
    });
  }

  static void ReadPlace(Subtask& task, const Place& place, Model& into) {
    Arena arena;
    const Key key = Key::Of(place.first);
    const auto find = [&](auto& table) {
      return table.Find({&key, 1}, {&place.second, 1}, arena)[0];
    };
    if (const KeyEntry* entry = find(task.values); task.values.Has(entry)) {
      into.values[place] = {Load<int64_t>(task.values.Read(entry)),
                            std::string(task.values.ReadBlob(entry))};
    }
    ReadMap(task.maps, find(task.maps), place, into.maps);
    ReadMap(task.sorted, find(task.sorted), place, into.sorted);
    Walk(task.multisets, find(task.multisets), [&](const Member* member) {
      into.multisets[place][std::string(member->key())].fixed += task.multisets.Count(member);
    });
    if (const KeyEntry* list = find(task.lists); task.lists.Has(list)) {
      for (uint32_t i = 0; i < task.lists.Size(list); ++i) {
        into.lists[place].emplace_back(task.lists.At(list, i));
      }
    }
  }

  void FireTimers(Subtask& task, int64_t now, Model& into) {
    Arena arena;
    int64_t latest = INT64_MIN;
    for (DueTimers due; !(due = task.timers.PopDue(now, 1 + Below(50), arena)).keys.empty();) {
      EXPECT_GE(due.time, latest);
      latest = due.time;
      for (size_t i = 0; i < due.keys.size(); ++i) {
        const Place place(due.keys[i].bytes(), due.namespaces[i]);
        EXPECT_TRUE(into.timers.emplace(due.time, place).second);
      }
      task.store.EndBatch();
    }
    EXPECT_GT(task.timers.NextTime().value_or(INT64_MAX), now);
  }

  void ExpectModel(int64_t now) {
    model_.Expire(-1);  // Drops the empty maps.
    Model actual;
    for (const auto& task : tasks_) {
      for (const Place& place : PlacesOf(*task)) ReadPlace(*task, place, actual);
      FireTimers(*task, now, actual);
    }
    auto later = std::exchange(model_.timers, {});
    while (!later.empty() && later.begin()->first <= now) {
      model_.timers.insert(later.extract(later.begin()));
    }
    EXPECT_TRUE(actual == model_);
    model_.timers = later;
  }

  const int seed_ = std::get<int>(GetParam());
  const Memory memory_ = std::get<Memory>(GetParam());
  std::mt19937_64 random_{static_cast<uint64_t>(seed_)};
  const uint32_t key_count_ = seed_ % 3 == 0 ? 700 : seed_ % 3 == 1 ? 40 : 4;
  const uint32_t variety_ = seed_ % 2 == 0 ? 200 : 12;
  const int64_t ttl_ = seed_ < 6 ? 0 : 10;
  int64_t now_ = 0;
  uint32_t growth_ = 0;  // Of ten changes, how many add.
  Model model_;
  std::vector<std::unique_ptr<Subtask>> tasks_;
  std::vector<std::pair<std::string_view, std::string>> held_;
};

TEST_P(StateModelTest, AgreesWithNaiveModel) {
  for (const uint32_t growth : {10, 7, 5, 1, 0, 9}) {
    growth_ = growth;
    Rescale();
    for (const auto& task : tasks_) {
      const std::vector<Place> places = PlacesOf(*task);
      for (size_t i = 0; i < 8 / tasks_.size() && !places.empty(); ++i) {
        SetTime(now_ + Below(3));
        RunBatch(*task, places);
      }
    }
    if (Below(3) != 0) ExpectModel(int64_t{Below(6)} - 5);
  }
  Rescale();
  ExpectModel(100);
}

INSTANTIATE_TEST_SUITE_P(Seeds, StateModelTest,
                         testing::Combine(testing::Range(0, 9),
                                          testing::Values(Memory::kUnlimited, Memory::kNone,
                                                          Memory::kLittle, Memory::kOverTier)));

}  // namespace
}  // namespace millrace
