// Flink's entries are spelled out here. The SQL cases check them against the running original.
#include <gmock/gmock.h>

#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "core/errors.h"
#include "core/row_codec.h"
#include "core/testing/text_rows.h"
#include "mirror/export.h"
#include "mirror/flink_bytes.h"
#include "mirror/import.h"
#include "mirror/section_writer.h"
#include "operators/rank/rank_mirrors.h"
#include "operators/rank/row_list_format.h"
#include "operators/rank/sort_key_counts.h"

namespace millrace {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// With one key group, every key is in it.
constexpr uint32_t kMaxParallelism = 1;
constexpr int64_t kNow = 777;

using Entry = std::tuple<uint32_t, std::string, std::string>;  // State, key and value.

const Type kLong = Type::Of(TypeId::kBigInt);
const Type kText = Type::Of(TypeId::kVarchar);
const Type kKey = Type::Row({kLong});
const Type kWide = Type::Row({Type::Of(TypeId::kDecimal, 38, 0), kText,
                              Type::Row({Type::Of(TypeId::kTimestamp, 9), kText})});

std::string Number(uint64_t value, size_t width) {
  std::string bytes;
  AppendNumber(value, width, bytes);
  return bytes;
}

std::string Sized(const std::string& bytes) { return Number(bytes.size(), 4) + bytes; }

std::string Row(const Type& type, const std::string& text, RowForm form = RowForm::kStored) {
  Arena arena;
  const Batch batch = ParseRows(type, {text}, arena);
  return std::string(EncodeRows(type, batch.fields(), 1, form, arena)[0]);
}

std::string KeyOf(int key) {
  return Number(0, 1) + Sized(Row(kKey, std::to_string(key), RowForm::kKey)) + Number(0, 1);
}

std::string Present(const std::string& value) { return Number(0, 1) + value; }

class Entries final : public FlinkEntrySource {
 public:
  Entries(std::vector<Entry> entries, bool has_ttl)
      : entries_(std::move(entries)), has_ttl_(has_ttl) {}

  bool Next(FlinkEntry& entry) override {
    if (next_ == entries_.size()) return false;
    std::tie(entry.state, entry.key, entry.value) = entries_[next_++];
    entry.has_ttl = has_ttl_;
    return true;
  }

 private:
  const std::vector<Entry> entries_;
  const bool has_ttl_;
  size_t next_ = 0;
};

std::vector<Entry> ParseCanonical(std::string_view bytes) {
  std::vector<Entry> entries;
  if (bytes.empty()) return entries;
  FlinkInput in(bytes);
  for (uint64_t state = in.ReadNumber(2); state != 0xFFFF;) {
    std::string key(in.ReadSized());
    const bool state_follows = (key[0] & 0x80) != 0;
    key[0] &= 0x7F;
    entries.emplace_back(state, key, in.ReadSized());
    if (state_follows) state = in.ReadNumber(2);
  }
  in.ExpectEnd();
  return entries;
}

struct Tables {
  Tables& Add(TableSchema schema, std::string_view records) {
    schema.key = kKey;
    schemas.emplace_back(std::move(schema), records);
    return *this;
  }

  // Imports the entries, and exports the resulting section.
  std::vector<Entry> RoundTrip(std::vector<Entry> stock, bool has_ttl = false) const {
    std::vector<DeclaredTable> declared;
    declared.reserve(schemas.size());
    for (const auto& [schema, records] : schemas) declared.push_back({schema, records});
    const std::vector<MirroredTable> tables = ParseManifest(WriteManifest(declared));
    Entries entries(std::move(stock), has_ttl);
    std::string canonical;
    ExportKeyGroup(tables, 0, kMaxParallelism,
                   *ImportKeyGroup(tables, 0, kMaxParallelism, kNow, entries),
                   [&](std::string_view bytes) { canonical += bytes; });
    return ParseCanonical(canonical);
  }

