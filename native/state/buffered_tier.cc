#include "state/buffered_tier.h"

#include <algorithm>
#include <utility>

#include "state/tier_key.h"

namespace millrace {
namespace {

// The memory of a longer run goes back to the system.
constexpr size_t kLongestKeptRun = size_t{256} << 10;

}  // namespace

BufferedTier::BufferedTier(std::shared_ptr<Tier> tier, StateStatistics& statistics)
    : tier_(std::move(tier)), statistics_(statistics) {}

void BufferedTier::Change(TierChange::Kind kind, std::string_view key, std::string_view value) {
  static_assert(kTierPrefixSize == sizeof(Pending::prefix));
  char* bytes = arena_->Allocate<char>(key.size() + value.size());
  CopyBytes(bytes, key.data(), key.size());
  CopyBytes(bytes + key.size(), value.data(), value.size());
  pending_.push_back({.prefix = __builtin_bswap64(Load<uint64_t>(bytes)),
                      .bytes = bytes,
                      .key_size = static_cast<uint32_t>(key.size()),
                      .value_size = static_cast<uint32_t>(value.size()),
                      .sequence = static_cast<uint32_t>(pending_.size()),
                      .kind = kind});
  used_ += key.size() + value.size() + sizeof(Pending) + sizeof(TierChange);
  if (used_ > capacity_) Commit();
}

std::vector<TierChange> BufferedTier::Consolidate() {
  std::ranges::sort(pending_, [](const Pending& a, const Pending& b) {
    if (a.prefix != b.prefix) return a.prefix < b.prefix;
    const int order = a.key().compare(b.key());
    return order != 0 ? order < 0 : a.sequence < b.sequence;
  });
  std::vector<TierChange> changes;
  changes.reserve(pending_.size());
  const Pending* last = nullptr;
  for (Pending& next : pending_) {
    if (last != nullptr && last->prefix == next.prefix && last->key() == next.key()) {
      changes.pop_back();
      if (next.kind == TierChange::Kind::kAdd && last->kind == TierChange::Kind::kDelete) {
        next.kind = TierChange::Kind::kPut;
      } else if (next.kind == TierChange::Kind::kAdd) {
        next.kind = last->kind;
        Store(next.value(), Load<uint32_t>(last->value()) + Load<uint32_t>(next.value()));
      }
    }
    changes.push_back({next.kind, next.key(), {next.value(), next.value_size}});
    last = &next;
  }
  return changes;
}

Tier& BufferedTier::Commit() {
  WritePending(TierWrite::kWhole);
  return *tier_;
}

void BufferedTier::EndKeyGroup() {
  if (used_ > std::min(capacity_, kLongestKeptRun) / 2) WritePending(TierWrite::kPart);
}

void BufferedTier::WritePending(TierWrite extent) {
  if (pending_.empty()) return;
  tier_->Write(Consolidate(), extent);
  statistics_.spilled_bytes += used_ - pending_.size() * (sizeof(Pending) + sizeof(TierChange));
  if (std::exchange(used_, 0) > kLongestKeptRun) {
    arena_ = std::make_unique<Arena>();
    pending_ = std::vector<Pending>();
  } else {
    arena_->Reset();
    pending_.clear();
  }
}

void BufferedTier::Get(std::span<const std::string_view> keys, const Tier::Found& found) {
  if (keys.empty()) return;
  statistics_.misses += keys.size();
  Commit().Get(keys, found);
}

void BufferedTier::Scan(std::string_view prefix, std::string_view from,
                        const TierReader::Visit& visit) {
  ++statistics_.misses;
  Commit().Scan(prefix, from, visit);
}

}  // namespace millrace
