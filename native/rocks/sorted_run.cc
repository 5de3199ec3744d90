#include "rocks/sorted_run.h"

#include "rocks/status.h"

namespace millrace {
namespace {

constexpr uint64_t kMaxFileSize = uint64_t{256} << 20;

rocksdb::Status Add(const TierChange& change, rocksdb::SstFileWriter& to) {
  switch (change.kind) {
    case TierChange::Kind::kPut:
      return to.Put(change.key, change.value);
    case TierChange::Kind::kDelete:
      return to.Delete(change.key);
    case TierChange::Kind::kAdd:
      return to.Merge(change.key, change.value);
  }
  __builtin_unreachable();
}

}  // namespace

void SortedRun::Append(std::span<const TierChange> changes) {
  if (writer_ == nullptr) {
    rocksdb::Options options = db_.GetOptions();
    // The writer would take the last level's.
    if (!options.compression_per_level.empty()) options.compression_per_level.resize(1);
    writer_ = std::make_unique<rocksdb::SstFileWriter>(rocksdb::EnvOptions(options), options,
                                                       nullptr, /*invalidate_page_cache=*/false);
    files_.push_back(db_.GetName() + "/run-" + std::to_string(files_.size()));
    Require(writer_->Open(files_.back()), "write");
  }
  for (const TierChange& change : changes) Require(Add(change, *writer_), "write");
  last_key_ = changes.back().key;
  if (writer_->FileSize() >= kMaxFileSize) FinishFile();
}

void SortedRun::Ingest() {
  if (writer_ != nullptr) FinishFile();
  // RocksDB 7 can misorder its runs if a file overtakes the write buffer. A flush also waits for
  // compactions that have fallen behind, which ingestion does not.
  Require(db_.Flush({}), "write");
  rocksdb::IngestExternalFileOptions options;
  options.move_files = true;
  options.write_global_seqno = false;
  Require(db_.IngestExternalFile(files_, options), "write");
}

void SortedRun::FinishFile() {
  Require(writer_->Finish(), "write");
  writer_.reset();
}

}  // namespace millrace
