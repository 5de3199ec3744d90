#include "state/snapshot.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/errors.h"
#include "state/crc32c.h"
#include "state/testing/stored_snapshot.h"

namespace millrace {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string kKey = "\0\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0"s;  // BIGINT 1: key group 94 of 128.

TableSchema Schema(const std::string& name, FlinkStateKind kind, ValueShape shape) {
  return {.name = name,
          .kind = kind,
          .key = Type::Row({Type::Of(TypeId::kBigInt)}),
          .value = Type::Row({Type::Of(TypeId::kDecimal, 10, 2)}),
          .shape = shape,
          .encoding = "test"};
}

struct Tables {
  StateStore store{94, 94, 128};
  ValueTable& values = store.AddValueTable(Schema("v", FlinkStateKind::kValue, {1, 1}));
  MapTable& maps = store.AddMapTable(Schema("m", FlinkStateKind::kMap, {0, 1}));
  MultisetTable& multisets = store.AddMultisetTable(Schema("s", FlinkStateKind::kMap, {4, 0}));
  ListTable& lists = store.AddListTable(Schema("l", FlinkStateKind::kList, {}));
  TimerTable& timers =
      store.AddTimers("t", TimeDomain::kEventTime, Type::Row({Type::Of(TypeId::kBigInt)}), true);
};

std::string Word(uint32_t value) { return {reinterpret_cast<const char*>(&value), 4}; }
std::string Sized(const std::string& bytes) { return Word(bytes.size()) + bytes; }

// Version 1, spelled out from docs/checkpoint-format.md. Every later version must read it.
std::string VersionOne() {
  std::string section = "MLRS" + Word(1) + Word(94) + Word(128);
  uint32_t checksum = ExtendCrc32c(0, section);
  const auto frame = [&](uint32_t kind, const std::string& payload) {
    checksum = ExtendCrc32c(checksum, Word(kind) + Sized(payload));
    section += Word(kind) + Sized(payload) + Word(checksum);
  };
  const std::string types =
      "\nkey: ROW<BIGINT>\nnamespace: void\nmap key: none\nvalue: ROW<DECIMAL(10, 2)>\nrecords: ";
  frame(1, "v\nstate: value" + types + "value\nencoding: test\nfixed bytes: 1\nblobs: 1\n");
  frame(2, Sized(kKey) + "f" + Sized("blob"));
  frame(1, "m\nstate: map" + types + "map\nencoding: test\nfixed bytes: 0\nblobs: 1\n");
  frame(2, Sized(kKey) + Word(1) + Sized("k") + Sized("mapped"));
  frame(1, "s\nstate: map" + types + "multiset\nencoding: test\nfixed bytes: 4\nblobs: 0\n");
  frame(2, Sized(kKey) + Word(1) + Sized("row") + Word(2));
  frame(1, "l\nstate: list" + types + "list\nencoding: test\nfixed bytes: 0\nblobs: 0\n");
  frame(2, Sized(kKey) + Word(2) + Sized("a") + Sized("b"));
  frame(1,
        "_timer_state/event_t\nstate: timers\nkey: ROW<BIGINT>\nnamespace: BIGINT\nmap key: none\n"
        "value: ROW<>\nrecords: timer\nencoding: \nfixed bytes: 0\nblobs: 0\n");
  frame(2, Sized(kKey) + Word(10) + Word(0) + Word(9) + Word(0));
  frame(0, "");
  return section;
}

void Restore(StateStore& store, const std::string& section) {
  RestoreKeyGroups(store, {{94, section}}, 94, 94);
}

void ExpectRefusal(StateStore& store, const std::string& section, const std::string& reason) {
  EXPECT_THAT([&] { Restore(store, section); }, ThrowsMessage<UserError>(HasSubstr(reason)));
}

void ExpectRefusal(const std::string& section, const std::string& reason) {
  Tables tables;
  ExpectRefusal(tables.store, section, reason);
}

TEST(SnapshotTest, ChecksumIsCrc32c) {
  EXPECT_EQ(ExtendCrc32c(0, "123456789"), 0xE3069283U);
  EXPECT_EQ(ExtendCrc32c(ExtendCrc32c(0, "1234"), "56789"), 0xE3069283U);
}

TEST(SnapshotTest, ReadsAndWritesVersionOne) {
  Tables tables;
  Restore(tables.store, VersionOne());
  const Key key = Key::Of(kKey);
  EXPECT_EQ(tables.values.ReadBlob(tables.values.ProbeOne(key)), "blob");
  EXPECT_EQ(tables.maps.ReadBlob(tables.maps.Get(tables.maps.ProbeOne(key), Key::Of("k"))),
            "mapped");
  EXPECT_EQ(tables.lists.At(tables.lists.ProbeOne(key), 1), "b");
  EXPECT_EQ(tables.timers.NextTime(), 9);
  EXPECT_EQ(SaveKeyGroups(tables.store, 94, 94).at(94), VersionOne());
}

TEST(SnapshotTest, OutlivesItsStoreUnchanged) {
  auto tables = std::make_unique<Tables>();
  EXPECT_TRUE(tables->store.TakeSnapshot()->empty());
  Restore(tables->store, VersionOne());
  const auto snapshot = tables->store.TakeSnapshot();
  tables->values.Remove(tables->values.ProbeOne(Key::Of(kKey)));
  tables.reset();
  std::string section;
  for (std::string_view piece; !(piece = snapshot->Read(94, 3)).empty();) section += piece;
  EXPECT_EQ(section, VersionOne());
}

// Snapshots overlap and end out of order, while every long row is replaced many times.
TEST(SnapshotTest, BorrowedRowsSurviveChangesAndAreFreedAfterwards) {
  auto tables = std::make_unique<Tables>();
  const Key key = Key::Of(kKey);
  int version = 0;
  const auto row = [](int number) {
    return std::string(200, 'x') + std::to_string(number + 10000);
  };
  const auto replace_rows = [&] {
    Arena arena;
    for (int i = 0; i < 100; ++i, ++version) {
      tables->values.WriteBlob(tables->values.ProbeOne(key), 0, row(version));
      KeyEntry* set = tables->multisets.Probe({&key, 1}, {}, arena)[0];
      tables->multisets.RemoveOne(set, row(version - 1));
      tables->multisets.Append(set, row(version));
      KeyEntry* list = tables->lists.ProbeOne(key);
      tables->lists.Insert(list, 0, row(version));
      if (version > 0) tables->lists.RemoveLast(list);
      tables->store.EndBatch();
    }
  };
  std::vector<std::pair<std::unique_ptr<Snapshot>, std::string>> open;
  const auto finish = [&](size_t i) {
    std::string section;
    for (std::string_view piece; !(piece = open[i].first->Read(94, 99)).empty();) section += piece;
    EXPECT_EQ(section, open[i].second);
    open.erase(open.begin() + static_cast<ptrdiff_t>(i));
  };
  for (int round = 0; round < 100; ++round) {
    replace_rows();
    if (open.size() == 2) finish(round % 3 == 0 ? 0 : 1);
    std::string expected = SaveKeyGroups(tables->store, 94, 94).at(94);
    open.emplace_back(tables->store.TakeSnapshot(), std::move(expected));
  }
  EXPECT_LT(tables->store.reserved_bytes(), 16U << 10);
  replace_rows();
  tables.reset();
  finish(1);
  finish(0);
}

TEST(SnapshotTest, RefusesEveryTruncationAndEveryDamagedByte) {
  const std::string section = VersionOne();
  for (size_t at = 0; at < section.size(); ++at) {
    ExpectRefusal(section.substr(0, at), "key group 94 is truncated");
    std::string damaged = section;
    damaged[at] ^= 0x20;
    ExpectRefusal(damaged, "key group 94");
  }
}

TEST(SnapshotTest, NamesWhatItRefuses) {
  std::string newer = VersionOne();
  newer[4] = 2;
  ExpectRefusal(newer, "format version 2, which is newer");
  std::string damaged = VersionOne();
  damaged[30] ^= 1;
  ExpectRefusal(damaged, "a checksum does not match");

  StateStore wider(94, 94, 256);
  ExpectRefusal(wider, VersionOne(), "max parallelism of 128, not 256");
  StateStore other(94, 94, 128);
  ExpectRefusal(other, VersionOne(), "table 'v', which this operator does not have");
  TableSchema schema = Schema("v", FlinkStateKind::kValue, {1, 1});
  schema.key = Type::Row({Type::Of(TypeId::kInt)});
  other.AddValueTable(schema);
  ExpectRefusal(other, VersionOne(), "'key: ROW<BIGINT>', where this query has 'key: ROW<INT");
}

TEST(SnapshotTest, KeyOfAnotherSubtaskIsAnError) {
  StateStore store(0, 63, 128);
  ValueTable& values = store.AddValueTable({.name = "v"});
  TimerTable& timers = store.AddTimers("t", TimeDomain::kProcessingTime, Type::Row({}), false);
  const auto refused = ThrowsMessage<UserError>(HasSubstr("key group 94"));
  EXPECT_THAT([&] { values.ProbeOne(Key::Of(kKey)); }, refused);
  EXPECT_THAT([&] { timers.Register(Key::Of(kKey), 0, 1); }, refused);
}

}  // namespace
}  // namespace millrace