  std::vector<std::pair<TableSchema, std::string_view>> schemas;
};

TableSchema RowsWithMatches() {
  return {.name = "rows",
          .shape = {4, 1},
          .mirror = {.value = Serializer::Tuple(
                         {Serializer::Row(kWide), Serializer::Scalar(TypeId::kInt)})}};
}

TableSchema Counts() {
  return {.name = "counts",
          .kind = FlinkStateKind::kMap,
          .shape = {4},
          .mirror = {.map_key = Serializer::Row(kWide), .value = Serializer::Scalar(TypeId::kInt)}};
}

TableSchema View(const Type& map_key) {
  return {.name = "view",
          .kind = FlinkStateKind::kMap,
          .shape = {16},
          .mirror = {.map_key = Serializer::Scalar(map_key),
                     .value = Serializer::Longs(),
                     .companions = {{.name = "null", .value = Serializer::Longs()}}}};
}

TableSchema Ranks() {
  return {.name = "ranks",
          .kind = FlinkStateKind::kMap,
          .mirror = RankedRowsMirror(kWide, {{.index = 1, .ascending = false}})};
}

std::string TwoLongs() { return Sized(std::string(BytesOf(std::array<int64_t, 3>{2, -1, 5}))); }

std::string SortKey(const std::string& text) {
  return Sized(Row(Type::Row({kText}), text, RowForm::kKey));
}

std::string ListOf(const std::vector<std::string>& rows) {
  std::string list = Number(rows.size(), 4);
  for (const std::string& row : rows) list += Sized(Row(kWide, row));
  return Present(list);
}

Tables EveryKind() {
  Tables tables;
  tables.Add(RowsWithMatches(), "value").Add(Counts(), "multiset").Add(View(kText), "map");
  return tables.Add(Ranks(), "list").Add({.name = "t", .kind = FlinkStateKind::kTimers}, "timer");
}

std::vector<Entry> EntriesOfEveryKind() {
  const std::string row = Sized(Row(kWide, "-12345678901234567890, 'a long text', (5:7, 'x')"));
  return {{0, KeyOf(1), row + Number(3, 4)},
          {1, KeyOf(1) + row, Present(Number(2, 4))},
          {2, KeyOf(1) + Sized("short"), Present(TwoLongs())},
          {2, KeyOf(1) + Sized("more than seven"), Present(TwoLongs())},
          {2, KeyOf(2) + Sized(""), Present(TwoLongs())},
          {4, KeyOf(2) + SortKey("'b'"), ListOf({"1, 'b', NULL", "0, 'b', (NULL, 'y')"})},
          {5, Number(0, 1) + Number(kTimerSignBit - 5, 8) + KeyOf(3).substr(1), ""}};
}

TEST(MirrorTest, EntriesComeBackAsTheyWere) {
  EXPECT_EQ(EveryKind().RoundTrip(EntriesOfEveryKind()), EntriesOfEveryKind());
}

TEST(MirrorTest, AKeyGroupWithoutEntriesHasNoBytes) {
  EXPECT_THAT(EveryKind().RoundTrip({{3, KeyOf(1), TwoLongs()}}), ElementsAre());
}

TEST(MirrorTest, EveryScalarIsAMapKey) {
  const std::vector<std::pair<Type, std::string>> keys = {
      {Type::Of(TypeId::kBoolean), Number(1, 1)},
      {Type::Of(TypeId::kSmallInt), Number(-2, 2)},
      {Type::Of(TypeId::kFloat), Number(0xBF800000, 4)},
      {Type::Of(TypeId::kDecimal, 18, 2), Number(-99, 8)},
      {Type::Of(TypeId::kDecimal, 19, 2), Sized("\xFE\x01")},
      {Type::Of(TypeId::kTimestamp, 6), Number(-1, 8) + Number(999000, 4)},
      {Type::Of(TypeId::kVariant), Number(2, 4) + Number(3, 4) + "vvmmm"},
      {kWide, Sized(Row(kWide, "NULL, 'a', NULL"))}};
  for (const auto& [type, key] : keys) {
    const std::vector<Entry> stock = {{0, KeyOf(1) + key, Present(TwoLongs())}};
    EXPECT_EQ(Tables().Add(View(type), "map").RoundTrip(stock), stock) << type.ToString();
  }
}

TEST(MirrorTest, BothFormsOfARowBecomeOneMember) {
  const std::string stored = Sized(Row(kWide, "NULL, 'a', NULL"));
  const std::string reserved = Sized(Row(kWide, "NULL, 'a', NULL", RowForm::kKey));
  ASSERT_NE(stored, reserved);
  EXPECT_THAT(Tables()
                  .Add(Counts(), "multiset")
                  .RoundTrip({{0, KeyOf(1) + reserved, Present(Number(2, 4))},
                              {0, KeyOf(1) + stored, Present(Number(3, 4))}}),
              ElementsAre(Entry{0, KeyOf(1) + stored, Present(Number(5, 4))}));
}

TEST(MirrorTest, RankedRowsAreSortedOnTheWayIn) {
  const Entry a{0, KeyOf(1) + SortKey("'a'"), ListOf({"2, 'a', NULL", "1, 'a', NULL"})};
  const Entry b{0, KeyOf(1) + SortKey("'b'"), ListOf({"3, 'b', NULL"})};
  EXPECT_THAT(Tables().Add(Ranks(), "list").RoundTrip({a, b}), ElementsAre(b, a));
}

TEST(MirrorTest, LongRowListsKeepTheirOrderKindsAndTime) {
  std::string list = Number(40, 4);
  for (int i = 0; i < 40; ++i) {
    std::string row = Row(kWide, std::to_string(i % 7) + ", 'a', NULL");
    if (i % 5 == 0) row[0] = static_cast<char>(RowKind::kUpdateAfter);
    list += Sized(row);
  }
  for (const bool has_ttl : {false, true}) {
    const TableSchema lists{.name = "lists",
                            .kind = FlinkStateKind::kMap,
                            .shape = {ListRecord::Size(has_ttl), 1},
                            .ttl = has_ttl ? 5 : 0,
                            .mirror = RowListsMirror(kWide, {{.index = 1}})};
    const std::vector<Entry> stock = {
        {0, KeyOf(1) + SortKey("'a'"), Present((has_ttl ? Number(99, 8) : "") + list)}};
    EXPECT_EQ(Tables().Add(lists, "map").RoundTrip(stock, has_ttl), stock);
  }
}

TEST(MirrorTest, ASortedMapComesBackWholeWithItsTime) {
  const TableSchema counts{
      .name = "counts",
      .shape = SortKeyCounts::kShape,
      .ttl = 5,
      .mirror = SortKeyCountsMirror(kWide, {{.index = 1, .ascending = false, .nulls_last = true}})};
  Tables tables;
  tables.Add({.name = "cache", .mirror = {.is_derived = true}}, "map").Add(counts, "map");
  const auto stock = [](int count) {
    return std::vector<Entry>{{0, KeyOf(1),
                               Number(99, 8) + Number(2, 4) + SortKey("'b'") +
                                   Present(Number(count, 8)) + SortKey("NULL") +
                                   Present(Number(1, 8))}};
  };
  EXPECT_EQ(tables.RoundTrip(stock(3), true), stock(3));
  EXPECT_THAT([&] { tables.RoundTrip(stock(0), true); },
              ThrowsMessage<UserError>(HasSubstr("a count is out of range")));
}

TEST(MirrorTest, AListsElementsAreJoinedByCommas) {
  const TableSchema list{
      .name = "list", .kind = FlinkStateKind::kList, .mirror = {.value = Serializer::Opaque()}};
  EXPECT_THAT(Tables()
                  .Add(list, "list")
                  .RoundTrip({{0, KeyOf(1), "x"}, {0, KeyOf(1), "yy"}, {0, KeyOf(2), "z"}}),
              ElementsAre(Entry{0, KeyOf(1), "x,yy"}, Entry{0, KeyOf(2), "z"}));
}

TEST(MirrorTest, AMapLargerThanARecordAndAFrameStaysWhole) {
  const TableSchema map{.name = "map",
                        .kind = FlinkStateKind::kMap,
                        .shape = {.blob_count = 1},
                        .mirror = {.map_key = Serializer::Opaque(), .value = Serializer::Opaque()}};
  std::vector<Entry> stock = {{0, KeyOf(1) + "null", Number(1, 1)}};
  for (int i = 0; i < 40; ++i) {
    stock.emplace_back(0, KeyOf(1) + std::to_string(i), Present(std::string(100'000, 'v')));
  }
  EXPECT_TRUE(Tables().Add(map, "map").RoundTrip(stock) == stock);
}

TEST(MirrorTest, TimesOfLastWriteAreKeptGainedAndLost) {
  const std::string key = KeyOf(1) + Sized(Row(kWide, "1, 'a', NULL"));
  const Entry plain{0, key, Present(Number(1, 4))};
  const auto stamped = [&](int64_t time) {
    return Entry{0, key, Present(Number(time, 8) + Number(1, 4))};
  };
  TableSchema expiring = Counts();
  expiring.ttl = 1000;
  EXPECT_THAT(Tables().Add(expiring, "map").RoundTrip({stamped(5)}, true), ElementsAre(stamped(5)));
  EXPECT_THAT(Tables().Add(expiring, "map").RoundTrip({plain}), ElementsAre(stamped(kNow)));
  EXPECT_THAT(Tables().Add(Counts(), "map").RoundTrip({stamped(5)}, true), ElementsAre(plain));
}

TEST(MirrorTest, ATableWithoutAMirrorIsRefusedByName) {
  EXPECT_THAT(
      [] {
        Tables().Add({.name = "secret"}, "value").RoundTrip({{0, KeyOf(1), ""}});
      },
      ThrowsMessage<UserError>(HasSubstr("cannot exchange the state 'secret'")));
}

TEST(MirrorTest, ACutEntryIsRefusedByItsState) {
  std::vector<Entry> stock = EntriesOfEveryKind();
  std::get<2>(stock[1]).pop_back();
  EXPECT_THAT([&] { EveryKind().RoundTrip(stock); },
              ThrowsMessage<UserError>(HasSubstr("state 'counts' in key group 0 is corrupt")));
}

// Flink's files have no checksums, so some damage passes. None may read out of bounds.
TEST(MirrorTest, DamageIsRefusedOrHarmless) {
  const Tables tables = EveryKind();
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::vector<Entry> stock = EntriesOfEveryKind();
    auto& [state, key, value] = stock[random() % stock.size()];
    std::string& bytes = value.empty() || random() % 2 == 0 ? key : value;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    try {
      tables.RoundTrip(stock);
    } catch (const UserError& error) {
      EXPECT_THAT(error.what(), HasSubstr("An entry of the state"));
      ++refused;
    }
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace millrace
