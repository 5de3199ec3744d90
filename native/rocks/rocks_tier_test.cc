#include "rocks/rocks_tier.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <map>
#include <random>
#include <thread>

#include "core/errors.h"
#include "state/tier_key.h"

namespace millrace {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Kind = TierChange::Kind;
using Records = std::map<std::string, std::string>;
using Changes = std::map<std::string, std::pair<Kind, std::string>>;

template <typename T>
std::string BytesOf(T number) {
  return {reinterpret_cast<const char*>(&number), sizeof(number)};
}

constexpr std::string_view kEagerCompaction =
    "level0_file_num_compaction_trigger=2;compaction_options_universal={min_merge_width=2}";

std::string EntryKey(uint32_t key_group, uint16_t table, uint32_t key) {
  std::string bytes;
  SetTierEntryKey(key_group, table, BytesOf(uint64_t{key}), std::nullopt, bytes);
  return bytes;
}

void Write(const Changes& changes, Tier& to, TierWrite extent = TierWrite::kWhole) {
  std::vector<TierChange> list;
  for (const auto& [key, change] : changes) list.push_back({change.first, key, change.second});
  to.Write(list, extent);
}

Records Scan(TierReader& reader, const std::string& prefix, const std::string& from) {
  Records records;
  reader.Scan(prefix, from, [&](std::string_view key, std::string_view value) {
    EXPECT_TRUE(records.empty() || records.rbegin()->first < key);
    records.emplace(key, value);
    return true;
  });
  return records;
}

Records All(TierReader& reader) { return Scan(reader, "", ""); }

// A tier's records in a map, and random changes to both.
class Model {
 public:
  const Records& records() const { return records_; }

  uint32_t Below(uint32_t end) { return random_() % end; }
  std::string AnyEntry() { return EntryKey(254 + Below(4), Below(2), Below(300)); }
  std::string AnyKey() { return AnyEntry() + std::string(Below(3), "a\xff"[Below(2)]); }

  // Makes up to `count` changes, in two ascending writes.
  void Change(size_t count, Tier& tier) {
    std::array<Changes, 2> halves;
    for (size_t i = 0; i < count; ++i) {
      const std::string key = AnyKey();
      const std::string value = BytesOf(Below(9)) + std::string(Below(300), 'a' + Below(26));
      halves[key[0]][key] = {static_cast<Kind>(Below(3)), value};
    }
    for (const Changes& half : halves) {
      Write(half, tier, Below(4) == 0 ? TierWrite::kPart : TierWrite::kWhole);
      for (const auto& [key, change] : half) Apply(key, change.first, change.second);
    }
  }

  Records Range(const std::string& prefix, const std::string& from) const {
    auto end = records_.lower_bound(from);
    while (end != records_.end() && end->first.starts_with(prefix)) ++end;
    return {records_.lower_bound(from), end};
  }

 private:
  void Apply(const std::string& key, Kind kind, std::string value) {
    if (kind == Kind::kAdd && records_.contains(key)) {
      Store(value.data(), Load<uint32_t>(value.data()) + Load<uint32_t>(records_[key].data()));
    }
    records_[key] = value;
    if (kind == Kind::kDelete) records_.erase(key);
  }

  std::mt19937 random_{1};
  Records records_;
};

class RocksTierTest : public ::testing::Test {
 protected:
  RocksTierTest() { EXPECT_NE(mkdtemp(root_.data()), nullptr); }
  ~RocksTierTest() override { std::filesystem::remove_all(root_); }

  std::string Folder(const std::string& name) const { return root_ + "/" + name; }
  std::unique_ptr<RocksTier> Open(const std::string& name, const RocksSettings& settings = {}) {
    return std::make_unique<RocksTier>(Folder(name), settings, memory_);
  }

