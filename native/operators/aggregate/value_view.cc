#include "operators/aggregate/value_view.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/row_codec.h"
#include "operators/aggregate/accumulator_table.h"

namespace millrace {
namespace {

// Java's boxed floats, and their serializers, take all NaNs for one.
template <typename T>
Column WithOneNan(Column column, uint32_t size, Arena& arena) {
  const T* values = column.data<T>();
  column.values = arena.Allocate<T>(size);
  std::transform(values, values + size, column.data<T>(), [](T value) {
    return std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value;
  });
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

}  // namespace

ValueView::ValueView(Options options)
    : options_(std::move(options)), value_row_(Type::Row({options_.type})) {}

uint32_t ValueView::word_count() const {
  if (options_.counts) return options_.users;
  return options_.users <= 64 ? 1 : options_.users / 64 + 1;
}

void ValueView::Declare(StateRegistry& state, const Type& key, bool has_namespace, int64_t ttl) {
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
  table_ =
      &state.AddMapTable({.name = options_.name,
                          .kind = FlinkStateKind::kMap,
                          .key = key,
                          .has_namespace = has_namespace,
                          .map_key = options_.type,
                          .value = value,
                          .shape = {.fixed_size = 8 * word_count()},
                          .encoding = FitsInSlot(options_.type) ? "slot -> longs" : "row -> longs",
                          .ttl = ttl,
                          .mirror = mirror});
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

void ValueView::Begin(const GroupedRows& rows, Arena& arena) {
  values_ =
      EncodeValues(rows.columns[options_.field], static_cast<uint32_t>(rows.groups.size()), arena);
  maps_ = Pick(table_->Probe(rows.keys, rows.namespaces, arena), rows.groups, arena);
  last_rows_ = rows.last_rows;
  host_ = rows.host;
  batch_arena_ = &arena;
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
  Member* member = table_->GetOrAdd(maps_[row], values_[row]);
  const int64_t count = *reinterpret_cast<int64_t*>(table_->Write(maps_[row], member)) += amount;
  if (count == 0) table_->Remove(maps_[row], member);
  return count;
}

void ValueView::ForEach(uint32_t row, const Visitor& visit) {
  MapWalk walk;
  for (std::span<Member* const> page; !(page = table_->NextPage(maps_[row], walk)).empty();) {
    for (size_t first = 0; first < page.size(); first += kMaxBatchRows) {
      const auto size = static_cast<uint32_t>(std::min<size_t>(kMaxBatchRows, page.size() - first));
      visit(DecodeValues(page.subspan(first, size)), size);
      if (size == kMaxBatchRows && host_ != nullptr) host_->CheckCancelled();
    }
    if (!table_->IsCrowded()) continue;
    table_->Shed();
    if (host_ != nullptr) host_->CheckCancelled();
  }
}

Column ValueView::DecodeValues(std::span<Member* const> members) {
  walk_arena_.Reset();
  const bool in_slots = FitsInSlot(options_.type);
  auto* rows = walk_arena_.Allocate<const char*>(members.size());
  for (size_t i = 0; i < members.size(); ++i) {
    const char* key = members[i]->key().data();
    rows[i] = in_slots ? RowOfSlot(key, walk_arena_) : key;
  }
  return DecodeRows(value_row_, {rows, members.size()}, Demand::Everything(), walk_arena_)[0];
}

void ValueView::Clear(std::span<const Key> keys, std::span<const int64_t> namespaces,
                      Arena& arena) {
  for (KeyEntry* map : table_->Find(keys, namespaces, arena)) {
    if (map != nullptr) table_->Clear(map);
  }
}

}  // namespace millrace
