#include "state/tier_snapshot.h"

#include <optional>
#include <utility>
#include <vector>

#include "state/tier_catalog.h"
#include "state/tier_key.h"

namespace millrace {
namespace {

// How many bytes of records one scan gives.
constexpr size_t kRunSize = size_t{256} << 10;

// Turns the tier's records of one table, which come in order, into those of a section.
class RunWriter {
 public:
  RunWriter(const TierTable& table, std::string& to)
      : has_namespace_(table.has_namespace), append_(AppenderFor(table.record_kind)), to_(to) {}

  void Append(std::string_view key, std::string_view value) { (this->*append_)(key, value); }

 private:
  using Appender = void (RunWriter::*)(std::string_view, std::string_view);

  static Appender AppenderFor(std::string_view record_kind) {
    if (record_kind == "value") return &RunWriter::AppendValue;
    if (record_kind == "list") return &RunWriter::AppendListPart;
    if (record_kind == "timer") return &RunWriter::AppendTimer;
    return &RunWriter::AppendMember;
  }

  // In the tier, the key's size, the key and the namespace lie as they do in a section.
  std::string_view EntryOf(std::string_view key) const {
    return key.substr(kTierPrefixSize, TierEntrySize(key, has_namespace_) - kTierPrefixSize);
  }

  void AppendValue(std::string_view key, std::string_view value) {
    to_ += EntryOf(key);
    to_ += value;
  }

  // The record of a list's size comes before those of its rows.
  void AppendListPart(std::string_view key, std::string_view value) {
    if (key.size() == TierEntrySize(key, has_namespace_)) return AppendValue(key, value);
    AppendBytes(value, to_);
  }

  void AppendMember(std::string_view key, std::string_view value) {
    if (const std::string_view entry = EntryOf(key); entry != map_) {
      to_ += map_ = entry;
      count_at_ = to_.size();
      AppendWord<uint32_t>(0, to_);
    }
    Store(to_.data() + count_at_, Load<uint32_t>(to_.data() + count_at_) + 1);
    AppendBytes(key.substr(kTierPrefixSize + map_.size()), to_);
    to_ += value;
  }

  void AppendTimer(std::string_view key, std::string_view /*value*/) {
    const size_t name_space = key.size() - sizeof(int64_t);
    AppendBytes(key.substr(kTierHeaderEnd, name_space - kTierHeaderEnd), to_);
    if (has_namespace_) to_ += key.substr(name_space);
    AppendWord(TierTimeOf(key), to_);
  }

  const bool has_namespace_;
  const Appender append_;
  std::string& to_;
  std::string map_;  // Whose record is open.
  size_t count_at_ = 0;
};

class TierSnapshot final : public Snapshot {
 public:
  TierSnapshot(std::unique_ptr<TierReader> tier, KeyGroups key_groups, ExpiryTimes expired)
      : Snapshot(key_groups),
        expired_(std::move(expired)),
        tier_(std::move(tier)),
        tables_(ReadTierCatalog(*tier_, key_groups.max_parallelism)) {}

  bool empty() const override {
    const std::string first = FirstKey("", TierGroupPrefix(key_groups().first));
    return first.empty() || first >= TierGroupPrefix(key_groups().last + 1);
  }

 private:
  void Scan(std::string_view prefix, std::string_view from, const TierReader::Visit& visit) const {
    tier_->Scan(prefix, from, [&](std::string_view key, std::string_view value) {
      const auto expired = expired_.find(TierTableOf(key));
      return (expired != expired_.end() && Load<int64_t>(value.data()) <= expired->second) ||
             visit(key, value);
    });
  }

  // Or empty, if there is none.
  std::string FirstKey(std::string_view prefix, std::string_view from) const {
    std::string first;
    Scan(prefix, from, [&](std::string_view key, std::string_view /*value*/) {
      first = key;
      return false;
    });
    return first;
  }

  void BeginSection(uint32_t key_group) override {
    prefix_ = TierGroupPrefix(key_group);
    next_key_ = FirstKey(prefix_, prefix_);
    table_.reset();
  }

  FrameKind AppendPayload(std::string& frame) override {
    if (unread_.empty()) {
      if (next_key_.empty()) return FrameKind::kEnd;
      const uint16_t table = TierTableOf(next_key_);
      if (table >= tables_.size()) RefuseTier("is corrupt: it has records of no table");
      if (std::exchange(table_, table) != table) {
        frame += tables_[table].description;
        return FrameKind::kTable;
      }
      ReadRun(table);
    }
    const std::string_view payload = unread_.substr(0, kRecordsPerFrame);
    unread_.remove_prefix(payload.size());
    frame += payload;
    return FrameKind::kRecords;
  }

  void ReadRun(uint16_t table) {
    run_.clear();
    RunWriter writer(tables_[table], run_);
    const std::string from = std::exchange(next_key_, {});
    Scan(prefix_, from, [&](std::string_view key, std::string_view value) {
      if (run_.size() >= kRunSize || TierTableOf(key) != table) {
        next_key_ = key;
        return false;
      }
      writer.Append(key, value);
      return true;
    });
    unread_ = run_;
  }

  const ExpiryTimes expired_;
  const std::unique_ptr<TierReader> tier_;
  const std::vector<TierTable> tables_;

  std::string prefix_;
  std::string next_key_;  // Empty at the section's end.
  std::optional<uint16_t> table_;
  std::string run_;
  std::string_view unread_;  // Of `run_`.
};

}  // namespace

std::unique_ptr<Snapshot> SnapshotOfTier(std::unique_ptr<TierReader> tier, KeyGroups key_groups,
                                         ExpiryTimes expired) {
  return std::make_unique<TierSnapshot>(std::move(tier), key_groups, std::move(expired));
}

}  // namespace millrace
