#include "rocks/rocks_tier.h"

#include <rocksdb/convenience.h>
#include <rocksdb/utilities/checkpoint.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "rocks/expiry.h"
#include "rocks/status.h"
#include "state/tier_key.h"

namespace millrace {
namespace {

// Each value that is found pins a block until its lookup ends.
constexpr size_t kKeysPerLookup = 32;
// Kept iterators do not see what compactions have tidied meanwhile.
constexpr uint32_t kScansPerIterator = 1024;
constexpr size_t kMaxBufferedWrite = size_t{1} << 20;
constexpr uint32_t kCatalogKeyGroup = 0xffff;
constexpr uint64_t kMinSecondsBetweenExpiries = 3600;

rocksdb::WriteOptions Unlogged() {
  rocksdb::WriteOptions options;
  options.disableWAL = true;
  return options;
}

class OwnedFolder {
 public:
  explicit OwnedFolder(std::filesystem::path path) : path_(std::move(path)) {}
  OwnedFolder(const OwnedFolder&) = delete;
  OwnedFolder& operator=(const OwnedFolder&) = delete;
  ~OwnedFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

 private:
  const std::filesystem::path path_;
};

}  // namespace

// What the tier shares with its frozen readers.
class RocksTier::Database {
 public:
  Database(const std::string& folder, const RocksSettings& settings,
           std::shared_ptr<RocksMemory> memory)
      : folder_(folder), memory_(std::move(memory)) {
    rocksdb::Options options = MakeRocksOptions(settings, *memory_);
    options.compaction_filter_factory = expiry_;
    options.create_if_missing = options.env->FileExists(folder).IsNotFound();
    rocksdb::DB* opened = nullptr;
    Require(rocksdb::DB::Open(options, folder, &opened), "open " + folder);
    db_.reset(opened);
  }

  ~Database() {
    db_.reset();
    memory_->Charge();
  }

  rocksdb::DB& db() const { return *db_; }
  RocksMemory& memory() const { return *memory_; }
  Expiry& expiry() const { return *expiry_; }

 private:
  const OwnedFolder folder_;
  const std::shared_ptr<RocksMemory> memory_;
  const std::shared_ptr<Expiry> expiry_ = std::make_shared<Expiry>();
  std::unique_ptr<rocksdb::DB> db_;
};

class RocksTier::Frozen final : public TierReader {
 public:
  explicit Frozen(std::shared_ptr<Database> database)
      : database_(std::move(database)),
        snapshot_(&database_->db()),
        scanner_(database_->db(), ReadOnce(snapshot_.snapshot())) {}

  void Scan(std::string_view prefix, std::string_view from, const Visit& visit) override {
    scanner_.Scan(prefix, from, visit);
  }

 private:
  static rocksdb::ReadOptions ReadOnce(const rocksdb::Snapshot* snapshot) {
    rocksdb::ReadOptions options;
    options.snapshot = snapshot;
    options.fill_cache = false;
    return options;
  }

