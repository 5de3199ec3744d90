// What all tables share. An operator works on a table in three steps:
//   1. It probes with a whole batch's keys, which hides cache misses, and gets a handle per row.
//   2. It applies the rows in input order, reading and writing through the table's methods alone.
//   3. It emits, and calls StateRegistry::EndBatch.
// Until then every handle stays valid, and so do all keys, blobs and rows that were read or
// written, even if they were replaced or removed since. So output columns may point into them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "state/key.h"
#include "state/memory_pool.h"
#include "state/table_schema.h"

namespace millrace {

class RecordReader;
class RecordWriter;
class SnapshotWriter;

// What the tables of one operator have in common.
struct TableContext {
  MemoryPool& pool;
  KeyGroups key_groups;
};

// Bytes in the pool, which never change.
struct KeptBytes {
  std::string_view view() const { return {data, size}; }

  const char* data;
  uint32_t size;
  bool was_lent;  // To a snapshot.
};

class Table {
 public:
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  virtual ~Table() = default;

  const TableSchema& schema() const { return schema_; }

 protected:
  Table(TableSchema schema, const TableContext& context);

  MemoryPool& pool() const { return context_.pool; }
  const KeyGroups& key_groups() const { return context_.key_groups; }

  // A value as the schema shapes it: the fixed part, then the blobs.
  size_t value_size() const { return blob_offset_ + schema_.shape.blob_count * sizeof(KeptBytes); }
  std::string_view BlobOf(const char* value, uint32_t blob) const {
    return Blobs(value)[blob].view();
  }
  std::string_view ReplaceBlob(char* value, uint32_t blob, std::string_view bytes);
  void RetireBlobs(const char* value);
  void SaveValue(const char* value, RecordWriter& out) const;
  void LoadValue(char* value, RecordReader& in);

  // A copy in the pool, and the end of its life.
  KeptBytes Keep(std::string_view bytes) {
    if (bytes.empty()) return {};
    char* copy = pool().Allocate(bytes.size());
    std::memcpy(copy, bytes.data(), bytes.size());
    return {copy, static_cast<uint32_t>(bytes.size()), false};
  }
  void Retire(const KeptBytes& kept) {
    if (kept.size != 0) pool().Retire(kept.data, kept.size, kept.was_lent);
  }

 private:
  friend class StateRegistry;
  friend class StateStore;

  KeptBytes* Blobs(const char* value) const {
    return reinterpret_cast<KeptBytes*>(const_cast<char*>(value) + blob_offset_);
  }

  virtual void EndBatch() {}
  // Names the layout of this table's records in a snapshot.
  virtual std::string_view record_kind() const = 0;
  virtual void Save(SnapshotWriter& out) const = 0;
  // Reads one record.
  virtual void Restore(RecordReader& in) = 0;

  const TableSchema schema_;
  const TableContext context_;
  const size_t blob_offset_;
};

}  // namespace millrace
