#include "operators/join/join_side.h"

#include <algorithm>
#include <utility>

namespace millrace {
namespace {

TableSchema SchemaOf(const JoinSideSpec& spec, int input) {
  return {.name = input == 0 ? "left-records" : "right-records",
          .key = spec.row_type.Project(spec.key_fields),
          .ttl = spec.ttl};
}

Serializer WithMatches(const JoinSideSpec& spec, const Serializer& value) {
  return spec.counts_matches ? Serializer::Tuple({value, Serializer::Scalar(TypeId::kInt)}) : value;
}

// For the layouts whose value is the row, after its matches if they are counted.
TableSchema SchemaOfRows(const JoinSideSpec& spec, int input) {
  TableSchema schema = SchemaOf(spec, input);
  schema.value =
      spec.counts_matches ? Type::Row({spec.row_type, Type::Of(TypeId::kInt)}) : spec.row_type;
  schema.shape = {.fixed_size = spec.counts_matches ? 4U : 0U, .blob_count = 1};
  schema.encoding = spec.counts_matches ? "matches,row" : "row";
  schema.mirror.value = WithMatches(spec, Serializer::Row(spec.row_type, input));
  return schema;
}

// With nullptr for the other rows, which are written without being read.
std::span<KeyEntry*> OfRetractions(std::span<KeyEntry* const> entries, const Batch& batch,
                                   Arena& arena) {
  const std::span picked(arena.Allocate<KeyEntry*>(entries.size()), entries.size());
  for (uint32_t row = 0; row < batch.size; ++row) {
    picked[row] = IsAccumulate(batch.kind(row)) ? nullptr : entries[row];
  }
  return picked;
}

// Pairs each input row with the members of its map. `describe` gives a member's row and copies.
template <typename Map, typename Describe>
bool PairMembers(Map& table, std::span<KeyEntry* const> found, JoinSide::Cursor& cursor,
                 Candidates& pairs, Describe describe) {
  constexpr size_t kLookAhead = 8;
  uint32_t input_row = cursor.input_row;
  std::span<Member* const> page = cursor.page;
  uint32_t copy = cursor.copy;
  const auto stop = [&](bool must_shed) {
    cursor.input_row = input_row;
    cursor.page = page;
    cursor.copy = copy;
    return must_shed;
  };
  for (; input_row < found.size(); ++input_row, cursor.walk.Restart()) {
    if (!table.Has(found[input_row])) continue;
    do {
      for (; !page.empty(); page = page.subspan(1), copy = 0) {
        if (page.size() > kLookAhead) PrefetchBlock(page[kLookAhead], 128);
        for (const auto [row, copies] = describe(page.front()); copy < copies; ++copy) {
          if (pairs.full()) return stop(false);
          pairs.Add(input_row, row.data(), page.front());
        }
      }
      if (table.IsCrowded()) return stop(true);
      page = table.NextPage(found[input_row], cursor.walk);
    } while (!page.empty());
  }
  return stop(false);
}

// The join key contains a unique key.
class SingleRowSide final : public JoinSide {
 public:
  SingleRowSide(const JoinSideSpec& spec, int input, StateRegistry& state)
      : table_(state.AddValueTable(SchemaOfRows(spec, input))) {}

  void Apply(const Changes& changes, Arena& arena) override {
    const auto entries = table_.ProbeToReplace(changes.keys, {}, arena);
    for (uint32_t row = 0; row < entries.size(); ++row) {
      if (!IsAccumulate(changes.batch.kind(row))) {
        table_.Remove(entries[row]);
        continue;
      }
      table_.WriteBlob(entries[row], 0, changes.rows[row]);
      if (changes.matches != nullptr) SetMatches(entries[row], entries[row], changes.matches[row]);
    }
  }

  std::span<KeyEntry*> Find(std::span<const Key> keys, Arena& arena) override {
    return table_.Find(keys, {}, arena);
  }

  bool Pair(std::span<KeyEntry* const> found, Cursor& cursor, Candidates& pairs) override {
    for (; cursor.input_row < found.size() && !pairs.full(); ++cursor.input_row) {
      KeyEntry* entry = found[cursor.input_row];
      if (table_.Has(entry)) pairs.Add(cursor.input_row, table_.ReadBlob(entry).data(), entry);
    }
    return false;
  }

  int32_t Matches(const void* handle) const override {
    return Load<int32_t>(table_.Read(static_cast<const KeyEntry*>(handle)));
  }
  void SetMatches(KeyEntry* found, void* /*handle*/, int32_t matches) override {
    Store(table_.Write(found), matches);
  }

 private:
  ValueTable& table_;
};

class UniqueKeySide final : public JoinSide {
 public:
  UniqueKeySide(const JoinSideSpec& spec, std::vector<int> unique_key, int input,
                StateRegistry& state)
      : unique_key_(std::move(unique_key)),
        unique_key_type_(spec.row_type.Project(unique_key_)),
        table_(state.AddMapTable(Schema(spec, input))) {}

  void Apply(const Changes& changes, Arena& arena) override {
    const Batch& batch = changes.batch;
    const auto maps = table_.Probe(changes.keys, {}, arena);
    const auto unique_keys =
        EncodeKeys(unique_key_type_, batch.Project(unique_key_, arena), batch.size, arena);
    table_.Prefetch(table_.is_whole() ? maps : OfRetractions(maps, batch, arena), unique_keys);
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (IsAccumulate(batch.kind(row))) {
        Member* member = table_.AddToReplace(maps[row], unique_keys[row]);
        table_.WriteBlob(maps[row], member, 0, changes.rows[row]);
        if (changes.matches != nullptr) SetMatches(maps[row], member, changes.matches[row]);
      } else if (Member* member = table_.Get(maps[row], unique_keys[row]); member != nullptr) {
        table_.Remove(maps[row], member);
      }
    }
  }

