#include "mirror/entry_mapping.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/unaligned.h"

namespace millrace {
namespace {

class EntryMapping : public Mapping {
 public:
  explicit EntryMapping(const MirroredTable& table)
      : state_(table.states.front()),
        shape_(table.shape),
        is_map_(state_.kind == FlinkStateKind::kMap),
        allows_null_(is_map_ && state_.value.kind == Serializer::Kind::kOpaque) {}

  void Export(TableItem item, ItemSink<FlinkItem>& out) override {
    map_key_.clear();
    value_.clear();
    if (is_map_) WriteBlob(state_.map_key, item.map_key, map_key_);
    WriteValue(state_.value, item.value, value_);
    FlinkItem entry{.map_key = map_key_, .written = item.written};
    if (!allows_null_ || !value_.empty()) entry.value = value_;
    out.Add(entry);
  }

  void Import(const FlinkItem& item, ItemSink<TableItem>& out) override {
    if (item.state == 0) out.Add(Read(item));
  }

 protected:
  TableItem Read(const FlinkItem& item) {
    if (!item.value && !allows_null_) throw UnreadableEntry("is corrupt: its value is null");
    FlinkInput map_key(item.map_key);
    FlinkInput value(item.value.value_or(""));
    TableItem read{.map_key = is_map_ ? ReadBlob(state_.map_key, map_key, scratch_) : "",
                   .written = item.written,
                   .value = ReadValue(state_.value, shape_, value, scratch_)};
    map_key.ExpectEnd();
    value.ExpectEnd();
    return read;
  }

 private:
  const FlinkState& state_;
  const ValueShape shape_;
  const bool is_map_;
  const bool allows_null_;
  std::string map_key_;
  std::string value_;
  Arena scratch_;
};

// A multiset may have a row several times, where Flink has it once. So a key's distinct rows are
// held until its end.
class MultisetMapping final : public EntryMapping {
 public:
  using EntryMapping::EntryMapping;

  void Export(TableItem item, ItemSink<FlinkItem>& /*out*/) override {
    const auto [place, is_new] = rows_.try_emplace(std::exchange(item.map_key, {}));
    TableItem& merged = place->second;
    if (!is_new) {
      Store(item.value.fixed.data(), Copies(item) + Copies(merged));
      item.written = std::max(item.written, merged.written);
    }
    merged = std::move(item);
  }

  void EndExportedKey(ItemSink<FlinkItem>& out) override {
    for (auto& [row, item] : rows_) {
      item.map_key = row;
      EntryMapping::Export(std::move(item), out);
    }
    rows_.clear();
  }

  void Import(const FlinkItem& item, ItemSink<TableItem>& out) override {
    if (item.state != 0) return;
    const TableItem member = Read(item);
    if (static_cast<int32_t>(Copies(member)) <= 0) {
      throw UnreadableEntry("is corrupt: its count is not positive");
    }
    out.Add(member);
  }

 private:
  static uint32_t Copies(const TableItem& item) { return Load<uint32_t>(item.value.fixed.data()); }

  std::map<std::string, TableItem> rows_;
};

}  // namespace

std::unique_ptr<Mapping> MakeEntryMapping(const MirroredTable& table) {
  if (table.records == RecordKind::kMultiset) return std::make_unique<MultisetMapping>(table);
  return std::make_unique<EntryMapping>(table);
}

}  // namespace millrace
