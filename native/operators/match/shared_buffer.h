// The rows that a key's matches have taken, as a graph in which each match is a path backwards.
// Flink counterparts: SharedBuffer and SharedBufferAccessor, whose counts of locks we keep.
// State: key -> event -> locks and row; key -> node -> locks and edges; key -> time -> next turn.
// It has one key open at a time, whose nodes are decoded when first needed and written at its end.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "operators/match/cep_format.h"
#include "operators/match/matched_rows.h"
#include "state/state_registry.h"

namespace millrace {

class SharedBuffer {
 public:
  struct Node;
  struct Edge {
    Node* previous;  // Or nullptr, at a match's first row.
    Lineage lineage;
    int32_t locks;
  };
  // It lives until the key is closed, even if it has been released.
  struct Node {
    NodeId id;
    bool is_read = false;
    bool exists = false;
    bool has_changed = false;
    int32_t locks = 0;
    std::span<Edge> edges = {};
    size_t edge_room = 0;
    Member* stored = nullptr;
    const char* row = nullptr;
  };

  // `pattern` must outlive it.
  explicit SharedBuffer(const Pattern& pattern) : pattern_(pattern), writer_(pattern) {}

  void Declare(StateRegistry& state, const Type& key, const Type& row_type);
  void Probe(std::span<const Key> keys, Arena& arena);
  // Takes a position among those keys.
  void Open(size_t key);
  void Close();

  // The result is locked once.
  EventId AddEvent(std::string_view row, int64_t time);
  void ReleaseEvent(EventId id);
  // No more events are expected before `time`.
  void ForgetTurnsBefore(int64_t time);

  Node* NodeOf(const NodeId& id);
  // Leads an edge from the node `id` to `previous`, which may be nullptr.
  Node* Link(const NodeId& id, Node* previous, Lineage lineage);
  void Lock(Node* node, Lineage lineage);
  void Release(Node* node, Lineage lineage);
  // Replaces `path` by the nodes of a match, from its first to `last`, which may be nullptr.
  void Trace(Node* last, Lineage lineage, std::vector<Node*>& path);
  // The rows are valid until the state's batch ends.
  void AppendRows(std::span<Node* const> path, std::vector<MatchedRow>& rows);

  // Lives until the key is closed.
  Lineage Branch(Lineage lineage, uint32_t amount);
  // About how much memory the work since Probe holds on to.
  size_t spent_bytes() const { return spent_bytes_; }

 private:
  // A table, and its map for each probed key.
  struct Maps {
    MapTable* table = nullptr;
    std::span<KeyEntry*> probed = {};
    KeyEntry* open = nullptr;
  };
  struct NextTurn {
    EventId id;
    Member* stored;
    bool has_changed;
  };

  Node*& SlotOf(const NodeId& id);
  // Returns whether the node exists.
  bool Read(Node* node);
  void Write(Node* node);
  void MakeRoomForEdges(Node* node, size_t count);
  Key KeyOf(EventId id) { return Key::Of(writer_.Restart().Event(id).bytes()); }
  Key KeyOf(const Node* node) { return Key::Of(writer_.Restart().Node(&node->id).bytes()); }
  Member* RequireEvent(EventId id);

  const Pattern& pattern_;
  CepWriter writer_;
  Maps events_;
  Maps nodes_;
  Maps turns_;
  size_t spent_bytes_ = 0;

  // Of the open key.
  Arena arena_;
  std::vector<Node*> known_;
  std::vector<Node*> slots_;  // A hash table of those.
  std::vector<NextTurn> next_turns_;
  std::vector<std::pair<Node*, Lineage>> releasing_;
};

}  // namespace millrace
