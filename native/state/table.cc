#include "state/table.h"

#include <utility>

#include "core/errors.h"
#include "state/record_reader.h"
#include "state/snapshot_writer.h"

namespace millrace {

Table::Table(TableSchema schema, TableContext& context)
    : schema_(std::move(schema)),
      context_(context),
      blob_offset_(RoundUp(schema_.shape.fixed_size, 8)),
      stamp_offset_(blob_offset_ + schema_.shape.blob_count * sizeof(KeptBytes)) {}

std::string_view Table::ReplaceBlob(char* value, uint32_t blob, std::string_view bytes) {
  KeptBytes& kept = Blobs(value)[blob];
  Retire(std::exchange(kept, Keep(bytes)));
  return kept.view();
}

void Table::RetireBlobs(const char* value) {
  for (uint32_t blob = 0; blob < schema_.shape.blob_count; ++blob) Retire(Blobs(value)[blob]);
}

void Table::FreeBlobs(const char* value) {
  for (const KeptBytes& kept : std::span(Blobs(value), schema_.shape.blob_count)) {
    if (kept.size != 0) pool().Free(kept.data, kept.size);
  }
}

void Table::SaveValue(const char* value, RecordWriter& out) const {
  if (has_ttl()) out.WriteLong(StampOf(value));
  out.WriteRaw(value, schema_.shape.fixed_size);
  for (uint32_t blob = 0; blob < schema_.shape.blob_count; ++blob) {
    KeptBytes& kept = Blobs(value)[blob];
    kept.was_lent = out.Lend(kept.view());
  }
}

void Table::LoadValue(char* value, RecordReader& in) {
  const int64_t stamp = in.has_stamps() ? in.ReadLong() : context_.now;
  if (has_ttl()) SetStamp(value, stamp);
  const std::string_view fixed = in.ReadRaw(schema_.shape.fixed_size);
  CopyBytes(value, fixed.data(), fixed.size());
  for (uint32_t blob = 0; blob < schema_.shape.blob_count; ++blob) {
    ReplaceBlob(value, blob, in.ReadBytes());
  }
}

std::string_view Table::EncodeValue(const char* value) {
  encoded_.clear();
  if (has_ttl()) AppendWord(StampOf(value), encoded_);
  encoded_.append(value, schema_.shape.fixed_size);
  for (const KeptBytes& kept : std::span(Blobs(value), schema_.shape.blob_count)) {
    AppendBytes(kept.view(), encoded_);
  }
  return encoded_;
}

void Table::DecodeValue(char* value, std::string_view bytes) {
  const auto take = [&](size_t size) {
    MILLRACE_CHECK(size <= bytes.size(), "a stored value of " + schema_.name + " is cut short");
    const std::string_view part = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return part;
  };
  if (has_ttl()) SetStamp(value, Load<int64_t>(take(8).data()));
  CopyBytes(value, take(schema_.shape.fixed_size).data(), schema_.shape.fixed_size);
  for (uint32_t blob = 0; blob < schema_.shape.blob_count; ++blob) {
    ReplaceBlob(value, blob, take(Load<uint32_t>(take(4).data())));
  }
}

}  // namespace millrace