  const std::shared_ptr<Database> database_;
  rocksdb::ManagedSnapshot snapshot_;
  Scanner scanner_;
};

RocksTier::RocksTier(const std::string& folder, const RocksSettings& settings,
                     std::shared_ptr<RocksMemory> memory)
    : database_(std::make_shared<Database>(folder, settings, std::move(memory))),
      scanner_(db(), {}) {
  if (db().GetDBOptions().create_if_missing) written_.emplace(database_->memory().budget());
}

rocksdb::DB& RocksTier::db() const { return database_->db(); }

bool RocksTier::MayHave(std::string_view prefix) const {
  return !written_ || prefix.size() < kTierPrefixSize || written_->MayHave(prefix);
}

void RocksTier::Scan(std::string_view prefix, std::string_view from, const Visit& visit) {
  if (!MayHave(prefix)) return;
  EndRun();
  scanner_.Scan(prefix, from, visit);
  if (++scans_ % kScansPerIterator == 0) {
    scanner_.Reset();
    database_->memory().Charge();
  }
}

void RocksTier::Get(std::span<const std::string_view> keys, const Found& found) {
  EndRun();
  std::array<rocksdb::Slice, kKeysPerLookup> slices;
  std::array<rocksdb::PinnableSlice, kKeysPerLookup> values;
  std::array<rocksdb::Status, kKeysPerLookup> statuses;
  std::array<size_t, kKeysPerLookup> positions{};
  for (size_t next = 0; next < keys.size();) {
    size_t count = 0;
    for (; next < keys.size() && count < kKeysPerLookup; ++next) {
      if (!MayHave(keys[next])) continue;
      positions[count] = next;
      slices[count++] = keys[next];
    }
    db().MultiGet({}, db().DefaultColumnFamily(), count, slices.data(), values.data(),
                  statuses.data());
    for (size_t i = 0; i < count; ++i) {
      if (statuses[i].IsNotFound()) continue;
      Require(statuses[i], "read");
      found(positions[i], values[i].ToStringView());
      values[i].Reset();
    }
  }
  database_->memory().Charge();
}

void RocksTier::Write(std::span<const TierChange> changes, TierWrite extent) {
  if (changes.empty()) return;
  scanner_.Reset();
  if (run_ && !run_->IsBefore(changes.front().key)) EndRun();
  size_t size = 0;
  for (const TierChange& change : changes) {
    size += change.key.size() + change.value.size();
    if (written_) written_->Add(change.key);
  }
  const size_t most = std::min(kMaxBufferedWrite, database_->memory().write_buffer_size() / 2);
  if (!run_ && (extent == TierWrite::kPart || size > most)) run_.emplace(db());
  if (run_) {
    run_->Append(changes);
  } else {
    WriteToBuffer(changes);
  }
  database_->memory().Charge();
}

void RocksTier::WriteToBuffer(std::span<const TierChange> changes) {
  rocksdb::WriteBatch batch;
  for (const auto& [kind, key, value] : changes) {
    Require(kind == TierChange::Kind::kPut   ? batch.Put(key, value)
            : kind == TierChange::Kind::kAdd ? batch.Merge(key, value)
                                             : batch.Delete(key),
            "write");
  }
  Require(db().Write(Unlogged(), &batch), "write");
}

void RocksTier::EndRun() {
  if (!run_) return;
  run_->Ingest();
  run_.reset();
}

std::unique_ptr<TierReader> RocksTier::Freeze() {
  EndRun();
  return std::make_unique<Frozen>(database_);
}

// A file that no compaction reaches is rewritten once all its records may have expired.
void RocksTier::Expire(uint16_t table, int64_t ttl) {
  database_->expiry().Set(table, ttl);
  const uint64_t seconds = std::max<uint64_t>(ttl / 1000, kMinSecondsBetweenExpiries);
  if (seconds < db().GetOptions().periodic_compaction_seconds) {
    Require(db().SetOptions({{"periodic_compaction_seconds", std::to_string(seconds)}}),
            "schedule compactions");
  }
}

void RocksTier::Checkpoint(const std::string& folder) {
  EndRun();
  scanner_.Reset();
  rocksdb::Checkpoint* created = nullptr;
  Require(rocksdb::Checkpoint::Create(&db(), &created), "take a checkpoint");
  Require(std::unique_ptr<rocksdb::Checkpoint>(created)->CreateCheckpoint(folder),
          "take a checkpoint");
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() == ".log" ||
        file.path().filename().string().starts_with("OPTIONS")) {
      std::filesystem::remove(file);  // Opening needs neither the empty log nor the options.
    }
  }
  database_->memory().Charge();
}

void RocksTier::KeepKeyGroups(uint32_t first, uint32_t last) {
  EndRun();
  scanner_.Reset();
  if (first > 0) DeleteKeyGroups(0, first);
  DeleteKeyGroups(last + 1, kCatalogKeyGroup);
}

void RocksTier::DeleteKeyGroups(uint32_t first, uint32_t end) {
  const std::string from = TierGroupPrefix(first);
  const std::string to = TierGroupPrefix(end);
  const rocksdb::Slice from_slice = from;
  const rocksdb::Slice to_slice = to;
  rocksdb::ColumnFamilyHandle* all = db().DefaultColumnFamily();
  Require(DeleteFilesInRange(&db(), all, &from_slice, &to_slice, /*include_end=*/false), "delete");
  Require(db().DeleteRange(Unlogged(), all, from_slice, to_slice), "delete");
}

}  // namespace millrace
