// What all tables share. An operator works on a table in three steps:
//   1. It probes with a whole batch's keys, which hides cache misses, and gets a handle per row.
//   2. It applies the rows in input order, reading and writing through the table's methods alone.
//   3. It emits, and calls StateRegistry::EndBatch.
// Until then every handle stays valid, and so do all keys, blobs and rows that were read or
// written, even if they were replaced or removed since. So output columns may point into them.
//
// Over a tier, a table is a write-back cache. What is "clean" is in the tier as it is in memory;
// what is "stored" may have a record there, which its removal must delete.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "state/buffered_tier.h"
#include "state/capture.h"
#include "state/key.h"
#include "state/memory_pool.h"
#include "state/statistics.h"
#include "state/table_schema.h"

namespace millrace {

class RecordReader;
class RecordWriter;
class SnapshotWriter;

// What the tables of one operator have in common.
struct TableContext {
  explicit TableContext(KeyGroups groups) : key_groups(groups) {}

  const KeyGroups key_groups;
  // Snapshots share it. It is replaced when the tables are emptied into the tier.
  std::shared_ptr<MemoryPool> pool = std::make_shared<MemoryPool>();
  int64_t now = 0;  // The time for TTL.
  StateStatistics statistics;
  std::shared_ptr<Capture> capture;  // Of a snapshot, until a batch ends after it has finished.

  std::unique_ptr<BufferedTier> tier;  // Or nullptr: everything is in memory.
  size_t read_allowance = 0;           // How many bytes a table should read from it at a time.
  size_t changed_entries = 0;          // Since the last write-back.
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
  // Names the layout of this table's records in a snapshot.
  virtual std::string_view record_kind() const = 0;

 protected:
  using EndBatchCall = std::function<void()>;

  Table(TableSchema schema, TableContext& context);

  TableContext& context() const { return context_; }
  MemoryPool& pool() const { return *context_.pool; }
  const KeyGroups& key_groups() const { return context_.key_groups; }
  bool has_tier() const { return context_.tier != nullptr; }
  BufferedTier& tier() const { return *context_.tier; }
  uint16_t tier_id() const { return tier_id_; }

  // A value as the schema shapes it: the fixed part, the blobs, and under TTL its time.
  size_t value_size() const { return stamp_offset_ + (has_ttl() ? sizeof(int64_t) : 0); }
  std::string_view BlobOf(const char* value, uint32_t blob) const {
    return Blobs(value)[blob].view();
  }
  std::string_view ReplaceBlob(char* value, uint32_t blob, std::string_view bytes);
  void RetireBlobs(const char* value);
  // Requires: nobody holds them.
  void FreeBlobs(const char* value);
  // A snapshot and the tier hold a value in the same form.
  void SaveValue(const char* value, RecordWriter& out) const;
  void LoadValue(char* value, RecordReader& in);
  // The result is valid until the next call.
  std::string_view EncodeValue(const char* value);
  void DecodeValue(char* value, std::string_view bytes);

  bool has_ttl() const { return schema_.ttl != 0; }
  // These require TTL.
  int64_t StampOf(const char* value) const { return Load<int64_t>(value + stamp_offset_); }
  void SetStamp(char* value, int64_t time) const { Store(value + stamp_offset_, time); }
  bool IsExpired(int64_t stamp) const { return stamp <= context_.now - schema_.ttl; }
  // Takes a value as the tier holds it. Never without TTL.
  bool IsExpiredRecord(std::string_view bytes) const {
    return has_ttl() && bytes.size() >= sizeof(int64_t) && IsExpired(Load<int64_t>(bytes.data()));
  }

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
  // Frees expired entries that the sweep at the end of each batch is too slow to reach.
  virtual void CatchUpOnExpiry() {}
  // These three require that there is no tier. `out` gets the table as it is at BeginSave, by the
  // time that ContinueSave, a step of the capture, returns true.
  virtual bool empty() const = 0;
  virtual void BeginSave(SnapshotWriter& out) = 0;
  virtual bool ContinueSave() { return true; }
  // Reads one record. A long one ends several batches.
  virtual void Restore(RecordReader& in, const EndBatchCall& end_batch) = 0;

  // There is a tier from now on, which lacks all that is in memory, and may hold more.
  virtual void BeginCaching(bool tier_has_records) = 0;
  // Hands a key group's changes to the tier. After BeginWriteBack, each group has its turn.
  virtual void BeginWriteBack() {}
  virtual void WriteBack(uint32_t key_group) = 0;
  // Lets go of everything in memory, because the pool is about to go. Requires: all is clean.
  virtual void Forget() = 0;

  const TableSchema schema_;
  TableContext& context_;
  const size_t blob_offset_;
  const size_t stamp_offset_;
  uint16_t tier_id_ = 0;
  std::string encoded_;
};

}  // namespace millrace
