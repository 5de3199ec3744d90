#include "state/state_store.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/errors.h"
#include "state/heap_trim.h"
#include "state/memory_snapshot.h"
#include "state/record_reader.h"
#include "state/tier_catalog.h"
#include "state/tier_snapshot.h"

namespace millrace {
namespace {

constexpr uint32_t kLargestMaxParallelism = 1 << 15;

// A checkpoint waits for all changes to be written, so no more than these are held back.
constexpr size_t kMostChangedEntries = size_t{512} << 10;
constexpr size_t kMostChangedBytes = size_t{128} << 20;
// What the tier is handed, or asked for, at a time: this part of the store's share of the budget.
constexpr size_t kTransfersPerShare = 16;
constexpr size_t kLongestTransfer = size_t{32} << 20;

constexpr size_t kBytesPerRestoredBatch = size_t{256} << 10;

}  // namespace

StateStore::StateStore(uint32_t first_key_group, uint32_t last_key_group, uint32_t max_parallelism)
    : StateRegistry({first_key_group, last_key_group, max_parallelism}) {
  MILLRACE_CHECK(first_key_group <= last_key_group && last_key_group < max_parallelism &&
                     max_parallelism <= kLargestMaxParallelism,
                 "the key groups are not a range within the max parallelism");
}

StateStore::~StateStore() {
  if (context().capture) context().capture->Finish();
}

void StateStore::SetBudget(std::shared_ptr<MemoryBudget> budget, TierFactory open_tier) {
  account_.emplace(std::move(budget), MemoryAccount::Use::kCache);
  open_tier_ = std::move(open_tier);
  UpdateAccount();
}

void StateStore::UseTier(std::shared_ptr<Tier> tier) {
  FinishCapture();
  const uint32_t max_parallelism = context().key_groups.max_parallelism;
  std::vector<TierTable> catalog = ReadTierCatalog(*tier, max_parallelism);
  const size_t known = catalog.size();
  const std::vector<DeclaredTable> declared = DeclaredTables();
  std::vector<std::optional<size_t>> ids(declared.size());
  for (size_t id = 0; id < known; ++id) {
    const std::string& description = catalog[id].description;
    const size_t match = MatchDescription(description, declared, RefuseTier);
    if (HasTtl(description) != (declared[match].schema.ttl != 0)) {
      RefuseTier("was taken with state TTL switched the other way for table '" +
                 declared[match].schema.name + "'. " + std::string(kHowToChangeTtl));
    }
    ids[match] = id;
  }
  bool has_changed = false;
  for (size_t i = 0; i < declared.size(); ++i) {
    const TableSchema& schema = declared[i].schema;
    const size_t id = ids[i].value_or(catalog.size());
    if (id >= known) catalog.emplace_back();
    if (std::string description = Describe(declared[i]); description != catalog[id].description) {
      catalog[id] = {std::move(description), std::string(declared[i].record_kind),
                     schema.has_namespace};
      has_changed = true;
    }
    Table& table = *tables()[i];
    table.tier_id_ = static_cast<uint16_t>(id);
    table.BeginCaching(id < known);
    if (schema.ttl != 0) tier->Expire(table.tier_id_, schema.ttl);
  }
  if (has_changed) WriteTierCatalog(catalog, max_parallelism, *tier);
  context().tier = std::make_unique<BufferedTier>(std::move(tier), context().statistics);
  UpdateAccount();
}

void StateStore::UpdateAccount() {
  BufferedTier* tier = context().tier.get();
  if (account_) account_->Set(context().pool->touched_bytes());
  if (tier == nullptr) return;
  const size_t share = account_ ? account_->fair_share() : std::numeric_limits<size_t>::max();
  const size_t transfer = std::min(share / kTransfersPerShare, kLongestTransfer);
  tier->set_capacity(transfer);
  // While there is room, a hot key is read once and stays.
  context().read_allowance = std::max(transfer, account_ ? account_->spare_share() / 2 : 0);
}

void StateStore::Tend() {
  if (context().capture && context().capture->is_finished()) FinishCapture();
  UpdateAccount();
  if (account_ && account_->MustShrink()) {
    if (!context().tier) UseTier(open_tier_());
    WriteChanges();
    DropCache();
  } else if (context().tier &&
             (context().changed_entries > kMostChangedEntries ||
              context().pool->touched_bytes() > bytes_at_write_back_ + kMostChangedBytes)) {
    WriteChanges();
  }
}

// Key groups are the tier's first order, so a write-back of any size makes one sorted run.
void StateStore::WriteChanges() {
  BufferedTier& tier = *context().tier;
  const KeyGroups& groups = context().key_groups;
  tier.Commit();
  for (const auto& table : tables()) table->BeginWriteBack();
  for (uint32_t key_group = groups.first; key_group <= groups.last; ++key_group) {
    for (const auto& table : tables()) table->WriteBack(key_group);
    tier.EndKeyGroup();
  }
  tier.Commit();
  context().changed_entries = 0;
  bytes_at_write_back_ = context().pool->touched_bytes();
}

void StateStore::DropCache() {
  for (const auto& table : tables()) table->Forget();
  // A snapshot may keep the pool alive.
  if (context().pool.use_count() > 1) context().pool->ChargeUntilFreed(account_->budget());
  context().pool = std::make_shared<MemoryPool>();
  bytes_at_write_back_ = 0;
  UpdateAccount();
  TrimHeap();
}

void StateStore::WriteBack() {
  for (const auto& table : tables()) table->CatchUpOnExpiry();
  EndBatch();
  WriteChanges();
}

std::unique_ptr<Snapshot> StateStore::TakeSnapshot() {
  FinishCapture();
  for (const auto& table : tables()) table->CatchUpOnExpiry();
  EndBatch();
  if (context().tier) {
    WriteChanges();
    ExpiryTimes expired;
    for (const auto& table : tables()) {
      if (table->has_ttl()) expired[table->tier_id_] = context().now - table->schema().ttl;
    }
    return SnapshotOfTier(context().tier->Commit().Freeze(), context().key_groups,
                          std::move(expired));
  }
  auto snapshot = std::make_unique<MemorySnapshot>(context().key_groups, context().pool,
                                                   account_ ? account_->budget() : nullptr);
  context().capture = snapshot->BeginCapture([this] {
    return std::ranges::all_of(tables(), [](const auto& table) { return table->ContinueSave(); });
  });
  for (const auto& table : tables()) {
    if (table->empty()) continue;
    table->BeginSave(snapshot->AddTable(Describe({table->schema(), table->record_kind()})));
  }
  return snapshot;
}

void StateStore::FinishCapture() {
  if (!context().capture) return;
  context().capture->Finish();
  context().capture->RethrowFailure();
  context().capture.reset();
}

void StateStore::RestoreKeyGroup(uint32_t key_group, ByteSource& source) {
  RecordReader in(source, key_group, context().key_groups.max_parallelism);
  const std::vector<DeclaredTable> declared = DeclaredTables();
  const auto refuse = [&](const std::string& problem) { in.Refuse(problem); };
  size_t batch_start = 0;
  const Table::EndBatchCall end_batch = [&] {
    EndBatch();
    batch_start = in.bytes_read();
  };
  while (const auto description = in.NextTable()) {
    Table& table = *tables()[MatchDescription(*description, declared, refuse)];
    in.set_has_stamps(HasTtl(*description));
    while (in.HasRecords()) {
      table.Restore(in, end_batch);
      if (in.bytes_read() > batch_start + kBytesPerRestoredBatch) end_batch();
    }
    end_batch();
  }
}

std::vector<DeclaredTable> StateStore::DeclaredTables() const {
  std::vector<DeclaredTable> declared;
  for (const auto& table : tables()) declared.push_back({table->schema(), table->record_kind()});
  return declared;
}

}  // namespace millrace
