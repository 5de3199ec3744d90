#include "operators/join/join_side.h"

#include <algorithm>
#include <utility>

#include "operators/join/join_table.h"

namespace millrace {
namespace {

TableSchema SchemaOf(const JoinSideSpec& spec, int input) {
  return {.name = input == 0 ? "left-records" : "right-records",
          .key = spec.row_type.Project(spec.key_fields),
          .ttl = spec.ttl};
}

// Pairs each input row with the members of its map.
bool PairMembers(JoinTable& table, std::span<KeyEntry* const> found, JoinSide::Cursor& cursor,
                 Candidates& pairs) {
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
        for (const auto [row, copies] = table.Describe(page.front()); copy < copies; ++copy) {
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
      : table_(state.AddValueTable(WithRowValues(SchemaOf(spec, input), spec, input))) {}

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

class MapSide final : public JoinSide {
 public:
  MapSide(const JoinSideSpec& spec, int input, StateRegistry& state)
      : unique_key_(spec.unique_key),
        map_key_type_(unique_key_ ? spec.row_type.Project(*unique_key_) : spec.row_type),
        table_(Schema(spec, input), spec, input, state) {}

  void Apply(const Changes& changes, Arena& arena) override {
    const Batch& batch = changes.batch;
    JoinTable::Changes stored{batch, changes.rows, {}};
    if (unique_key_) {
      stored.unique_keys =
          EncodeKeys(map_key_type_, batch.Project(*unique_key_, arena), batch.size, arena);
    }
    table_.Probe(changes.keys, stored, arena);
    for (uint32_t row = 0; row < batch.size; ++row) {
      // All copies of a row take the latest one's number of matches.
      if (Member* member = table_.Apply(stored, row); member != nullptr) {
        table_.SetMatches(stored.maps[row], member, changes.matches[row]);
      }
    }
  }

  std::span<KeyEntry*> Find(std::span<const Key> keys, Arena& arena) override {
    return table_.Find(keys, arena);
  }

  bool Pair(std::span<KeyEntry* const> found, Cursor& cursor, Candidates& pairs) override {
    return PairMembers(table_, found, cursor, pairs);
  }
  void Shed() override { table_.Shed(); }

  int32_t Matches(const void* handle) const override {
    return table_.Matches(static_cast<const Member*>(handle));
  }
  void SetMatches(KeyEntry* found, void* handle, int32_t matches) override {
    table_.SetMatches(found, static_cast<Member*>(handle), matches);
  }

 private:
  TableSchema Schema(const JoinSideSpec& spec, int input) const {
    TableSchema schema = SchemaOf(spec, input);
    schema.map_key = map_key_type_;
    schema.mirror.map_key = unique_key_ ? Serializer::KeyRow(map_key_type_, input)
                                        : Serializer::Row(map_key_type_, input);
    return schema;
  }

  const std::optional<std::vector<int>> unique_key_;
  const Type map_key_type_;
  JoinTable table_;
};

}  // namespace

std::unique_ptr<JoinSide> JoinSide::Declare(const JoinSideSpec& spec, int input,
                                            StateRegistry& state) {
  if (spec.unique_key && spec.KeyContains(*spec.unique_key)) {
    return std::make_unique<SingleRowSide>(spec, input, state);
  }
  return std::make_unique<MapSide>(spec, input, state);
}

bool JoinSideSpec::KeyContains(std::span<const int> fields) const {
  return std::ranges::all_of(
      fields, [&](int field) { return std::ranges::find(key_fields, field) != key_fields.end(); });
}

}  // namespace millrace
