#include "mirror/row_lists_mapping.h"

#include <map>
#include <utility>
#include <vector>

#include "core/batch.h"
#include "operators/rank/row_list_format.h"

namespace millrace {
namespace {

constexpr const char* kBroken = "is corrupt: a list of rows does not hold together";

using Role = ListRecord::Role;

// A row has a mark where Flink's has another kind than INSERT.
class RowListsMapping final : public Mapping {
 public:
  explicit RowListsMapping(const MirroredTable& table)
      : sort_key_(table.states.front().map_key),
        row_(table.states.front().value.children.at(0)),
        has_ttl_(table.has_ttl) {}

  // Spilled rows come in any order, so they and their heads wait for the key's end.
  void Export(TableItem item, ItemSink<FlinkItem>& out) override {
    const ListRecord record = RecordOf(item);
    if (record.role == Role::kRow) {
      spilled_[std::move(item.map_key)] = {std::move(item.value.blobs.at(0)), record.next,
                                           record.IsMarked(0)};
    } else if (record.role == Role::kHead && record.spilled != 0) {
      heads_.push_back(std::move(item));
    } else if (record.role == Role::kHead) {
      ExportList(item, out);
    }
  }

  void EndExportedKey(ItemSink<FlinkItem>& out) override {
    for (const TableItem& head : heads_) ExportList(head, out);
    heads_.clear();
    spilled_.clear();
  }

  void Import(const FlinkItem& item, ItemSink<TableItem>& out) override {
    FlinkInput map_key(item.map_key);
    const std::string sort_key = ReadBlob(sort_key_, map_key, scratch_);
    map_key.ExpectEnd();
    const int64_t now = has_ttl_ ? item.written : 0;
    ListRecord head{.born = now, .lease = {now, now}};
    std::string packed;
    std::vector<std::string> spilled;
    FlinkInput list(item.value.value_or(""));
    for (uint64_t size = list.ReadNumber(4); size > 0; --size) {
      std::string row = ReadBlob(row_, list, scratch_);
      if (head.HasRoom(packed, row)) {
        head.marks |= TakeMark(row) << head.packed++;
        AppendPacked(row, packed);
      } else {
        head.next = 1;
        head.previous = ++head.spilled;
        spilled.push_back(std::move(row));
      }
    }
    list.ExpectEnd();
    if (head.packed == 0) return;
    out.Add(Item(sort_key, head, std::move(packed), now));
    keys_.Begin(sort_key, head.born);
    ImportSpilled(spilled, now, out);
  }

 private:
  struct SpilledRow {
    std::string row;
    uint64_t next;
    bool marked;
  };

  static uint16_t TakeMark(std::string& row) { return std::exchange(row[0], 0) != 0 ? 1 : 0; }

  ListRecord RecordOf(const TableItem& item) const {
    return ListRecord::Read(item.value.fixed.data(), has_ttl_);
  }

  TableItem Item(std::string_view key, const ListRecord& record, std::string blob,
                 int64_t written) const {
    TableItem item{
        std::string(key), written, {.fixed = std::string(ListRecord::Size(has_ttl_), 0)}};
    record.Write(item.value.fixed.data(), has_ttl_);
    item.value.blobs.push_back(std::move(blob));
    return item;
  }

  // Backwards, so that each row's successor in its chain is known.
  void ImportSpilled(std::vector<std::string>& rows, int64_t written, ItemSink<TableItem>& out) {
    std::map<std::string, ListRecord> chains;
    for (uint64_t turn = rows.size(); turn > 0; --turn) {
      std::string& row = rows[turn - 1];
      const uint16_t marks = TakeMark(row);
      const ListRecord alone{.role = Role::kChain, .previous = turn};
      ListRecord& chain = chains.try_emplace(std::string(keys_.Chain(row)), alone).first->second;
      const ListRecord record{.role = Role::kRow,
                              .marks = marks,
                              .previous = turn - 1,
                              .next = turn == rows.size() ? 0 : turn + 1,
                              .next_in_chain = std::exchange(chain.next, turn)};
      out.Add(Item(keys_.Row(turn), record, std::move(row), written));
    }
    for (const auto& [key, chain] : chains) out.Add(Item(key, chain, {}, written));
  }

  void ExportList(const TableItem& item, ItemSink<FlinkItem>& out) {
    const ListRecord head = RecordOf(item);
    std::string list;
    AppendNumber(uint64_t{head.packed} + head.spilled, 4, list);
    std::string_view packed = item.value.blobs.at(0);
    if (head.packed > ListRecord::kMostPackedRows) throw UnreadableEntry(kBroken);
    for (uint32_t i = 0; i < head.packed; ++i) {
      ExportRow(TakePackedRow(packed), head.IsMarked(i), list);
    }
    keys_.Begin(item.map_key, head.born);
    for (uint64_t turn = head.next, steps = 0; turn != 0; ++steps) {
      if (steps > spilled_.size()) throw UnreadableEntry(kBroken);
      const auto found = spilled_.find(keys_.Row(turn));
      if (found == spilled_.end()) return;  // The list has expired, and its rows are going.
      ExportRow(found->second.row, found->second.marked, list);
      turn = found->second.next;
    }
    std::string map_key;
    WriteBlob(sort_key_, item.map_key, map_key);
    out.Add({.map_key = map_key, .written = head.lease.written, .value = list});
  }

  void ExportRow(std::string_view row, bool marked, std::string& to) {
    row_bytes_.assign(row);
    if (marked) row_bytes_.at(0) = static_cast<char>(RowKind::kUpdateAfter);
    WriteBlob(row_, row_bytes_, to);
  }

  const Serializer& sort_key_;
  const Serializer& row_;
  const bool has_ttl_;
  std::vector<TableItem> heads_;
  std::map<std::string, SpilledRow, std::less<>> spilled_;
  SpillKeys keys_;
  std::string row_bytes_;
  Arena scratch_;
};

}  // namespace

std::unique_ptr<Mapping> MakeRowListsMapping(const MirroredTable& table) {
  return std::make_unique<RowListsMapping>(table);
}

}  // namespace millrace
