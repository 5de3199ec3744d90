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
  const std::string_view kept = Keep(bytes);
  Retire(BlobOf(value, blob));
  Store(value + blob_offset_ + blob * kBlobCellSize, kept);
  return kept;
}

void Table::RetireBlobs(const char* value) {
  for (uint32_t blob = 0; blob < schema_.shape.blob_count; ++blob) Retire(BlobOf(value, blob));
}

void Table::SaveValue(const char* value, RecordWriter& out) const {
  out.WriteRaw(value, schema_.shape.fixed_size);
  for (uint32_t blob = 0; blob < schema_.shape.blob_count; ++blob) {
    out.WriteBytes(BlobOf(value, blob));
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
