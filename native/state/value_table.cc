#include "state/value_table.h"

#include <cstring>
#include <utility>

#include "state/record_reader.h"
#include "state/snapshot_writer.h"

namespace millrace {

ValueTable::ValueTable(TableSchema schema, TableContext& context)
    : KeyedTable(std::move(schema), context) {
  set_payload_size(value_size());
}

void ValueTable::Remove(KeyEntry* entry) {
  RetireBlobs(Payload(entry));
  std::memset(Payload(entry), 0, value_size());
  MarkRemoved(entry);
}

void ValueTable::Complete(std::span<KeyEntry* const> entries, std::span<KeyEntry* const> missed,
                          Access access) {
  if (access == Access::kBlind) {
    for (KeyEntry* entry : missed) SetStored(entry, true);
  } else if (access != Access::kRestore) {
    FetchEntries(missed, [&](KeyEntry* entry, std::string_view value) {
      DecodeValue(Payload(entry), value);
      MarkPresent(entry);
      SetStored(entry, true);
    });
  }
  if (!has_ttl()) return;
  for (KeyEntry* entry : entries) {
    if (Has(entry) && IsExpired(StampOf(Read(entry)))) Remove(entry);
  }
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

bool ValueTable::SweepPayload(KeyEntry* entry, Sweep& sweep) {
  --sweep.allowance;
  if (SweepValue(Read(entry), sweep)) Remove(entry);
  return true;
}

void ValueTable::WriteBackPayload(KeyEntry* entry) {
  if (Has(entry)) {
    tier().Change(TierChange::Kind::kPut, TierKeyOf(entry), EncodeValue(Read(entry)));
  } else if (IsStored(entry)) {
    tier().Change(TierChange::Kind::kDelete, TierKeyOf(entry));
  }
  SetStored(entry, Has(entry));
}

void ValueTable::SavePayload(const KeyEntry* entry, RecordWriter& out) const {
  SaveValue(Read(entry), out);
}

void ValueTable::RestorePayload(const Key& key, int64_t name_space, RecordReader& in,
                                const EndBatchCall& /*end_batch*/) {
  KeyEntry* entry = LocateOne(key, name_space, Access::kRestore);
  if (Has(entry)) in.Refuse("repeats a key of table '" + schema().name + "'");
  LoadValue(Write(entry), in);
}

}  // namespace millrace
