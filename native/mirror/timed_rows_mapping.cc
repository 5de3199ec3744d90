#include "mirror/timed_rows_mapping.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "operators/timed/timed_row_format.h"

namespace millrace {
namespace {

class TimedRowsMapping final : public Mapping {
 public:
  explicit TimedRowsMapping(const Serializer& element)
      : has_marks_(element.kind == Serializer::Kind::kTuple),
        row_(has_marks_ ? element.children.at(0) : element) {}

  // A snapshot of memory has a map's members in any order, so they wait for the key's end.
  void Export(TableItem item, ItemSink<FlinkItem>& /*out*/) override {
    items_.push_back(std::move(item));
  }

  void EndExportedKey(ItemSink<FlinkItem>& out) override {
    std::ranges::sort(items_, {}, &TableItem::map_key);
    for (auto item = items_.begin(); item != items_.end();) {
      const int64_t time = TimeOf(*item);
      const auto end = std::find_if(item, items_.end(),
                                    [&](const TableItem& later) { return TimeOf(later) != time; });
      std::string map_key;
      AppendNumber(time, 8, map_key);
      std::string list;
      AppendNumber(end - item, 4, list);
      for (; item != end; ++item) {
        WriteBlob(row_, item->value.blobs.at(0), list);
        if (has_marks_) AppendNumber(Load<TimedRowHeader>(item->value.fixed.data()).mark, 1, list);
      }
      out.Add({.map_key = map_key, .value = list});
    }
    items_.clear();
  }

  void Import(const FlinkItem& item, ItemSink<TableItem>& out) override {
    FlinkInput map_key(item.map_key);
    const auto time = static_cast<int64_t>(map_key.ReadNumber(8));
    map_key.ExpectEnd();
    FlinkInput list(item.value.value_or(""));
    const auto count = static_cast<uint32_t>(list.ReadNumber(4));
    for (uint32_t turn = 0; turn < count; ++turn) {
      const bool is_newest = turn + 1 == count;
      const TimedRowKey key(time, is_newest ? TimedRowKey::kNewest : turn);
      TableItem row{.map_key = std::string(key.bytes()),
                    .value = {.blobs = {ReadBlob(row_, list, scratch_)}}};
      const bool is_marked = has_marks_ && list.ReadNumber(1) != 0;
      AppendWord(TimedRowHeader{is_newest ? count : 0, is_marked ? 1U : 0U}, row.value.fixed);
      out.Add(row);
    }
    list.ExpectEnd();
  }

 private:
  static int64_t TimeOf(const TableItem& item) {
    return TimedRowKey::TimeOf(AtLeast(8, item.map_key));
  }

  const bool has_marks_;
  const Serializer& row_;
  std::vector<TableItem> items_;
  Arena scratch_;
};

}  // namespace

std::unique_ptr<Mapping> MakeTimedRowsMapping(const MirroredTable& table) {
  return std::make_unique<TimedRowsMapping>(table.states.front().value.children.at(0));
}

}  // namespace millrace
