// Random changes to every kind of table, against a naive model, across snapshots and rescales.

#include "state/state_store.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <tuple>

#include "core/key_group.h"
#include "state/testing/stored_snapshot.h"

namespace millrace {
namespace {

constexpr uint32_t kGroups = 12;
constexpr int64_t kNamespaces = 2;

using Place = std::pair<std::string, int64_t>;  // A key and a namespace.
using Value = std::pair<int64_t, std::string>;  // The fixed part and the blob.

struct Model {
  std::map<Place, Value> values;
  std::map<Place, std::map<std::string, Value>> maps;
  std::map<Place, std::map<std::string, uint32_t>> multisets;
  std::map<Place, std::vector<std::string>> lists;
  std::set<std::pair<int64_t, Place>> timers;

  bool operator==(const Model&) const = default;
};

TableSchema Schema(const std::string& name, ValueShape shape) {
  return {.name = name, .has_namespace = true, .shape = shape};
}

struct Subtask {
  Subtask(uint32_t first, uint32_t last) : first(first), last(last), store(first, last, kGroups) {}

  uint32_t first;
  uint32_t last;
  StateStore store;
  ValueTable& values = store.AddValueTable(Schema("values", {8, 1}));
  MapTable& maps = store.AddMapTable(Schema("maps", {8, 1}), std::less<>());
  MultisetTable& multisets = store.AddMultisetTable(Schema("multisets", {4, 0}));
  ListTable& lists = store.AddListTable(Schema("lists", {}));
  TimerTable& timers = store.AddTimers("timers", TimeDomain::kEventTime, Type::Row({}), true);
};

class StateModelTest : public testing::TestWithParam<int> {
 protected:
  uint32_t Below(size_t bound) { return random_() % bound; }

  std::string Bytes() {
    const uint32_t number = Below(variety_);
    const size_t padding = number % 97 == 96 ? 70000 : number % 13 == 12 ? 1500 : number % 40;
    return number == 0 ? "" : std::to_string(number) + std::string(padding, 'x');
  }

  void Rescale() {
    StoredSnapshot snapshot;
    for (const auto& task : tasks_) {
      snapshot.merge(SaveKeyGroups(task->store, task->first, task->last));
    }
    tasks_.clear();
    const uint32_t count = 1 + Below(4);
    for (uint32_t i = 0; i < count; ++i) {
      auto task = std::make_unique<Subtask>(i * kGroups / count, (i + 1) * kGroups / count - 1);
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
    ++value.first;
    if (Below(2) == 0) Hold(task.values.WriteBlob(entry, 0, value.second = Bytes()));
  }

  void ChangeMap(Subtask& task, KeyEntry* map, const Place& place) {
    auto& expected = model_.maps[place];
    const std::string key = Bytes();
    if (Below(300) == 0) {
      task.maps.Clear(map);
      expected.clear();
    } else if (Below(10) < growth_) {
      Member* member = task.maps.GetOrAdd(map, Key::Of(key));
      Store(task.maps.Write(member), Load<int64_t>(task.maps.Read(member)) + 1);
      ++expected[key].first;
      Hold(task.maps.WriteBlob(member, 0, expected[key].second = Bytes()));
    } else if (Member* member =
                   Below(2) == 0 ? task.maps.First(map) : task.maps.Get(map, Key::Of(key))) {
      Hold(member->key());
      expected.erase(std::string(member->key()));
      task.maps.Remove(map, member);
    }
    if (expected.empty()) {
      EXPECT_EQ(task.maps.First(map), nullptr);
      model_.maps.erase(place);
    } else {
      EXPECT_EQ(task.maps.First(map)->key(), expected.begin()->first);
    }
  }

  void ChangeMultiset(Subtask& task, KeyEntry* set, const Place& place) {
    auto& expected = model_.multisets[place];
    const std::string row = Bytes();
    if (Below(10) < growth_) {
      task.multisets.Append(set, row);
      ++expected[row];
    } else {
      task.multisets.RemoveOne(set, row);
      if (expected.contains(row) && --expected[row] == 0) expected.erase(row);
    }
    if (expected.empty()) model_.multisets.erase(place);
  }

  void ChangeList(Subtask& task, KeyEntry* list, const Place& place) {
    auto& expected = model_.lists[place];
    if (expected.empty() || Below(10) < growth_) {
      const uint32_t position = Below(expected.size() + 1);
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
    for (uint32_t size = 1 + Below(300); size > 0; --size) {
      rows.push_back(&places[Below(places.size())]);
      keys.push_back(Key::Of(rows.back()->first));
      spaces.push_back(rows.back()->second);
    }
    const auto values = task.values.Probe(keys, spaces, arena);
    const auto maps = task.maps.Probe(keys, spaces, arena);
    const auto multisets = task.multisets.Probe(keys, spaces, arena);
    const auto lists = task.lists.Probe(keys, spaces, arena);
    for (size_t row = 0; row < rows.size(); ++row) {
      ChangeValue(task, values[row], *rows[row]);
      ChangeMap(task, maps[row], *rows[row]);
      ChangeMultiset(task, multisets[row], *rows[row]);
      ChangeList(task, lists[row], *rows[row]);
      ChangeTimer(task, *rows[row]);
    }
    for (const auto& [view, copy] : held_) EXPECT_TRUE(view == copy);
    held_.clear();
    task.store.EndBatch();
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
    if (const KeyEntry* map = find(task.maps); task.maps.Has(map)) {
      task.maps.ForEach(map, [&](const Member* member) {
        into.maps[place][std::string(member->key())] = {Load<int64_t>(task.maps.Read(member)),
                                                        std::string(task.maps.ReadBlob(member))};
      });
    }
    if (const KeyEntry* set = find(task.multisets); task.multisets.Has(set)) {
      for (const Member* member : task.multisets.Scan(set, 0)) {
        into.multisets[place][std::string(member->key())] += task.multisets.Count(member);
      }
    }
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

  std::mt19937_64 random_{static_cast<uint64_t>(GetParam())};
  const uint32_t key_count_ = GetParam() % 3 == 0 ? 3000 : GetParam() % 3 == 1 ? 40 : 4;
  const uint32_t variety_ = GetParam() % 2 == 0 ? 200 : 12;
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
      for (size_t i = 0; i < 12 / tasks_.size() && !places.empty(); ++i) RunBatch(*task, places);
    }
    ExpectModel(int64_t{Below(6)} - 5);
  }
  Rescale();
  ExpectModel(100);
}

INSTANTIATE_TEST_SUITE_P(Seeds, StateModelTest, testing::Range(0, 6));

}  // namespace
}  // namespace millrace
