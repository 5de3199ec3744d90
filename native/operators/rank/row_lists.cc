#include "operators/rank/row_lists.h"

#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

using Role = ListRecord::Role;

TableSchema Complete(TableSchema schema, int64_t grace) {
  schema.ttl = ExtendTtl(ExtendTtl(schema.ttl, grace), Lease::Margin(schema.ttl));
  schema.is_ttl_fixed = !schema.mirror.is_derived;  // A derived table is filled anew.
  schema.shape = {.fixed_size = ListRecord::Size(schema.ttl != 0), .blob_count = 1};
  schema.encoding = "packed and spilled rows";
  return schema;
}

}  // namespace

RowLists::RowLists(StateRegistry& state, TableSchema schema, int64_t grace)
    : state_(state),
      ttl_(schema.ttl),
      table_(state.AddMapTable(Complete(std::move(schema), grace))) {}

std::vector<Member*> RowLists::FindAll(KeyEntry* map) {
  std::vector<Member*> lists;
  table_.ForEach(map, [&](Member* member) {
    if (Read(member).role == Role::kHead) lists.push_back(member);
  });
  std::erase_if(lists, [&](Member* list) { return Unexpired(map, list) == nullptr; });
  return lists;
}

int64_t RowLists::Size(const Member* list) const {
  const ListRecord head = Read(list);
  return int64_t{head.packed} + head.spilled;
}

ListCursor RowLists::First(KeyEntry* map, Member* list) {
  std::string_view packed = table_.ReadBlob(list);
  if (packed.empty()) return AtTurn(map, list, Read(list).next);
  const std::string_view row = TakePacked(packed);
  return {.row = row, .list = list, .member = list, .later = packed};
}

void RowLists::Advance(KeyEntry* map, ListCursor& cursor) {
  if (cursor.later.empty()) {
    cursor = AtTurn(map, cursor.list, Read(cursor.member).next);
    return;
  }
  cursor.row = TakePacked(cursor.later);
  ++cursor.index;
}

ListCursor RowLists::Last(KeyEntry* map, Member* list) {
  if (const uint64_t last = Read(list).previous; last != 0) return AtTurn(map, list, last);
  ListCursor cursor = First(map, list);
  while (!cursor.later.empty()) Advance(map, cursor);
  return cursor;
}

ListCursor RowLists::Search(KeyEntry* map, Member* list, std::string_view row) {
  const ListRecord head = Read(list);
  std::string_view packed = table_.ReadBlob(list);
  for (uint32_t index = 0; index < head.packed; ++index) {
    const std::string_view stored = TakePacked(packed);
    if (SameBytes(stored, row) && !head.IsMarked(index)) {
      return {.row = stored, .list = list, .member = list, .index = index, .later = packed};
    }
  }
  if (head.spilled == 0) return {};

  keys_.Begin(list->key(), head.born);
  const Member* chain = table_.Get(map, Key::Of(keys_.Chain(row)));
  for (uint64_t turn = chain == nullptr ? 0 : Read(chain).next; turn != 0;) {
    Member* member = Spilled(map, turn);
    const ListRecord record = Read(member);
    const std::string_view stored = table_.ReadBlob(member);
    if (stored == row && !record.IsMarked(0)) return {stored, list, member};
    turn = record.next_in_chain;
  }
  return {};
}

void RowLists::Append(KeyEntry* map, Member* list, const Key& sort_key, std::string_view row,
                      bool marked) {
  const int64_t now = ttl_ == 0 ? 0 : state_.now();
  ListRecord head = list != nullptr ? Read(list) : ListRecord{.born = now, .lease = {now, now}};
  if (list == nullptr) list = table_.Add(map, sort_key);
  if (const std::string_view packed = table_.ReadBlob(list); head.HasRoom(packed, row)) {
    AppendPacked(row, packed_.assign(packed));
    table_.WriteBlob(map, list, 0, packed_);
    head.marks |= static_cast<uint32_t>(marked) << head.packed++;
  } else {
    keys_.Begin(list->key(), head.born);
    Spill(map, head, row, marked);
  }
  WriteHead(map, list, head);
}

void RowLists::Remove(KeyEntry* map, const ListCursor& at) {
  ListRecord head = Read(at.list);
  if (at.member != at.list) {
    keys_.Begin(at.list->key(), head.born);
    Unspill(map, head, at.member);
  } else if (--head.packed != 0 || head.spilled != 0) {
    const std::string_view packed = table_.ReadBlob(at.list);
    packed_.assign(packed, 0, packed.size() - at.later.size() - at.row.size() - 8);
    table_.WriteBlob(map, at.list, 0, packed_.append(at.later));
    const uint32_t earlier = (1U << at.index) - 1;
    head.marks = (head.marks & earlier) | ((head.marks >> 1) & ~earlier);
  }
  if (head.packed == 0 && head.spilled == 0) return table_.Remove(map, at.list);
  WriteHead(map, at.list, head);
}

