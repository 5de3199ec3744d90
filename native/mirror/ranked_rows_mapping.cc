#include "mirror/ranked_rows_mapping.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "mirror/foreign_rows.h"
#include "operators/rank/rank_mirrors.h"

namespace millrace {
namespace {

class RankedRowsMapping final : public Mapping {
 public:
  explicit RankedRowsMapping(const MirroredTable& table)
      : key_type_(table.states.front().map_key.type),
        row_(table.states.front().value.children.at(0)),
        fields_(ParseSortFields(table.arguments)),
        order_(row_.type, fields_) {}

  void Export(TableItem item, ItemSink<FlinkItem>& out) override {
    std::string& row = item.value.blobs.at(0);
    CheckRow(row_.type, row);
    if (!groups_.empty() && order_.Compare(row.data(), groups_[0].first()) != 0) {
      EndExportedKey(out);
    }
    if (groups_.empty()) groups_.emplace_back();
    groups_[0].written = std::max(groups_[0].written, item.written);
    groups_[0].rows.push_back(std::move(row));
  }

  void EndExportedKey(ItemSink<FlinkItem>& out) override {
    for (const Ties& ties : groups_) {
      std::string map_key;
      AppendSized(SortKeyOf(ties.first()), map_key);
      std::string list;
      AppendNumber(ties.rows.size(), 4, list);
      for (const std::string& row : ties.rows) WriteBlob(row_, row, list);
      out.Add({.map_key = map_key, .written = ties.written, .value = list});
    }
    groups_.clear();
  }

  void Import(const FlinkItem& item, ItemSink<TableItem>& /*out*/) override {
    if (item.state != 0) return;
    FlinkInput list(item.value.value_or(""));
    Ties ties{.written = item.written};
    for (uint64_t size = list.ReadNumber(4); size > 0; --size) {
      ties.rows.push_back(ReadBlob(row_, list, scratch_));
    }
    list.ExpectEnd();
    if (!ties.rows.empty()) groups_.push_back(std::move(ties));
  }

  // Sort keys that tie but differ, as 0.0 and -0.0 do, each have a copy of one list, as it was when
  // a row with that key last came. Flink restores any one of them; we take the longest.
  void EndImportedKey(ItemSink<TableItem>& out) override {
    std::ranges::stable_sort(groups_, [&](const Ties& a, const Ties& b) {
      const int order = order_.Compare(a.first(), b.first());
      return order != 0 ? order < 0 : a.rows.size() > b.rows.size();
    });
    const Ties* last = nullptr;
    for (const Ties& ties : groups_) {
      if (last != nullptr && order_.Compare(ties.first(), last->first()) == 0) continue;
      for (const std::string& row : ties.rows) {
        out.Add({.written = ties.written, .value = {.blobs = {row}}});
      }
      last = &ties;
    }
    groups_.clear();
  }

 private:
  struct Ties {
    const char* first() const { return rows.front().data(); }

    int64_t written = 0;
    std::vector<std::string> rows = {};
  };

  // Valid until the next call.
  std::string_view SortKeyOf(const char* row) {
    scratch_.Reset();
    const std::span<Column> all = DecodeRows(row_.type, {&row, 1}, Demand::Everything(), scratch_);
    std::vector<Column> columns;
    columns.reserve(fields_.size());
    for (const SortField& field : fields_) columns.push_back(all[field.index]);
    return EncodeRows(key_type_, columns, 1, RowForm::kKey, scratch_)[0];
  }

  const Type& key_type_;
  const Serializer& row_;
  const std::vector<SortField> fields_;
  const SortOrder order_;
  std::vector<Ties> groups_;  // On export, only the latest.
  Arena scratch_;
};

}  // namespace

std::unique_ptr<Mapping> MakeRankedRowsMapping(const MirroredTable& table) {
  return std::make_unique<RankedRowsMapping>(table);
}

}  // namespace millrace