  std::span<KeyEntry*> Find(std::span<const Key> keys, Arena& arena) override {
    return table_.Find(keys, {}, arena);
  }

  bool Pair(std::span<KeyEntry* const> found, Cursor& cursor, Candidates& pairs) override {
    return PairMembers(table_, found, cursor, pairs, [&](const Member* member) {
      return std::pair(table_.ReadBlob(member), 1U);
    });
  }
  void Shed() override { table_.Shed(); }

  int32_t Matches(const void* handle) const override {
    return Load<int32_t>(table_.Read(static_cast<const Member*>(handle)));
  }
  void SetMatches(KeyEntry* found, void* handle, int32_t matches) override {
    Store(table_.Write(found, static_cast<Member*>(handle)), matches);
  }

 private:
  TableSchema Schema(const JoinSideSpec& spec, int input) const {
    TableSchema schema = SchemaOfRows(spec, input);
    schema.kind = FlinkStateKind::kMap;
    schema.map_key = unique_key_type_;
    schema.mirror.map_key = Serializer::KeyRow(unique_key_type_, input);
    return schema;
  }

  const std::vector<int> unique_key_;
  const Type unique_key_type_;
  MapTable& table_;
};

class MultisetSide final : public JoinSide {
 public:
  MultisetSide(const JoinSideSpec& spec, int input, StateRegistry& state)
      : table_(state.AddMultisetTable(Schema(spec, input))) {}

  void Apply(const Changes& changes, Arena& arena) override {
    const auto sets = table_.Probe(changes.keys, {}, arena);
    if (!table_.is_whole()) FetchRows(sets, changes, arena);
    for (uint32_t row = 0; row < sets.size(); ++row) {
      if (!IsAccumulate(changes.batch.kind(row))) {
        table_.RemoveOne(sets[row], changes.rows[row]);
      } else if (changes.matches == nullptr) {
        table_.Append(sets[row], changes.rows[row]);
      } else {
        // All copies of a row take the latest one's number of matches.
        SetMatches(sets[row], table_.Merge(sets[row], changes.rows[row]), changes.matches[row]);
      }
    }
  }

  std::span<KeyEntry*> Find(std::span<const Key> keys, Arena& arena) override {
    return table_.Find(keys, {}, arena);
  }

  bool Pair(std::span<KeyEntry* const> found, Cursor& cursor, Candidates& pairs) override {
    return PairMembers(table_, found, cursor, pairs, [&](const Member* member) {
      return std::pair(member->key(), table_.Count(member));
    });
  }
  void Shed() override { table_.Shed(); }

  int32_t Matches(const void* handle) const override {
    return Load<int32_t>(table_.Read(static_cast<const Member*>(handle)) + kCountSize);
  }
  void SetMatches(KeyEntry* found, void* handle, int32_t matches) override {
    Store(table_.Write(found, static_cast<Member*>(handle)) + kCountSize, matches);
  }

 private:
  static constexpr uint32_t kCountSize = 4;

  // Reads together the counts that Apply will need from disk.
  void FetchRows(std::span<KeyEntry* const> sets, const Changes& changes, Arena& arena) {
    bool looks_up = changes.matches != nullptr;
    for (uint32_t row = 0; row < sets.size(); ++row) {
      looks_up |= !IsAccumulate(changes.batch.kind(row));
    }
    const std::span needed(arena.AllocateZeroed<KeyEntry*>(sets.size()), sets.size());
    const std::span rows(arena.Allocate<Key>(sets.size()), sets.size());
    for (size_t row = 0; row < rows.size(); ++row) {
      if (!looks_up && table_.AppendsBlindly(sets[row])) continue;
      needed[row] = sets[row];
      rows[row] = Key::Of(changes.rows[row]);
    }
    table_.Prefetch(needed, rows);
  }

  static TableSchema Schema(const JoinSideSpec& spec, int input) {
    const Type number = Type::Of(TypeId::kInt);
    TableSchema schema = SchemaOf(spec, input);
    schema.kind = FlinkStateKind::kMap;
    schema.map_key = spec.row_type;
    schema.value = spec.counts_matches ? Type::Row({number, number}) : number;
    schema.shape = {.fixed_size = spec.counts_matches ? kCountSize + 4 : kCountSize};
    schema.encoding = spec.counts_matches ? "count,matches" : "count";
    schema.mirror = {.map_key = Serializer::Row(spec.row_type, input),
                     .value = WithMatches(spec, Serializer::Scalar(number))};
    return schema;
  }

  MultisetTable& table_;
};

}  // namespace

std::unique_ptr<JoinSide> JoinSide::Declare(const JoinSideSpec& spec, int input,
                                            StateRegistry& state) {
  if (!spec.unique_key) return std::make_unique<MultisetSide>(spec, input, state);
  if (spec.KeyContains(*spec.unique_key))
    return std::make_unique<SingleRowSide>(spec, input, state);
  return std::make_unique<UniqueKeySide>(spec, *spec.unique_key, input, state);
}

bool JoinSideSpec::KeyContains(std::span<const int> fields) const {
  return std::ranges::all_of(
      fields, [&](int field) { return std::ranges::find(key_fields, field) != key_fields.end(); });
}

}  // namespace millrace
