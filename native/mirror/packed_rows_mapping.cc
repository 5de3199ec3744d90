#include "mirror/packed_rows_mapping.h"

#include <utility>

#include "core/batch.h"
#include "operators/rank/row_list_format.h"

namespace millrace {
namespace {

// Flink's rows have the kind with which they were last emitted, which it never reads.
class PackedRowsMapping final : public Mapping {
 public:
  explicit PackedRowsMapping(const Serializer& row) : row_(row) {}

  void Export(TableItem item, ItemSink<FlinkItem>& out) override {
    std::string rows;
    uint32_t count = 0;
    for (std::string_view packed = item.value.blobs.at(0); !packed.empty(); ++count) {
      WriteBlob(row_, TakePacked(packed), rows);
    }
    std::string list;
    AppendNumber(count, 4, list);
    out.Add({.written = item.written, .value = list.append(rows)});
  }

  void Import(const FlinkItem& item, ItemSink<TableItem>& out) override {
    std::string packed;
    FlinkInput list(item.value.value_or(""));
    for (uint64_t size = list.ReadNumber(4); size > 0; --size) {
      std::string row = ReadBlob(row_, list, scratch_);
      row[0] = static_cast<char>(RowKind::kInsert);
      AppendPacked(row, packed);
    }
    list.ExpectEnd();
    out.Add({.written = item.written, .value = {.blobs = {std::move(packed)}}});
  }

 private:
  const Serializer& row_;
  Arena scratch_;
};

}  // namespace

std::unique_ptr<Mapping> MakePackedRowsMapping(const MirroredTable& table) {
  return std::make_unique<PackedRowsMapping>(table.states.front().value.children.at(0));
}

}  // namespace millrace