void RowLists::Mark(KeyEntry* map, const ListCursor& at, bool marked) {
  ListRecord record = Read(at.member);
  if (record.IsMarked(at.index) == marked) return;
  record.marks ^= 1U << at.index;
  Write(map, at.member, record);
}

void RowLists::Drop(KeyEntry* map, Member* list) {
  ListRecord head = Read(list);
  if (head.spilled != 0) keys_.Begin(list->key(), head.born);
  while (head.spilled != 0) Unspill(map, head, Spilled(map, head.next));
  table_.Remove(map, list);
}

void RowLists::WriteHead(KeyEntry* map, Member* list, ListRecord head) {
  if (ttl_ != 0 && head.lease.Extend(ttl_, state_.now())) {
    for (ListCursor at = AtTurn(map, list, head.next); at; Advance(map, at)) {
      table_.Write(map, at.member);
      table_.Write(map, table_.GetOrAdd(map, Key::Of(keys_.Chain(at.row))));
    }
  }
  Write(map, list, head);
}

// The table drops the other members of an expired list in its own time.
Member* RowLists::Unexpired(KeyEntry* map, Member* list) {
  if (list == nullptr || ttl_ == 0 || !HasExpired(Read(list).lease.written, ttl_, state_.now())) {
    return list;
  }
  table_.Remove(map, list);
  return nullptr;
}

ListCursor RowLists::AtTurn(KeyEntry* map, Member* list, uint64_t turn) {
  if (turn == 0) return {};
  keys_.Begin(list->key(), Read(list).born);
  Member* member = Spilled(map, turn);
  return {table_.ReadBlob(member), list, member};
}

Member* RowLists::Spilled(KeyEntry* map, uint64_t turn) {
  Member* member = table_.Get(map, Key::Of(keys_.Row(turn)));
  MILLRACE_CHECK(member != nullptr, "a spilled row is missing");
  return member;
}

// Turn 0 stands for `head`, which the caller writes.
void RowLists::SetLink(KeyEntry* map, uint64_t turn, ListRecord& head, uint64_t ListRecord::*link,
                       uint64_t to) {
  if (turn == 0) {
    head.*link = to;
    return;
  }
  Member* member = Spilled(map, turn);
  ListRecord record = Read(member);
  record.*link = to;
  Write(map, member, record);
}

void RowLists::Spill(KeyEntry* map, ListRecord& head, std::string_view row, bool marked) {
  MILLRACE_CHECK(++head.spilled != 0, "2^32 rows have one sort key");
  const uint64_t turn = head.previous + 1;
  Member* member = table_.AddToReplace(map, Key::Of(keys_.Row(turn)));
  Write(map, member,
        {.role = Role::kRow, .marks = static_cast<uint16_t>(marked), .previous = head.previous});
  table_.WriteBlob(map, member, 0, row);
  SetLink(map, std::exchange(head.previous, turn), head, &ListRecord::next, turn);

  Member* chain = table_.GetOrAdd(map, Key::Of(keys_.Chain(row)));
  ListRecord ends = Read(chain);
  ends.role = Role::kChain;
  const uint64_t last = std::exchange(ends.previous, turn);
  SetLink(map, last, ends, last == 0 ? &ListRecord::next : &ListRecord::next_in_chain, turn);
  Write(map, chain, ends);
}

void RowLists::Unspill(KeyEntry* map, ListRecord& head, Member* member) {
  const ListRecord record = Read(member);
  const uint64_t turn = SpillKeys::TurnOf(member->key());
  SetLink(map, record.previous, head, &ListRecord::next, record.next);
  SetLink(map, record.next, head, &ListRecord::previous, record.previous);
  --head.spilled;

  Member* chain = table_.Get(map, Key::Of(keys_.Chain(table_.ReadBlob(member))));
  MILLRACE_CHECK(chain != nullptr, "a spilled row has no chain");
  ListRecord ends = Read(chain);
  uint64_t before = 0;
  for (uint64_t at = ends.next; at != turn; at = Read(Spilled(map, at)).next_in_chain) before = at;
  SetLink(map, before, ends, before == 0 ? &ListRecord::next : &ListRecord::next_in_chain,
          record.next_in_chain);
  if (ends.previous == turn) ends.previous = before;
  if (ends.next == 0) {
    table_.Remove(map, chain);
  } else {
    Write(map, chain, ends);
  }
  table_.Remove(map, member);
}

}  // namespace millrace
