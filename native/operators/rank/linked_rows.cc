#include "operators/rank/linked_rows.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

// The offsets in a node's fixed part, whose fields are those of Flink's serializer. A link is a
// byte that is set if it leads nowhere, and a number.
constexpr size_t kLinkSize = 9;
constexpr size_t kNumber = 0;
constexpr size_t kPrevious = kNumber + 8;
constexpr size_t kNext = kPrevious + kLinkSize;
constexpr size_t kNextInChain = kNext + kLinkSize;
constexpr size_t kTimestamp = kNextInChain + kLinkSize;
constexpr uint32_t kNodeSize = kTimestamp + 8;

// The numbers of the rows with one identity.
struct Chain {
  int64_t first;
  int64_t last;
};

std::optional<int64_t> ReadLink(const char* link) {
  return *link != 0 ? std::nullopt : std::optional(Load<int64_t>(link + 1));
}

void WriteLink(char* link, std::optional<int64_t> target) {
  *link = target ? 0 : 1;
  Store(link + 1, target.value_or(0));
}

Key KeyOf(const int64_t& number) { return Key::Of({reinterpret_cast<const char*>(&number), 8}); }

TableSchema PairOfLongs(const char* name, const Type& key, const char* encoding) {
  const Type number = Type::Of(TypeId::kBigInt);
  return {.name = name,
          .key = key,
          .value = Type::Row({number, number}),
          .shape = {.fixed_size = 16},
          .encoding = encoding,
          .mirror = {.value = Serializer::Tuple(
                         {Serializer::Scalar(number), Serializer::Scalar(number)})}};
}

TableSchema Chains(const Type& key, const Type& identity) {
  TableSchema schema = PairOfLongs("rowToSqnState", key, "first,last");
  schema.kind = FlinkStateKind::kMap;
  schema.map_key = identity;
  schema.mirror.map_key = Serializer::Row(identity);
  return schema;
}

TableSchema Nodes(const Type& key, const Type& row) {
  const Type number = Type::Of(TypeId::kBigInt);
  const Serializer plain = Serializer::Scalar(number);
  const Serializer link = Serializer::Tuple({Serializer::Scalar(TypeId::kBoolean), plain});
  return {.name = "sqnToNodeState",
          .kind = FlinkStateKind::kMap,
          .key = key,
          .map_key = number,
          .value = Type::Row({row, number, number, number, number, number}),
          .shape = {.fixed_size = kNodeSize, .blob_count = 1},
          .encoding = "number,previous,next,next in chain,timestamp,row",
          .mirror = {
              .map_key = plain,
              .value = Serializer::Tuple({Serializer::Row(row), plain, link, link, link, plain})}};
}

}  // namespace

LinkedRows::LinkedRows(StateRegistry& state, const Type& key, const Type& row, const Type& identity)
    : heads_(state.AddValueTable(PairOfLongs("highestSqnState", key, "newest,size"))),
      nodes_(state.AddMapTable(Nodes(key, row))),
      chains_(state.AddMapTable(Chains(key, identity))) {}

std::span<LinkedRows::List> LinkedRows::Probe(std::span<const Key> keys,
                                              std::span<const Key> identities, Arena& arena) {
  const auto heads = heads_.Probe(keys, {}, arena);
  const auto nodes = nodes_.Probe(keys, {}, arena);
  const auto chains = chains_.Probe(keys, {}, arena);
  const std::span lists(arena.Allocate<List>(keys.size()), keys.size());
  for (size_t row = 0; row < keys.size(); ++row) {
    lists[row] = {heads[row], nodes[row], chains[row]};
    if (!heads_.Has(heads[row])) chains[row] = nullptr;
  }
  chains_.Prefetch(chains, identities);
  return lists;
}