  std::string root_ = ::testing::TempDir() + "millrace-XXXXXX";
  std::shared_ptr<MemoryBudget> budget_ = std::make_shared<MemoryBudget>(1 << 20);
  std::shared_ptr<RocksMemory> memory_ = std::make_shared<RocksMemory>(budget_);
  Model model_;
};

TEST_F(RocksTierTest, AgreesWithAMapAcrossBuffersRunsAndCheckpoints) {
  const RocksSettings small{"target_file_size_base=65536;" + std::string(kEagerCompaction),
                            "block_size=512;metadata_block_size=128"};
  std::unique_ptr<RocksTier> tier = Open("first", small);
  for (int round = 0; round < 40; ++round) {
    SCOPED_TRACE(round);
    model_.Change(std::array{1, 60, 5000}[model_.Below(3)], *tier);
    if (model_.Below(8) == 0) {
      tier->Checkpoint(Folder(std::to_string(round)));
      tier = Open(std::to_string(round), small);
    }
    if (model_.Below(4) == 0) continue;

    std::vector<std::string> keys(100);
    std::map<size_t, std::string> expected;
    std::map<size_t, std::string> found;
    for (size_t i = 0; i < keys.size(); ++i) {
      keys[i] = model_.AnyKey();
      if (model_.records().contains(keys[i])) expected[i] = model_.records().at(keys[i]);
    }
    tier->Get(std::vector<std::string_view>(keys.begin(), keys.end()),
              [&](size_t position, std::string_view value) { found[position] = value; });
    ASSERT_EQ(found, expected);

    for (const std::string& from : keys) {
      const size_t size = std::array{8, 20, 21, 22}[model_.Below(4)];
      const std::string prefix = from.substr(0, model_.Below(30) == 0 ? 2 + size % 3 : size);
      ASSERT_EQ(Scan(*tier, prefix, from), model_.Range(prefix, from));
    }
  }
  EXPECT_EQ(All(*tier), model_.records());
}

TEST_F(RocksTierTest, ACheckpointOpensUnderTheOtherStyleOfCompaction) {
  const std::string files = "target_file_size_base=65536;max_bytes_for_level_base=131072;";
  const std::array<RocksSettings, 2> styles{{{files + "compaction_style=kCompactionStyleLevel", ""},
                                             {files + std::string(kEagerCompaction), ""}}};
  std::unique_ptr<RocksTier> tier = Open("0", styles[0]);
  for (int turn = 1; turn <= 3; ++turn) {
    for (int round = 0; round < 14; ++round) model_.Change(5000, *tier);
    tier->Checkpoint(Folder(std::to_string(turn)));
    tier = Open(std::to_string(turn), styles[turn % 2]);
    ASSERT_EQ(All(*tier), model_.records());
  }
}

TEST_F(RocksTierTest, AScanStopsWhenToldTo) {
  const auto tier = Open("db");
  model_.Change(100, *tier);
  int visits = 0;
  tier->Scan("", "", [&](std::string_view, std::string_view) { return ++visits < 3; });
  EXPECT_EQ(visits, 3);
}

TEST_F(RocksTierTest, AFrozenReaderKeepsItsRecordsAndTheFolder) {
  auto tier = Open("db");
  model_.Change(5000, *tier);
  const Records before = model_.records();
  std::unique_ptr<TierReader> frozen = tier->Freeze();
  model_.Change(5000, *tier);
  model_.Change(10, *tier);
  EXPECT_EQ(All(*tier), model_.records());
  tier.reset();
  EXPECT_EQ(All(*frozen), before);
  frozen.reset();
  EXPECT_TRUE(std::filesystem::is_empty(root_));
}

TEST_F(RocksTierTest, KeepsTheChosenKeyGroupsAndTheCatalog) {
  const auto tier = Open("db");
  model_.Change(5000, *tier);
  Write({{std::string(kTierCatalogKey), {Kind::kPut, "tables"}}}, *tier);
  tier->KeepKeyGroups(255, 256);
  Records expected(model_.records().lower_bound(TierGroupPrefix(255)),
                   model_.records().lower_bound(TierGroupPrefix(257)));
  expected.emplace(kTierCatalogKey, "tables");
  EXPECT_EQ(All(*tier), expected);
  tier->Checkpoint(Folder("copy"));
  EXPECT_EQ(All(*Open("copy")), expected);
}

TEST_F(RocksTierTest, CompactionsDropExpiredRecordsAlone) {
  const auto tier = Open("db", {std::string(kEagerCompaction), ""});
  tier->Expire(1, 3'600'000);
  const std::string now = BytesOf(int64_t{time(nullptr)} * 1000);
  const std::string old = BytesOf(int64_t{time(nullptr) - 3601} * 1000);
  const Records kept{{EntryKey(0, 0, 1), old}, {EntryKey(0, 1, 2), now}, {EntryKey(1, 0, 3), old}};
  Changes changes{{EntryKey(0, 1, 1), {Kind::kPut, old}}};
  for (const auto& [key, value] : kept) changes[key] = {Kind::kPut, value};
  for (const char* flush : {"1", "2"}) {
    Write(changes, *tier);
    tier->Checkpoint(Folder(flush));
  }
  for (int waits = 0; All(*tier->Freeze()) != kept && waits < 30'000; ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  EXPECT_EQ(All(*tier->Freeze()), kept);
}

TEST_F(RocksTierTest, ChargesTheBudgetUntilTheSlotEnds) {
  auto tier = Open("db");
  model_.Change(500, *tier);
  EXPECT_GT(budget_->used(), 30'000);
  tier.reset();
  memory_.reset();
  EXPECT_EQ(budget_->used(), 0);
}

TEST_F(RocksTierTest, NamesWhatItCannotOpen) {
  EXPECT_THAT(
      [&] {
        Open("db", {"max_open_files=many", ""});
      },
      ThrowsMessage<UserError>(HasSubstr("max_open_files=many")));
  std::filesystem::create_directory(Folder("not a checkpoint"));
  EXPECT_THAT([&] { Open("not a checkpoint"); },
              ThrowsMessage<UserError>(HasSubstr("not a checkpoint")));
  EXPECT_TRUE(std::filesystem::is_empty(root_));
}

// No file can grow beyond a size while it exists.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t size) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{size, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  sighandler_t handler_;
  rlimit before_{};
};

// The limit decides which file fails first: the log, the manifest, the options or a table.
TEST_F(RocksTierTest, AFullDiskThrowsAndSparesTheLastCheckpoint) {
  const RocksSettings settings{"compression=kNoCompression;info_log_level=INFO_LEVEL", ""};
  for (const rlim_t limit : {0, 100, 400, 1500, 9000, 50'000}) {
    for (const bool is_full_at_open : {false, true}) {
      SCOPED_TRACE(limit);
      Model model;
      auto tier = Open("db", settings);
      model.Change(5000, *tier);
      tier->Checkpoint(Folder("good"));
      const Records good = model.records();

      std::string message;
      try {
        const FileSizeLimit full(limit);
        const auto failing = is_full_at_open ? Open("other", settings) : std::move(tier);
        for (const size_t count : {5, 50, 5000}) {
          model.Change(count, *failing);
          failing->Checkpoint(Folder("bad"));
          std::filesystem::remove_all(Folder("bad"));
        }
      } catch (const UserError& error) {
        message = error.what();
      }
      tier.reset();

      EXPECT_THAT(message, HasSubstr("File too large"));
      EXPECT_EQ(All(*Open("good")), good);
      EXPECT_TRUE(std::filesystem::is_empty(root_));
    }
  }
}

}  // namespace
}  // namespace millrace
