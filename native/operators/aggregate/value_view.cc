#include "operators/aggregate/value_view.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/row_codec.h"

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

void ValueView::Declare(StateRegistry& state, const Type& key, bool has_namespace) {
  Type value = Type::Of(TypeId::kBigInt);
  if (word_count() > 1) {
    value = Type::Of(TypeId::kArray);
    value.children = {Type::Of(TypeId::kBigInt)};
  }
  table_ = &state.AddMapTable({.name = options_.name,
                               .kind = FlinkStateKind::kMap,
                               .key = key,
                               .has_namespace = has_namespace,
                               .map_key = options_.type,
                               .value = value,
                               .shape = {.fixed_size = 8 * word_count()},
                               .encoding = "one-field row -> longs"});
}

void ValueView::Begin(const GroupedRows& rows, Arena& arena) {
  const auto size = static_cast<uint32_t>(rows.groups.size());
  Column column = rows.columns[options_.field];
  if (options_.type.id == TypeId::kFloat) column = WithOneNan<float>(column, size, arena);
  if (options_.type.id == TypeId::kDouble) column = WithOneNan<double>(column, size, arena);
  values_ = EncodeKeys(value_row_, {&column, 1}, size, arena);
  maps_ = Pick(table_->Probe(rows.keys, rows.namespaces, arena), rows.groups, arena);
  last_rows_ = rows.last_rows;
  table_->Prefetch(maps_, values_);
}

void ValueView::End() { CatchUp(static_cast<uint32_t>(maps_.size())); }

void ValueView::CatchUp(uint32_t row) {
  for (; !last_rows_.empty() && last_rows_.front() < row; last_rows_ = last_rows_.subspan(1)) {
    table_->Clear(maps_[last_rows_.front()]);
  }
}

void ValueView::KeepDistinct(std::span<int8_t* const> signs) {
  options_.counts ? KeepZeroCrossings(signs) : KeepFirstSightings(signs);
}

void ValueView::KeepFirstSightings(std::span<int8_t* const> signs) {
  for (uint32_t row = 0; row < maps_.size(); ++row) {
    if (!AnyUses(signs, row)) continue;
    Member* member = table_->GetOrAdd(maps_[row], values_[row]);
    for (size_t first = 0; first < signs.size(); first += 64) {
      const auto seen = Load<uint64_t>(table_->Read(member) + first / 8);
      uint64_t sighted = 0;
      for (size_t bit = 0; bit < std::min<size_t>(64, signs.size() - first); ++bit) {
        int8_t& sign = signs[first + bit][row];
        const uint64_t is_first = static_cast<uint64_t>(sign) & ~(seen >> bit);
        sign = static_cast<int8_t>(is_first);
        sighted |= is_first << bit;
      }
      if (sighted != 0) Store(table_->Write(member) + first / 8, seen | sighted);
    }
  }
}

void ValueView::KeepZeroCrossings(std::span<int8_t* const> signs) {
  for (uint32_t row = 0; row < maps_.size(); ++row) {
    if (!AnyUses(signs, row)) continue;
    CatchUp(row);
    Member* member = table_->GetOrAdd(maps_[row], values_[row]);
    auto* counts = reinterpret_cast<int64_t*>(table_->Write(member));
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
  const int64_t count = *reinterpret_cast<int64_t*>(table_->Write(member)) += amount;
  if (count == 0) table_->Remove(maps_[row], member);
  return count;
}

ValueCounts::Values ValueView::List(uint32_t row) {
  std::vector<const char*> rows;
  table_->ForEach(maps_[row], [&](const Member* member) { rows.push_back(member->key().data()); });
  list_arena_.Reset();
  return {DecodeRows(value_row_, rows, Demand::Everything(), list_arena_)[0],
          static_cast<uint32_t>(rows.size())};
}

void ValueView::Clear(std::span<const Key> keys, std::span<const int64_t> namespaces,
                      Arena& arena) {
  for (KeyEntry* map : table_->Find(keys, namespaces, arena)) {
    if (map != nullptr) table_->Clear(map);
  }
}

}  // namespace millrace
