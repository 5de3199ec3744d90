#include "state/value_table.h"

#include <cstring>
#include <utility>

#include "state/snapshot_writer.h"

namespace millrace {

ValueTable::ValueTable(TableSchema schema, const TableContext& context)
    : KeyedTable(std::move(schema), context) {
  set_payload_size(value_size());
}

void ValueTable::Remove(KeyEntry* entry) {
  RetireBlobs(Payload(entry));
  std::memset(Payload(entry), 0, value_size());
  MarkAbsent(entry);
}

void ValueTable::PrefetchPayloads(std::span<KeyEntry* const> entries, Access access) const {
  for (uint32_t blob = 0; blob < schema().shape.blob_count; ++blob) {
    for (const KeyEntry* entry : entries) {
      if (!Has(entry)) continue;
      const std::string_view bytes = ReadBlob(entry, blob);
      if (access == Access::kSave && RecordWriter::Borrows(bytes)) continue;
      PrefetchBlock(bytes.data(), bytes.size());
    }
  }
}

void ValueTable::SavePayload(const KeyEntry* entry, RecordWriter& out) const {
  SaveValue(Read(entry), out);
}

void ValueTable::RestorePayload(KeyEntry* entry, RecordReader& in) { LoadValue(Write(entry), in); }

}  // namespace millrace
