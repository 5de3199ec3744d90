#include "mirror/packed_rows_mapping.h"

#include <utility>

#include "core/batch.h"
#include "operators/rank/row_list_format.h"

namespace millrace {
namespace {

// Flink's rows have the kind with which they were last emitted, which it never reads.
// Where its list is of tuples, each packed row is followed by its timestamp.
class PackedRowsMapping final : public Mapping {
 public:
  explicit PackedRowsMapping(const Serializer& element)
      : element_(element), stamp_size_(element.kind == Serializer::Kind::kTuple ? 8 : 0) {}

  void Export(TableItem item, ItemSink<FlinkItem>& out) override {
    std::string rows;
    uint32_t count = 0;
    for (std::string_view packed = item.value.blobs.at(0); !packed.empty(); ++count) {
      StoredValue element{.blobs = {std::string(TakePackedRow(packed))}};
      element.fixed = AtLeast(stamp_size_, packed);
      packed.remove_prefix(stamp_size_);
      WriteValue(element_, element, rows);
    }
    std::string list;
    AppendNumber(count, 4, list);
    out.Add({.written = item.written, .value = list.append(rows)});
  }

  void Import(const FlinkItem& item, ItemSink<TableItem>& out) override {
    std::string packed;
    FlinkInput list(item.value.value_or(""));
    for (uint64_t size = list.ReadNumber(4); size > 0; --size) {
      StoredValue element = ReadValue(element_, {stamp_size_, 1}, list, scratch_);
      std::string& row = element.blobs[0];
      row[0] = static_cast<char>(RowKind::kInsert);
      AppendPacked(row, packed);
      packed += element.fixed;
    }
    list.ExpectEnd();
    out.Add({.written = item.written, .value = {.blobs = {std::move(packed)}}});
  }

 private:
  const Serializer& element_;
  const uint32_t stamp_size_;
  Arena scratch_;
};

}  // namespace

std::unique_ptr<Mapping> MakePackedRowsMapping(const MirroredTable& table) {
  return std::make_unique<PackedRowsMapping>(table.states.front().value.children.at(0));
}

}  // namespace millrace
