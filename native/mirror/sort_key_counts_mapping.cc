#include "mirror/sort_key_counts_mapping.h"

#include <map>
#include <optional>
#include <utility>

#include "operators/rank/rank_mirrors.h"
#include "operators/rank/sort_key_counts.h"

namespace millrace {
namespace {

template <typename T>
std::string BytesOfWord(T value) {
  std::string bytes;
  AppendWord(value, bytes);
  return bytes;
}

SortOrder OrderOfSortKeys(const MirroredTable& table) {
  std::vector<SortField> fields = ParseSortFields(table.arguments);
  for (int index = 0; SortField & field : fields) field.index = index++;
  return {table.states.front().map_key.type, fields};
}

// Flink writes a size, and for each entry its key, whether its count is null, and the count.
class SortKeyCountsMapping final : public Mapping {
 public:
  explicit SortKeyCountsMapping(const MirroredTable& table)
      : sort_key_(table.states.front().map_key),
        order_(OrderOfSortKeys(table)),
        has_ttl_(table.has_ttl) {}

  void Export(TableItem item, ItemSink<FlinkItem>& /*out*/) override {
    std::string& blob = item.value.blobs.at(0);
    if (item.map_key == SortKeyCounts::kHeaderKey) {
      written_ = Load<Lease>(AtLeast(sizeof(Lease), blob).data()).written;
    } else {
      groups_[std::move(item.map_key)] = {std::move(blob), Load<int64_t>(item.value.fixed.data())};
    }
  }

  // Under a TTL, groups without a header have expired.
  void EndExportedKey(ItemSink<FlinkItem>& out) override {
    if (!groups_.empty() && (written_ || !has_ttl_)) {
      std::string map;
      AppendNumber(groups_.size(), 4, map);
      for (const auto& [ordinal, group] : groups_) {
        WriteBlob(sort_key_, group.sort_key, map);
        map += '\0';
        AppendNumber(group.count, 8, map);
      }
      out.Add({.written = written_.value_or(0), .value = map});
    }
    groups_.clear();
    written_.reset();
  }

  void Import(const FlinkItem& item, ItemSink<TableItem>& out) override {
    FlinkInput map(item.value.value_or(""));
    for (uint64_t size = map.ReadNumber(4); size > 0; --size) {
      const std::string sort_key = ReadBlob(sort_key_, map, scratch_);
      const auto count = map.ReadNumber(1) == 0 ? static_cast<int64_t>(map.ReadNumber(8)) : 0;
      if (count <= 0 || count > INT32_MAX)
        throw UnreadableEntry("is corrupt: a count is out of range");
      std::string ordinal;
      order_.AppendOrdinal(sort_key.data(), ordinal);
      groups_.try_emplace(std::move(ordinal), Group{sort_key, 0}).first->second.count += count;
    }
    map.ExpectEnd();
    if (has_ttl_ && !groups_.empty()) {
      groups_[std::string(SortKeyCounts::kHeaderKey)] = {
          BytesOfWord(Lease{item.written, item.written}), 0};
    }
    for (const auto& [ordinal, group] : groups_) {
      out.Add({ordinal, item.written, {BytesOfWord(group.count), {group.sort_key}}});
    }
    groups_.clear();
  }

 private:
  struct Group {
    std::string sort_key;
    int64_t count;
  };

  const Serializer& sort_key_;
  const SortOrder order_;
  const bool has_ttl_;
  std::map<std::string, Group> groups_;  // By ordinal.
  std::optional<int64_t> written_;
  Arena scratch_;
};

}  // namespace

std::unique_ptr<Mapping> MakeSortKeyCountsMapping(const MirroredTable& table) {
  return std::make_unique<SortKeyCountsMapping>(table);
}

}  // namespace millrace
