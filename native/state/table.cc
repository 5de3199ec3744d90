#include "state/table.h"

#include <utility>

#include "state/record_reader.h"
#include "state/snapshot_writer.h"

namespace millrace {

Table::Table(TableSchema schema, const TableContext& context)
    : schema_(std::move(schema)),
      context_(context),
      blob_offset_(RoundUp(schema_.shape.fixed_size, 8)) {}

std::string_view Table::ReplaceBlob(char* value, uint32_t blob, std::string_view bytes) {
  KeptBytes& kept = Blobs(value)[blob];
  Retire(std::exchange(kept, Keep(bytes)));
  return kept.view();
}

void Table::RetireBlobs(const char* value) {
  for (uint32_t blob = 0; blob < schema_.shape.blob_count; ++blob) Retire(Blobs(value)[blob]);
}

void Table::SaveValue(const char* value, RecordWriter& out) const {
  out.WriteRaw(value, schema_.shape.fixed_size);
  for (uint32_t blob = 0; blob < schema_.shape.blob_count; ++blob) {
    KeptBytes& kept = Blobs(value)[blob];
    kept.was_lent = out.Lend(kept.view());
  }
}

void Table::LoadValue(char* value, RecordReader& in) {
  const std::string_view fixed = in.ReadRaw(schema_.shape.fixed_size);
  CopyBytes(value, fixed.data(), fixed.size());
  for (uint32_t blob = 0; blob < schema_.shape.blob_count; ++blob) {
    ReplaceBlob(value, blob, in.ReadBytes());
  }
}

}  // namespace millrace
