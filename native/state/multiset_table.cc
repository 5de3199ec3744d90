#include "state/multiset_table.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/errors.h"
#include "state/record_reader.h"

namespace millrace {
namespace {

// Whether a set that has grown to `size` is searched for its latest row: at 16, 64, 256 and so on.
// That costs little per row, and keeps endless repeats of a few rows from taking endless room.
bool IsCheckedForRepeats(uint32_t size) {
  return size >= 16 && std::has_single_bit(size) && std::countr_zero(size) % 2 == 0;
}

}  // namespace

MultisetTable::MultisetTable(TableSchema schema, TableContext& context)
    : MapTable(std::move(schema), context) {
  const ValueShape& shape = this->schema().shape;
  MILLRACE_CHECK(shape.fixed_size >= 4 && shape.blob_count == 0, "a multiset needs a count");
}

void MultisetTable::Append(KeyEntry* set, std::string_view row) {
  if (!AppendsBlindly(set)) {
    Merge(set, row);
    return;
  }
  Store<uint32_t>(MemberSet::ValueOf(MapTable::Append(set, row)), 1);
  if (!IsCheckedForRepeats(Set(set).size())) return;
  const auto earlier = Set(set).members().first(Set(set).size() - 1);
  if (std::ranges::any_of(earlier, [&](const Member* member) { return member->key() == row; })) {
    MergeRepeats(set);
  }
}

Member* MultisetTable::Merge(KeyEntry* set, std::string_view row) {
  MergeRepeats(set);
  Member* member = GetOrAdd(set, Key::Of(row));
  AddCount(set, member, 1);
  return member;
}

void MultisetTable::RemoveOne(KeyEntry* set, std::string_view row) {
  MergeRepeats(set);
  Member* member = Get(set, Key::Of(row));
  if (member == nullptr) return;
  if (const uint32_t count = Count(member); count > 1) {
    Store(Write(set, member), count - 1);
  } else {
    Remove(set, member);
  }
}

void MultisetTable::RestoreMember(KeyEntry* set, RecordReader& in) {
  const std::string_view row = in.ReadBytes();
  Member* member = AppendsBlindly(set) ? MapTable::Append(set, row) : GetOrAdd(set, Key::Of(row));
  const uint32_t earlier_copies = Count(member);
  LoadValue(Write(set, member), in);
  if (earlier_copies != 0) AddCount(set, member, earlier_copies);
}

}  // namespace millrace
