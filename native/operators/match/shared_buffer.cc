#include "operators/match/shared_buffer.h"

#include <algorithm>
#include <memory>
#include <string>

#include "functions/wrapping.h"

namespace millrace {
namespace {

constexpr size_t kFewestSlots = 16;

// Returns whether no lock is left.
bool Unlock(int32_t& locks) { return locks <= 0 || --locks == 0; }

// Its values are a count of locks, and a blob.
MapTable* AddLockedMap(StateRegistry& state, std::string name, const Type& key, Type value,
                       Serializer blob) {
  return &state.AddMapTable({.name = std::move(name),
                             .kind = FlinkStateKind::kMap,
                             .key = key,
                             .map_key = Type::Of(TypeId::kRaw),
                             .value = std::move(value),
                             .shape = {sizeof(int32_t), 1},
                             .encoding = "locks,value",
                             .mirror = {.map_key = Serializer::Opaque(),
                                        .value = Serializer::Tuple(
                                            {Serializer::Scalar(TypeId::kInt), std::move(blob)})}});
}

}  // namespace

void SharedBuffer::Declare(StateRegistry& state, const Type& key, const Type& row_type) {
  events_.table =
      AddLockedMap(state, "sharedBuffer-events", key, row_type, Serializer::Row(row_type));
  nodes_.table = AddLockedMap(state, "sharedBuffer-entries-with-lockable-edges", key,
                              Type::Of(TypeId::kRaw), Serializer::Opaque());
  turns_.table = &state.AddMapTable({.name = "sharedBuffer-events-count",
                                     .kind = FlinkStateKind::kMap,
                                     .key = key,
                                     .map_key = Type::Of(TypeId::kBigInt),
                                     .value = Type::Of(TypeId::kInt),
                                     .shape = {sizeof(int32_t), 0},
                                     .encoding = "count",
                                     .mirror = {.map_key = Serializer::Scalar(TypeId::kBigInt),
                                                .value = Serializer::Scalar(TypeId::kInt)}});
}

void SharedBuffer::Probe(std::span<const Key> keys, Arena& arena) {
  for (Maps* maps : {&events_, &nodes_, &turns_}) {
    maps->probed = maps->table->Probe(keys, {}, arena);
  }
  spent_bytes_ = 0;
}

void SharedBuffer::Open(size_t key) {
  for (Maps* maps : {&events_, &nodes_, &turns_}) maps->open = maps->probed[key];
  slots_.assign(kFewestSlots, nullptr);
  if (!turns_.table->Has(turns_.open)) return;
  turns_.table->ForEach(turns_.open, [&](Member* member) {
    const EventId id{Load<int64_t>(member->key().data()),
                     Load<int32_t>(turns_.table->Read(member))};
    next_turns_.push_back({id, member, false});
  });
}

void SharedBuffer::Close() {
  for (Node* node : known_) {
    if (node->has_changed) Write(node);
  }
  for (const NextTurn& next : next_turns_) {
    if (!next.has_changed) continue;
    const Key time = Key::Of({reinterpret_cast<const char*>(&next.id.time), sizeof(int64_t)});
    Member* member = turns_.table->AddToReplace(turns_.open, time);
    Store(turns_.table->Write(turns_.open, member), next.id.turn);
  }
  known_.clear();
  next_turns_.clear();
  arena_.Reset();
}

EventId SharedBuffer::AddEvent(std::string_view row, int64_t time) {
  auto next = std::ranges::find(next_turns_, time, [](const NextTurn& n) { return n.id.time; });
  if (next == next_turns_.end()) next = next_turns_.insert(next, {{time, 0}, nullptr, true});
  const EventId id = next->id;
  next->id.turn = WrappingAdd(id.turn, 1);
  next->has_changed = true;

  Member* event = events_.table->AddToReplace(events_.open, KeyOf(id));
  Store(events_.table->Write(events_.open, event), int32_t{1});
  events_.table->WriteBlob(events_.open, event, 0, row);
  return id;
}

void SharedBuffer::ReleaseEvent(EventId id) {
  Member* event = events_.table->Get(events_.open, KeyOf(id));
  if (event == nullptr) return;
  auto locks = Load<int32_t>(events_.table->Read(event));
  if (Unlock(locks)) return events_.table->Remove(events_.open, event);
  Store(events_.table->Write(events_.open, event), locks);
}

void SharedBuffer::ForgetTurnsBefore(int64_t time) {
  std::erase_if(next_turns_, [&](const NextTurn& next) {
    if (next.id.time >= time) return false;
    if (next.stored != nullptr) turns_.table->Remove(turns_.open, next.stored);
    return true;
  });
}

SharedBuffer::Node* SharedBuffer::NodeOf(const NodeId& id) {
  if (2 * known_.size() >= slots_.size()) {
    slots_.assign(4 * slots_.size(), nullptr);
    for (Node* node : known_) SlotOf(node->id) = node;
  }
  Node*& slot = SlotOf(id);
  if (slot != nullptr) return slot;
  slot = std::construct_at(arena_.Allocate<Node>(1), Node{.id = id});
  spent_bytes_ += sizeof(Node);
  return known_.emplace_back(slot);
}

SharedBuffer::Node* SharedBuffer::Link(const NodeId& id, Node* previous, Lineage lineage) {
  if (previous != nullptr) Lock(previous, lineage);
  Node* node = NodeOf(id);
  if (!Read(node)) {
    char* locks = events_.table->Write(events_.open, RequireEvent(id.event));
    Store(locks, Load<uint32_t>(locks) + 1);
    node->exists = true;
    node->locks = 0;
    node->edges = {};
    node->edge_room = 0;
  }
  const size_t count = node->edges.size();
  if (count == node->edge_room) MakeRoomForEdges(node, 2 * count + 1);
  std::construct_at(node->edges.data() + count, Edge{previous, lineage, 0});
  node->edges = {node->edges.data(), count + 1};
  node->has_changed = true;
  return node;
}

void SharedBuffer::Lock(Node* node, Lineage lineage) {
  if (!Read(node)) return;
  ++node->locks;
  for (Edge& edge : node->edges) edge.locks += lineage.DescendsFrom(edge.lineage) ? 1 : 0;
  node->has_changed = true;
}

void SharedBuffer::Release(Node* node, Lineage lineage) {
  releasing_.clear();
  while (Read(node)) {
    size_t kept = 0;
    for (Edge& edge : node->edges) {
      if (!lineage.DescendsFrom(edge.lineage) || !Unlock(edge.locks)) {
        node->edges[kept++] = edge;
      } else if (edge.previous != nullptr) {
        releasing_.emplace_back(edge.previous, edge.lineage);
      }
    }
    node->edges = node->edges.first(kept);
    node->has_changed = true;
    if (Unlock(node->locks)) {
      node->exists = false;
      node->row = nullptr;
      ReleaseEvent(node->id.event);
    }
    if (releasing_.empty()) return;
    node = releasing_.back().first;
    lineage = releasing_.back().second;
    releasing_.pop_back();
  }
}

// Each edge on the way has one digit less than the one before, so there is only one such way.
void SharedBuffer::Trace(Node* last, Lineage lineage, std::vector<Node*>& path) {
  path.clear();
  for (Node* node = last; node != nullptr;) {
    if (!Read(node)) FailOnDamagedMatches();
    const auto edge = std::ranges::find_if(node->edges, [&](const Edge& each) {
      return each.lineage.digits().size() < lineage.digits().size() &&
             lineage.DescendsFrom(each.lineage);
    });
    if (edge == node->edges.end()) FailOnDamagedMatches();
    path.push_back(node);
    node = edge->previous;
    lineage = edge->lineage;
  }
  std::ranges::reverse(path);
}

void SharedBuffer::AppendRows(std::span<Node* const> path, std::vector<MatchedRow>& rows) {
  for (Node* node : path) {
    if (node->row == nullptr) {
      node->row = events_.table->ReadBlob(RequireEvent(node->id.event)).data();
    }
    rows.push_back({node->row, node->id.variable});
  }
}

Lineage SharedBuffer::Branch(Lineage lineage, uint32_t amount) {
  spent_bytes_ += lineage.digits().size() + sizeof(Edge);
  return lineage.Branch(amount, arena_);
}

SharedBuffer::Node*& SharedBuffer::SlotOf(const NodeId& id) {
  const uint64_t rest = uint64_t{static_cast<uint32_t>(id.event.turn)} << 32 | id.variable;
  const size_t mask = slots_.size() - 1;
  size_t slot = MixHash(MixHash(0, id.event.time), rest) & mask;
  while (slots_[slot] != nullptr && slots_[slot]->id != id) slot = (slot + 1) & mask;
  return slots_[slot];
}

bool SharedBuffer::Read(Node* node) {
  if (std::exchange(node->is_read, true)) return node->exists;
  node->stored = nodes_.table->Get(nodes_.open, KeyOf(node));
  if (node->stored == nullptr) return false;
  node->exists = true;
  node->locks = Load<int32_t>(nodes_.table->Read(node->stored));
  CepReader in(nodes_.table->ReadBlob(node->stored), pattern_);
  const size_t count = in.Count();
  MakeRoomForEdges(node, count);
  node->edges = {node->edges.data(), count};
  for (Edge& edge : node->edges) {
    const int32_t locks = in.Int();
    const std::optional<NodeId> previous = in.Node();
    std::construct_at(&edge, Edge{previous ? NodeOf(*previous) : nullptr, in.Digits(), locks});
  }
  return true;
}

void SharedBuffer::Write(Node* node) {
  Member* member = node->stored;
  if (!node->exists) {
    if (member != nullptr) nodes_.table->Remove(nodes_.open, member);
    return;
  }
  if (member == nullptr) member = nodes_.table->AddToReplace(nodes_.open, KeyOf(node));
  Store(nodes_.table->Write(nodes_.open, member), node->locks);
  writer_.Restart().Int(node->edges.size());
  for (const Edge& edge : node->edges) {
    const NodeId* previous = edge.previous == nullptr ? nullptr : &edge.previous->id;
    writer_.Int(edge.locks).Node(previous).Digits(edge.lineage);
  }
  // A match that moves on locks its last node as often as it releases it.
  if (writer_.bytes() == nodes_.table->ReadBlob(member)) return;
  spent_bytes_ += nodes_.table->WriteBlob(nodes_.open, member, 0, writer_.bytes()).size();
}

void SharedBuffer::MakeRoomForEdges(Node* node, size_t count) {
  Edge* edges = arena_.Allocate<Edge>(count);
  std::uninitialized_copy(node->edges.begin(), node->edges.end(), edges);
  node->edges = {edges, node->edges.size()};
  node->edge_room = count;
}

Member* SharedBuffer::RequireEvent(EventId id) {
  Member* event = events_.table->Get(events_.open, KeyOf(id));
  if (event == nullptr) FailOnDamagedMatches();
  return event;
}

}  // namespace millrace
