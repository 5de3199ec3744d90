// The rows that an upsert materializer keeps for a key, as a linked list in state, so that no
// change costs more for a long one. Flink counterpart: LinkedMultiSetState, with the fix for
// FLINK-39740: replacing a row leaves the number of the newest alone, where Flink 2.2.1 then
// overwrites rows. State: key -> the newest number and the size; (key, number) -> a row and its
// links; (key, identity) -> the first and the last number of the rows with that identity.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "state/state_registry.h"

namespace millrace {

struct StampedRow {
  std::string_view row;
  int64_t timestamp = 0;  // Of its record. Flink stores it and never reads it.
};

// What the retraction of a row did to its list.
struct Removal {
  bool has_emptied = false;
  // If the newest row went, the one that now is.
  std::optional<std::string_view> newest = std::nullopt;
};

class LinkedRows {
 public:
  // The handles on one key's list.
  struct List {
    KeyEntry* head;
    KeyEntry* nodes;
    KeyEntry* chains;
  };

  // `identity` is the type of the rows, in RowForm::kStored, by which rows are found.
  LinkedRows(StateRegistry& state, const Type& key, const Type& row, const Type& identity);

  // A list for each of a batch's rows, in which it is going to look for its identity.
  std::span<List> Probe(std::span<const Key> keys, std::span<const Key> identities, Arena& arena);

  int64_t Size(const List& list) const { return HeadOf(list).size; }
  void Append(const List& list, const Key& identity, StampedRow row);
  // Puts `row` in the place of the first with its identity. Returns whether there is one.
  bool Replace(const List& list, const Key& identity, StampedRow row);
  // Of the first row with that identity, if there is one.
  Removal Remove(const List& list, const Key& identity);
  // Empties the list, and returns its rows in order. They last until the batch ends.
  std::vector<StampedRow> TakeAll(const List& list);

 private:
  struct Head {
    int64_t newest;
    int64_t size;
  };

  Head HeadOf(const List& list) const { return Load<Head>(heads_.Read(list.head)); }
  Member* NodeAt(const List& list, int64_t number);
  // Sets the link at that offset of a node.
  void Link(const List& list, int64_t number, size_t offset, std::optional<int64_t> target);
  void Clear(const List& list);

  ValueTable& heads_;
  MapTable& nodes_;
  MapTable& chains_;
};

}  // namespace millrace
