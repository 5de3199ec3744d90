#include "operators/join/join_side.h"

#include <algorithm>
#include <utility>

namespace millrace {
namespace {

TableSchema SchemaOf(const JoinSideSpec& spec, int input) {
  return {.name = input == 0 ? "left-records" : "right-records",
          .key = spec.row_type.Project(spec.key_fields)};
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

// Pairs each input row with the members of its map. `describe` gives a member's row and copies.
template <typename Map, typename Describe>
void PairMembers(const Map& table, std::span<KeyEntry* const> found, JoinSide::Cursor& cursor,
                 Candidates& pairs, Describe describe) {
  constexpr size_t kLookAhead = 8;
  auto [input_row, seen, copy] = cursor;
  for (; input_row < found.size(); ++input_row, seen = 0) {
    if (!table.Has(found[input_row])) continue;
    for (std::span<Member* const> page; !(page = table.Scan(found[input_row], seen)).empty();) {
      for (size_t i = 0; i < page.size(); ++i, ++seen, copy = 0) {
        if (i + kLookAhead < page.size()) PrefetchBlock(page[i + kLookAhead], 128);
        for (const auto [row, copies] = describe(page[i]); copy < copies; ++copy) {
          if (pairs.full()) {
            cursor = {input_row, seen, copy};
            return;
          }
          pairs.Add(input_row, row.data(), page[i]);
        }
      }
    }
  }
  cursor = {input_row};
}

// The join key contains a unique key.
class SingleRowSide final : public JoinSide {
 public:
  SingleRowSide(const JoinSideSpec& spec, int input, StateRegistry& state)
      : table_(state.AddValueTable(SchemaOfRows(spec, input))) {}

  void Apply(const Changes& changes, Arena& arena) override {
    const auto entries = table_.Probe(changes.keys, {}, arena);
    for (uint32_t row = 0; row < entries.size(); ++row) {
      if (!IsAccumulate(changes.batch.kind(row))) {
        table_.Remove(entries[row]);
        continue;
      }
      table_.WriteBlob(entries[row], 0, changes.rows[row]);
      if (changes.matches != nullptr) SetMatches(entries[row], changes.matches[row]);
    }
  }

  std::span<KeyEntry*> Find(std::span<const Key> keys, Arena& arena) override {
    return table_.Find(keys, {}, arena);
  }

  void Pair(std::span<KeyEntry* const> found, Cursor& cursor, Candidates& pairs) const override {
    for (; cursor.input_row < found.size() && !pairs.full(); ++cursor.input_row) {
      KeyEntry* entry = found[cursor.input_row];
      if (table_.Has(entry)) pairs.Add(cursor.input_row, table_.ReadBlob(entry).data(), entry);
    }
  }

  int32_t Matches(const void* handle) const override {
    return Load<int32_t>(table_.Read(static_cast<const KeyEntry*>(handle)));
  }
  void SetMatches(void* handle, int32_t matches) override {
    Store(table_.Write(static_cast<KeyEntry*>(handle)), matches);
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
    table_.Prefetch(maps, unique_keys);
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (IsAccumulate(batch.kind(row))) {
        Member* member = table_.GetOrAdd(maps[row], unique_keys[row]);
        table_.WriteBlob(member, 0, changes.rows[row]);
        if (changes.matches != nullptr) SetMatches(member, changes.matches[row]);
      } else if (Member* member = table_.Get(maps[row], unique_keys[row]); member != nullptr) {
        table_.Remove(maps[row], member);
      }
    }
  }

  std::span<KeyEntry*> Find(std::span<const Key> keys, Arena& arena) override {
    return table_.Find(keys, {}, arena);
  }

  void Pair(std::span<KeyEntry* const> found, Cursor& cursor, Candidates& pairs) const override {
    PairMembers(table_, found, cursor, pairs,
                [&](const Member* member) { return std::pair(table_.ReadBlob(member), 1U); });
  }

  int32_t Matches(const void* handle) const override {
    return Load<int32_t>(table_.Read(static_cast<const Member*>(handle)));
  }
  void SetMatches(void* handle, int32_t matches) override {
    Store(table_.Write(static_cast<Member*>(handle)), matches);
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
    for (uint32_t row = 0; row < sets.size(); ++row) {
      if (!IsAccumulate(changes.batch.kind(row))) {
        table_.RemoveOne(sets[row], changes.rows[row]);
      } else if (changes.matches == nullptr) {
        table_.Append(sets[row], changes.rows[row]);
      } else {
        // All copies of a row take the latest one's number of matches.
        SetMatches(table_.Merge(sets[row], changes.rows[row]), changes.matches[row]);
      }
    }
  }

  std::span<KeyEntry*> Find(std::span<const Key> keys, Arena& arena) override {
    return table_.Find(keys, {}, arena);
  }

  void Pair(std::span<KeyEntry* const> found, Cursor& cursor, Candidates& pairs) const override {
    PairMembers(table_, found, cursor, pairs, [&](const Member* member) {
      return std::pair(member->key(), table_.Count(member));
    });
  }

  int32_t Matches(const void* handle) const override {
    return Load<int32_t>(table_.Read(static_cast<const Member*>(handle)) + kCountSize);
  }
  void SetMatches(void* handle, int32_t matches) override {
    Store(table_.Write(static_cast<Member*>(handle)) + kCountSize, matches);
  }

 private:
  static constexpr uint32_t kCountSize = 4;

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
