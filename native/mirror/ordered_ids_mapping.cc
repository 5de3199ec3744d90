#include "mirror/ordered_ids_mapping.h"

#include <deque>
#include <utility>

#include "operators/over/ordered_ids.h"

namespace millrace {
namespace {

// Flink has a list with a pair for each run of peers: their sort key, and the list of their ids.
class OrderedIdsMapping final : public Mapping {
 public:
  explicit OrderedIdsMapping(const Serializer& sort_key) : sort_key_(sort_key) {}

  void Export(TableItem item, ItemSink<FlinkItem>& out) override {
    OrderedIds ids;
    ids.Unpack(item.value.blobs.at(0));
    std::string pairs;
    uint32_t count = 0;
    for (size_t position = 0; position < ids.size(); ++count) {
      const size_t end = ids.EndOfPeers(position);
      WriteBlob(sort_key_, ids.sort_key(position), pairs);
      AppendNumber(end - position, 4, pairs);
      for (; position < end; ++position) AppendNumber(ids.id(position), 8, pairs);
    }
    std::string list;
    AppendNumber(count, 4, list);
    out.Add({.written = item.written, .value = list.append(pairs)});
  }

  void Import(const FlinkItem& item, ItemSink<TableItem>& out) override {
    OrderedIds ids;
    std::deque<std::string> sort_keys;
    FlinkInput list(item.value.value_or(""));
    for (uint64_t pairs = list.ReadNumber(4); pairs > 0; --pairs) {
      const std::string& sort_key = sort_keys.emplace_back(ReadBlob(sort_key_, list, scratch_));
      for (uint64_t peers = list.ReadNumber(4); peers > 0; --peers) {
        ids.Append(static_cast<int64_t>(list.ReadNumber(8)), sort_key);
      }
    }
    list.ExpectEnd();
    std::string packed;
    ids.Pack(packed);
    out.Add({.written = item.written, .value = {.blobs = {std::move(packed)}}});
  }

 private:
  const Serializer& sort_key_;
  Arena scratch_;
};

}  // namespace

std::unique_ptr<Mapping> MakeOrderedIdsMapping(const MirroredTable& table) {
  return std::make_unique<OrderedIdsMapping>(
      table.states.front().value.children.at(0).children.at(0));
}

}  // namespace millrace
