#include "state/multiset_table.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

// Whether a set that has grown to `size` is searched for its latest row: at 16, 64, 256 and so on.
// That costs little per row, and keeps endless repeats of a few rows from taking endless room.
bool IsCheckedForRepeats(uint32_t size) {
  return size >= 16 && std::has_single_bit(size) && std::countr_zero(size) % 2 == 0;
}

}  // namespace

MultisetTable::MultisetTable(TableSchema schema, const TableContext& context)
    : MapTable(std::move(schema), context) {
  const ValueShape& shape = this->schema().shape;
  MILLRACE_CHECK(shape.fixed_size >= 4 && shape.blob_count == 0, "a multiset needs a count");
}

void MultisetTable::Append(KeyEntry* set, std::string_view row) {
  if (Set(set).index().size() != 0) {
    Merge(set, row);
    return;
  }
  Store<uint32_t>(Write(AppendMember(set, row)), 1);
  if (!IsCheckedForRepeats(Set(set).size())) return;
  const auto earlier = Set(set).members().first(Set(set).size() - 1);
  if (std::ranges::any_of(earlier, [&](const Member* member) { return member->key() == row; })) {
    MakeSearchable(set);
  }
}

Member* MultisetTable::Merge(KeyEntry* set, std::string_view row) {
  MakeSearchable(set);
  Member* member = GetOrAdd(set, Key::Of(row));
  AddCopies(member, 1);
  return member;
}

void MultisetTable::RemoveOne(KeyEntry* set, std::string_view row) {
  MakeSearchable(set);
  Member* member = Get(set, Key::Of(row));
  if (member == nullptr) return;
  if (Count(member) > 1) {
    Store(Write(member), Count(member) - 1);
  } else {
    Remove(set, member);
  }
}

Member* MultisetTable::RestoreMember(KeyEntry* set, std::string_view row) {
  return AppendMember(set, row);
}

Member* MultisetTable::AppendMember(KeyEntry* set, std::string_view row) {
  Member* member = MemberSet::NewMember(row, value_size(), pool());
  Set(set).Append(member, pool());
  MarkPresent(set);
  return member;
}

void MultisetTable::AddCopies(Member* member, uint32_t copies) {
  MILLRACE_CHECK(copies <= std::numeric_limits<uint32_t>::max() - Count(member),
                 "one key has more than 2^32 copies of a row");
  Store(Write(member), Count(member) + copies);
}

void MultisetTable::MakeSearchable(KeyEntry* set) {
  if (Set(set).is_searchable()) return;
  MemberSet appended = std::exchange(Set(set), {});
  for (Member* member : appended.members()) {
    const Key row = Key::Of(member->key());
    if (Member* equal = Get(set, row); equal != nullptr) {
      AddCopies(equal, Count(member));
      MemberSet::RetireMember(member, value_size(), pool());
    } else {
      Set(set).Add(member, row.hash, pool());
    }
  }
  appended.Clear(pool());
}

}  // namespace millrace
