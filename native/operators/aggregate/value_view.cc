#include "operators/aggregate/value_view.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/canonical_nan.h"
#include "core/pick.h"
#include "core/row_codec.h"
#include "operators/aggregate/accumulator_table.h"
#include "operators/aggregate/serialized_view.h"

namespace millrace {
namespace {

// Java's boxed floats, and their serializers, take all NaNs for one.
template <typename T>
Column WithOneNan(Column column, uint32_t size, Arena& arena) {
  const T* values = column.data<T>();
  column.values = arena.Allocate<T>(size);
  std::transform(values, values + size, column.data<T>(),
                 [](T value) { return CanonicalizeNan(value); });
  return column;
}

template <typename Bits>
std::span<Key> EncodeSlots(const Column& column, uint32_t size, Arena& arena) {
  auto* slots = arena.Allocate<uint64_t>(size);
  auto* keys = arena.Allocate<Key>(size);
  for (uint32_t row = 0; row < size; ++row) {
    slots[row] = column.IsNull(row) ? 0 : column.data<Bits>()[row];
    keys[row] = Key::Of({reinterpret_cast<const char*>(&slots[row]), 8});
  }
  return {keys, size};
}

const char* RowOfSlot(const char* slot, Arena& arena) {
  auto* words = arena.AllocateZeroed<uint64_t>(2);
  words[1] = Load<uint64_t>(slot);
  return reinterpret_cast<const char*>(words);
}

bool AnyUses(std::span<int8_t* const> signs, uint32_t row) {
  return std::any_of(signs.begin(), signs.end(), [row](int8_t* user) { return user[row] != 0; });
}

// Not 0 for the rows that any user adds or retracts.
const int8_t* AnySigns(std::span<int8_t* const> signs, size_t size, Arena& arena) {
  int8_t* __restrict any = arena.AllocateZeroed<int8_t>(size);
  for (const int8_t* user : signs) {
    for (size_t row = 0; row < size; ++row) any[row] = static_cast<int8_t>(any[row] | user[row]);
  }
  return any;
}

}  // namespace

ValueView::ValueView(Options options)
    : options_(std::move(options)), value_row_(Type::Row({options_.type})) {}

TableSchema ValueView::Schema(const Type& key) const {
  Type value = Type::Of(TypeId::kBigInt);
  if (word_count() > 1) {
    value = Type::Of(TypeId::kArray);
    value.children = {Type::Of(TypeId::kBigInt)};
  }
  Mirror mirror{.map_key = Serializer::Scalar(options_.type),
                .value = word_count() > 1 ? Serializer::Longs() : Serializer::Scalar(value)};
  if (options_.notes_null) {
    mirror.companions = {{.name = options_.name + "_null_state", .value = mirror.value}};
  }
  return {.name = options_.name,
          .kind = FlinkStateKind::kMap,
          .key = key,
          .map_key = options_.type,
          .value = value,
          .shape = {.fixed_size = 8 * word_count()},
          .encoding = FitsInSlot(options_.type) ? "slot -> longs" : "row -> longs",
          .mirror = mirror};
}

void ValueView::Declare(StateRegistry& state, const Type& key, bool has_namespace, int64_t ttl) {
  TableSchema schema = Schema(key);
  schema.has_namespace = has_namespace;
  schema.ttl = ttl;
  stored_ = &state.AddMapTable(std::move(schema));
}

void ValueView::DeclareHeld(StateRegistry& store, const Type& key) {
  held_ = &store.AddMapTable(Schema(key));
}

std::span<Key> ValueView::EncodeValues(Column column, uint32_t size, Arena& arena) const {
  if (!FitsInSlot(options_.type)) return EncodeKeys(value_row_, {&column, 1}, size, arena);
  if (options_.type.id == TypeId::kFloat) column = WithOneNan<float>(column, size, arena);
  if (options_.type.id == TypeId::kDouble) column = WithOneNan<double>(column, size, arena);
  switch (column.layout) {
    case Layout::kBits8:
      return EncodeSlots<uint8_t>(column, size, arena);
    case Layout::kBits16:
      return EncodeSlots<uint16_t>(column, size, arena);
    case Layout::kBits32:
      return EncodeSlots<uint32_t>(column, size, arena);
    default:
      return EncodeSlots<uint64_t>(column, size, arena);
  }
}

std::span<KeyEntry*> ValueView::ProbeMaps(const Places& places, Selection groups,
                                          const int8_t* is_used, Arena& arena) {
  if (is_used == nullptr) {
    return Pick(table_->Probe(places.keys, places.namespaces, arena), groups, arena);
  }
  const size_t group_count = places.keys.size();
  auto* is_group_used = arena.AllocateZeroed<bool>(group_count);
  for (size_t row = 0; row < groups.size(); ++row) {
    if (is_used[row] != 0) is_group_used[groups[row]] = true;
  }
  auto* listed = arena.Allocate<uint32_t>(group_count);
  size_t count = 0;
  for (uint32_t group = 0; group < group_count; ++group) {
    listed[count] = group;
    count += is_group_used[group] ? 1 : 0;
  }
  const Selection used(listed, count);
  const std::span<KeyEntry*> found = table_->Probe(
      Pick(places.keys, used, arena),
      Pick(places.namespaces, places.namespaces.empty() ? Selection() : used, arena), arena);
  const std::span maps(arena.AllocateZeroed<KeyEntry*>(group_count), group_count);
  for (size_t i = 0; i < count; ++i) maps[used[i]] = found[i];
  return Pick(maps, groups, arena);
}

void ValueView::Begin(const GroupedRows& rows, const ViewHomes& homes,
                      std::span<int8_t* const> users, Arena& batch_arena, Arena& arena) {
  table_ = TableOf(homes);
  values_ =
      EncodeValues(rows.columns[options_.field], static_cast<uint32_t>(rows.groups.size()), arena);
  const bool needs_all = users.empty() || !rows.last_rows.empty();
  maps_ = ProbeMaps(homes.places, rows.groups,
                    needs_all ? nullptr : AnySigns(users, rows.groups.size(), arena), arena);
  last_rows_ = rows.last_rows;
  if (rows.host != nullptr) host_ = rows.host;
  batch_arena_ = &batch_arena;
  table_->Prefetch(maps_, values_);
}

void ValueView::End() { CatchUp(static_cast<uint32_t>(maps_.size())); }

void ValueView::CatchUp(uint32_t row) {
  for (; !last_rows_.empty() && last_rows_.front() < row; last_rows_ = last_rows_.subspan(1)) {
    table_->Clear(maps_[last_rows_.front()]);
  }
}

void ValueView::KeepDistinct(std::span<int8_t* const> signs, Arena& arena) {
  if (options_.counts) return KeepZeroCrossings(signs);
  for (size_t first = 0; first < signs.size(); first += 64) {
    KeepFirstSightings(signs.subspan(first, std::min<size_t>(64, signs.size() - first)), first / 64,
                       arena);
  }
}

void ValueView::KeepFirstSightings(std::span<int8_t* const> signs, size_t word, Arena& arena) {
  const size_t size = maps_.size();
  uint64_t* __restrict users = arena.AllocateZeroed<uint64_t>(size);
  for (size_t bit = 0; bit < signs.size(); ++bit) {
    const auto* wants = reinterpret_cast<const uint8_t*>(signs[bit]);
    for (size_t row = 0; row < size; ++row) users[row] |= uint64_t{wants[row]} << bit;
    std::fill_n(signs[bit], size, 0);
  }
  for (size_t row = 0; row < size; ++row) {
    if (users[row] == 0) continue;
    Member* member = table_->GetOrAdd(maps_[row], values_[row]);
    const auto seen = Load<uint64_t>(table_->Read(member) + 8 * word);
    uint64_t sighted = users[row] & ~seen;
    if (sighted == 0) continue;
    Store(table_->Write(maps_[row], member) + 8 * word, seen | sighted);
    for (; sighted != 0; sighted &= sighted - 1) signs[std::countr_zero(sighted)][row] = 1;
  }
}

void ValueView::KeepZeroCrossings(std::span<int8_t* const> signs) {
  for (uint32_t row = 0; row < maps_.size(); ++row) {
    if (!AnyUses(signs, row)) continue;
    CatchUp(row);
    Member* member = table_->GetOrAdd(maps_[row], values_[row]);
    auto* counts = reinterpret_cast<int64_t*>(table_->Write(maps_[row], member));
    bool empty = true;
    for (size_t user = 0; user < signs.size(); ++user) {
      int8_t& sign = signs[user][row];
      counts[user] += sign;
      if (counts[user] != (sign > 0 ? 1 : 0)) sign = 0;
      empty &= counts[user] == 0;
    }
    if (empty) table_->Remove(maps_[row], member);
  }
}

int64_t ValueView::Add(uint32_t row, int64_t amount) {
  CatchUp(row);
  return AddCount(maps_[row], values_[row], amount);
}

int64_t ValueView::AddCount(KeyEntry* map, const Key& value, int64_t amount) {
  Member* member = table_->GetOrAdd(map, value);
  const int64_t count = *reinterpret_cast<int64_t*>(table_->Write(map, member)) += amount;
  if (count == 0) table_->Remove(map, member);
  return count;
}

void ValueView::ForEach(uint32_t row, const Visitor& visit) {
  Walk(*table_, maps_[row], [&](std::span<Member* const> members) {
    walk_arena_.Reset();
    visit(DecodeMembers(members, walk_arena_), static_cast<uint32_t>(members.size()));
  });
}

void ValueView::Walk(MapTable& table, KeyEntry* map,
                     const std::function<void(std::span<Member* const>)>& visit) {
  MapWalk walk;
  for (std::span<Member* const> page; !(page = table.NextPage(map, walk)).empty();) {
    for (size_t first = 0; first < page.size(); first += kMaxBatchRows) {
      const size_t size = std::min<size_t>(kMaxBatchRows, page.size() - first);
      visit(page.subspan(first, size));
      if (size == kMaxBatchRows && host_ != nullptr) host_->CheckCancelled();
    }
    if (!table.IsCrowded()) continue;
    table.Shed();
    if (host_ != nullptr) host_->CheckCancelled();
  }
}

Column ValueView::DecodeValues(std::span<const char*> values, Arena& arena) const {
  if (FitsInSlot(options_.type)) {
    for (const char*& value : values) value = RowOfSlot(value, arena);
  }
  return DecodeRows(value_row_, values, Demand::Everything(), arena)[0];
}

Column ValueView::DecodeMembers(std::span<Member* const> members, Arena& arena) const {
  const std::span values(arena.Allocate<const char*>(members.size()), members.size());
  for (size_t i = 0; i < members.size(); ++i) values[i] = members[i]->key().data();
  return DecodeValues(values, arena);
}

// Most of these maps have one member or none, so the members of all are decoded together.
Column ValueView::Serialize(const ViewHomes& homes, Arena& arena) {
  const std::span<KeyEntry*> maps = held_->Find(homes.places.keys, {}, arena);
  std::vector<Member*> members;
  auto* ends = arena.Allocate<uint32_t>(maps.size());
  for (size_t i = 0; i < maps.size(); ++i) {
    if (maps[i] != nullptr) held_->ForEach(maps[i], [&](Member* each) { members.push_back(each); });
    ends[i] = static_cast<uint32_t>(members.size());
  }
  walk_arena_.Reset();
  const size_t words_each = word_count();
  auto* words = walk_arena_.Allocate<int64_t>(members.size() * words_each);
  for (size_t entry = 0; entry < members.size(); ++entry) {
    CopyBytes(words + entry * words_each, held_->Read(members[entry]), 8 * words_each);
  }
  return SerializeViews(options_.type, DecodeMembers(members, walk_arena_), words, word_count(),
                        {ends, maps.size()}, arena);
}

void ValueView::Clear(const ViewHomes& homes, Arena& arena) {
  MapTable& table = *TableOf(homes);
  for (KeyEntry* map : table.Find(homes.places.keys, homes.places.namespaces, arena)) {
    if (map != nullptr) table.Clear(map);
  }
}

}  // namespace millrace
