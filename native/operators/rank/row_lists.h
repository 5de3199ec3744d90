// For each partition and sort key, a list of rows in the order of their arrival. A list expires as
// a whole. Flink counterpart: the MapState<RowData, List<RowData>> of its Top-N functions.
// A list's handle is its head; row_list_format.h has the layout.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "operators/rank/row_list_format.h"
#include "state/state_registry.h"

namespace millrace {

// A place in a list, or its end. Adding or removing a row of that list ends its life.
struct ListCursor {
  explicit operator bool() const { return row.data() != nullptr; }
  bool IsAt(const ListCursor& other) const {
    return member == other.member && index == other.index;
  }

  std::string_view row = {};  // Valid until the batch ends.
  Member* list = nullptr;
  Member* member = nullptr;     // Whose blob holds the row,
  uint32_t index = 0;           // after so many others,
  std::string_view later = {};  // and before these.
};

class RowLists {
 public:
  // Completes the schema, whose TTL is that of a list. Get gives a list for `grace` beyond that.
  RowLists(StateRegistry& state, TableSchema schema, int64_t grace);

  std::span<KeyEntry*> Probe(std::span<const Key> keys, Arena& arena) {
    return table_.Probe(keys, {}, arena);
  }
  void Prefetch(std::span<KeyEntry* const> maps, std::span<const Key> sort_keys) {
    table_.Prefetch(maps, sort_keys);
  }

  // The list, or nullptr. It may have expired.
  Member* Get(KeyEntry* map, const Key& sort_key) { return table_.Get(map, sort_key); }
  // The list, unless it has expired.
  Member* Find(KeyEntry* map, const Key& sort_key) { return Unexpired(map, Get(map, sort_key)); }
  std::vector<Member*> FindAll(KeyEntry* map);

  int64_t Size(const Member* list) const;
  ListCursor First(KeyEntry* map, Member* list);
  void Advance(KeyEntry* map, ListCursor& cursor);
  ListCursor Last(KeyEntry* map, Member* list);
  // The first row with these bytes that has no mark.
  ListCursor Search(KeyEntry* map, Member* list, std::string_view row);

  // Each of these three starts the list's TTL again. Append starts a list if given nullptr.
  void Append(KeyEntry* map, Member* list, const Key& sort_key, std::string_view row,
              bool marked = false);
  void Remove(KeyEntry* map, const ListCursor& at);  // With its last row, the list.
  void Touch(KeyEntry* map, Member* list) { WriteHead(map, list, Read(list)); }

  void Mark(KeyEntry* map, const ListCursor& at, bool marked);
  void Drop(KeyEntry* map, Member* list);
  void Clear(KeyEntry* map) { table_.Clear(map); }

 private:
  ListRecord Read(const Member* member) const {
    return ListRecord::Read(table_.Read(member), ttl_ != 0);
  }
  void Write(KeyEntry* map, Member* member, const ListRecord& record) {
    record.Write(table_.Write(map, member), ttl_ != 0);
  }
  void WriteHead(KeyEntry* map, Member* list, ListRecord head);
  Member* Unexpired(KeyEntry* map, Member* list);
  ListCursor AtTurn(KeyEntry* map, Member* list, uint64_t turn);

  // These require that `keys_` has begun with the list.
  Member* Spilled(KeyEntry* map, uint64_t turn);
  void SetLink(KeyEntry* map, uint64_t turn, ListRecord& head, uint64_t ListRecord::*link,
               uint64_t to);
  void Spill(KeyEntry* map, ListRecord& head, std::string_view row, bool marked);
  void Unspill(KeyEntry* map, ListRecord& head, Member* member);

  const StateRegistry& state_;
  const int64_t ttl_;
  MapTable& table_;
  SpillKeys keys_;
  std::string packed_;
};

}  // namespace millrace