void LinkedRows::Append(const List& list, const Key& identity, StampedRow row) {
  const Head head = HeadOf(list);
  const auto previous = heads_.Has(list.head) ? std::optional(head.newest) : std::nullopt;
  const int64_t number = previous.value_or(-1) + 1;
  Store(heads_.Write(list.head), Head{number, head.size + 1});

  Chain numbers{number, number};
  if (const Member* chain = previous ? chains_.Get(list.chains, identity) : nullptr) {
    const auto before = Load<Chain>(chains_.Read(chain));
    numbers.first = before.first;
    Link(list, before.last, kNextInChain, number);
  }
  Store(chains_.Write(list.chains, chains_.AddToReplace(list.chains, identity)), numbers);

  Member* member = nodes_.AddToReplace(list.nodes, KeyOf(number));
  nodes_.WriteBlob(list.nodes, member, 0, row.row);
  char* node = nodes_.Write(list.nodes, member);
  Store(node + kNumber, number);
  WriteLink(node + kPrevious, previous);
  WriteLink(node + kNext, std::nullopt);
  WriteLink(node + kNextInChain, std::nullopt);
  Store(node + kTimestamp, row.timestamp);
  if (previous) Link(list, *previous, kNext, number);
}

bool LinkedRows::Replace(const List& list, const Key& identity, StampedRow row) {
  const Member* chain = heads_.Has(list.head) ? chains_.Get(list.chains, identity) : nullptr;
  if (chain == nullptr) return false;
  Member* member = NodeAt(list, Load<Chain>(chains_.Read(chain)).first);
  nodes_.WriteBlob(list.nodes, member, 0, row.row);
  Store(nodes_.Write(list.nodes, member) + kTimestamp, row.timestamp);
  return true;
}

Removal LinkedRows::Remove(const List& list, const Key& identity) {
  Member* chain = heads_.Has(list.head) ? chains_.Get(list.chains, identity) : nullptr;
  if (chain == nullptr) return {};
  const auto numbers = Load<Chain>(chains_.Read(chain));
  Member* member = NodeAt(list, numbers.first);
  const char* node = nodes_.Read(member);
  const std::optional<int64_t> previous = ReadLink(node + kPrevious);
  const std::optional<int64_t> next = ReadLink(node + kNext);
  if (!previous && !next) {
    Clear(list);
    return {.has_emptied = true};
  }
  if (const std::optional<int64_t> successor = ReadLink(node + kNextInChain)) {
    Store(chains_.Write(list.chains, chain), Chain{*successor, numbers.last});
  } else {
    chains_.Remove(list.chains, chain);
  }
  nodes_.Remove(list.nodes, member);

  Head head = HeadOf(list);
  --head.size;
  Removal removal;
  if (next) Link(list, *next, kPrevious, previous);
  if (previous) {
    Link(list, *previous, kNext, next);
    if (!next) {
      head.newest = *previous;
      removal.newest = nodes_.ReadBlob(NodeAt(list, *previous));
    }
  }
  Store(heads_.Write(list.head), head);
  return removal;
}

std::vector<StampedRow> LinkedRows::TakeAll(const List& list) {
  std::vector<const Member*> members;
  nodes_.ForEach(list.nodes, [&](const Member* member) { members.push_back(member); });
  std::ranges::sort(members, {}, [&](const Member* member) {
    return Load<int64_t>(nodes_.Read(member) + kNumber);
  });
  std::vector<StampedRow> rows;
  rows.reserve(members.size());
  for (const Member* member : members) {
    rows.push_back({nodes_.ReadBlob(member), Load<int64_t>(nodes_.Read(member) + kTimestamp)});
  }
  Clear(list);
  return rows;
}

Member* LinkedRows::NodeAt(const List& list, int64_t number) {
  Member* member = nodes_.Get(list.nodes, KeyOf(number));
  if (member != nullptr) return member;
  throw UserError("java.lang.NullPointerException",
                  "The upsert materializer's state links to a row that it lacks. Flink 2.2.1 can "
                  "leave it so (FLINK-39740).");
}

void LinkedRows::Link(const List& list, int64_t number, size_t offset,
                      std::optional<int64_t> target) {
  WriteLink(nodes_.Write(list.nodes, NodeAt(list, number)) + offset, target);
}

void LinkedRows::Clear(const List& list) {
  if (heads_.Has(list.head)) heads_.Remove(list.head);
  nodes_.Clear(list.nodes);
  chains_.Clear(list.chains);
}

}  // namespace millrace
