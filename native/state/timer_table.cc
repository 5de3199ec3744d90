#include "state/timer_table.h"

#include <algorithm>
#include <limits>

#include "state/record_reader.h"
#include "state/snapshot_writer.h"
#include "state/tier_key.h"

namespace millrace {
namespace {

constexpr size_t kValueSize = 8;
constexpr size_t kLongestPage = size_t{32} << 10;

std::string_view KeyOf(const Member* timer) {
  return timer->key().substr(0, timer->key().size() - sizeof(int64_t));
}

int64_t NamespaceOf(const Member* timer) {
  return Load<int64_t>(timer->key().data() + KeyOf(timer).size());
}

uint32_t GroupOf(const Member* timer) { return Load<uint32_t>(MemberSet::ValueOf(timer)); }

}  // namespace

TimerTable::TimerTable(TableSchema schema, TableContext& context)
    : Table(std::move(schema), context), node_memory_(context), by_time_(&node_memory_) {}

uint32_t TimerTable::KeyGroupOf(const Key& key) const {
  return key_groups().Of(key.bytes().substr(0, key.size - schema().namespace_form.key_suffix()));
}

Key TimerTable::Identify(const Key& key, int64_t name_space) {
  identity_.resize(key.size + sizeof(name_space));
  CopyBytes(identity_.data(), key.data, key.size);
  Store(identity_.data() + key.size, name_space);
  return Key::Of(identity_);
}

Member* TimerTable::Add(Moment& moment, const Key& identity, uint32_t key_group) {
  Member* timer = MemberSet::NewMember(identity.bytes(), kValueSize, pool());
  Store(MemberSet::ValueOf(timer), key_group);
  moment.timers.Add(timer, identity.hash, pool());
  return timer;
}

void TimerTable::Remove(Moment& moment, int64_t time, const Member* timer) {
  if (timer->is_stored_ != 0) Change(TierChange::Kind::kDelete, GroupOf(timer), time, timer->key());
  moment.timers.Remove(timer, pool());
  MemberSet::RetireMember(timer, kValueSize, pool());
}

void TimerTable::Register(const Key& key, int64_t name_space, int64_t time) {
  const Key identity = Identify(key, name_space);
  auto place = by_time_.lower_bound(time);
  const bool has_time = place != by_time_.end() && place->first == time;
  if (has_time && place->second.timers.Find(identity) != nullptr) return;
  const uint32_t key_group = KeyGroupOf(key);
  if (!has_time) place = by_time_.try_emplace(place, time);
  Member* timer = Add(place->second, identity, key_group);
  place->second.has_changes = true;
  if (IsUnread(key_group, time)) timer->is_stored_ = 1;
}

void TimerTable::Delete(const Key& key, int64_t name_space, int64_t time) {
  const Key identity = Identify(key, name_space);
  const auto place = by_time_.find(time);
  const Member* timer = place == by_time_.end() ? nullptr : place->second.timers.Find(identity);
  if (timer != nullptr) {
    Remove(place->second, time, timer);
    if (place->second.timers.size() == 0) by_time_.erase(place);
  } else if (!unread_groups_.empty()) {
    const uint32_t key_group = KeyGroupOf(key);
    if (IsUnread(key_group, time)) {
      Change(TierChange::Kind::kDelete, key_group, time, identity.bytes());
    }
  }
}

std::optional<int64_t> TimerTable::NextTime() {
  while (!unread_groups_.empty() &&
         (by_time_.empty() || unread_groups_.begin()->first < by_time_.begin()->first)) {
    ReadPage(unread_groups_.begin()->second);
  }
  if (by_time_.empty()) return std::nullopt;
  return by_time_.begin()->first;
}

DueTimers TimerTable::PopDue(int64_t now, uint32_t limit, Arena& arena) {
  if (!unread_groups_.empty() && unread_groups_.begin()->first <= now) NextTime();
  if (by_time_.empty() || by_time_.begin()->first > now) return {};
  auto& [time, moment] = *by_time_.begin();
  const MemberSet& timers = moment.timers;
  const size_t size = std::min(limit, timers.size());
  const DueTimers due{
      time, {arena.Allocate<Key>(size), size}, {arena.Allocate<int64_t>(size), size}};
  for (const Member* timer : timers.members().last(size)) __builtin_prefetch(timer);
  for (const Member* timer : timers.members().last(size)) {
    timers.index().PrefetchSlot(HashBytes(timer->key()));
  }
  for (size_t i = 0; i < size; ++i) {
    const Member* timer = timers.members().back();
    due.keys[i] = Key::Of(KeyOf(timer));
    due.namespaces[i] = NamespaceOf(timer);
    Remove(moment, time, timer);
  }
  if (timers.size() == 0) by_time_.erase(by_time_.begin());
  return due;
}

TimerBatch TimerTable::PopBatch(int64_t now, uint32_t limit, Arena& arena) {
  auto* keys = arena.Allocate<Key>(limit);
  auto* namespaces = arena.Allocate<int64_t>(limit);
  auto* times = arena.Allocate<int64_t>(limit);
  uint32_t size = 0;
  while (size < limit) {
    const DueTimers due = PopDue(now, limit - size, arena);
    if (due.keys.empty()) break;
    std::ranges::copy(due.keys, keys + size);
    std::ranges::copy(due.namespaces, namespaces + size);
    std::fill_n(times + size, due.keys.size(), due.time);
    size += static_cast<uint32_t>(due.keys.size());
  }
  return {{keys, size}, {namespaces, size}, {times, size}};
}

void TimerTable::BeginSave(SnapshotWriter& out) {
  for (const auto& [time, moment] : by_time_) {
    for (const Member* timer : moment.timers.members()) {
      RecordWriter& record = out.Records(GroupOf(timer));
      record.WriteBytes(KeyOf(timer));
      if (schema().has_namespace) record.WriteLong(NamespaceOf(timer));
      record.WriteLong(time);
    }
  }
}

void TimerTable::Restore(RecordReader& in, const EndBatchCall& /*end_batch*/) {
  const std::string key = in.ReadKey();
  const int64_t name_space = schema().has_namespace ? in.ReadLong() : 0;
  Register(Key::Of(key), name_space, in.ReadLong());
}

void TimerTable::Change(TierChange::Kind kind, uint32_t key_group, int64_t time,
                        std::string_view identity) {
  SetTierTimerKey(key_group, tier_id(), time, identity, tier_key_);
  tier().Change(kind, tier_key_);
}

bool TimerTable::IsUnread(uint32_t key_group, int64_t time) const {
  if (unread_groups_.empty()) return false;
  const std::string& from = unread_from_[key_group - key_groups().first];
  return !from.empty() && TierTimeOf(from) <= time;
}

void TimerTable::SetUnread(uint32_t key_group, std::string from) {
  std::string& unread = unread_from_[key_group - key_groups().first];
  if (!unread.empty()) unread_groups_.erase({TierTimeOf(unread), key_group});
  unread = std::move(from);
  if (!unread.empty()) unread_groups_.emplace(TierTimeOf(unread), key_group);
}

void TimerTable::Rewind(uint32_t key_group, int64_t time) {
  SetTierTimerKey(key_group, tier_id(), time, {}, tier_key_);
  const std::string& unread = unread_from_[key_group - key_groups().first];
  if (unread.empty() || tier_key_ < unread) SetUnread(key_group, tier_key_);
}

void TimerTable::ReadPage(uint32_t key_group) {
  const size_t limit = std::min(kLongestPage, context().read_allowance / key_groups().count());
  size_t size = 0;
  std::string next;
  tier().Scan(TierTablePrefix(key_group, tier_id()), unread_from_[key_group - key_groups().first],
              [&](std::string_view key, std::string_view /*value*/) {
                if (size > limit) {
                  next = key;
                  return false;
                }
                size += key.size() + sizeof(Moment);
                Moment& moment = by_time_[TierTimeOf(key)];
                const Key identity = Key::Of(key.substr(kTierHeaderEnd));
                Member* timer = moment.timers.Find(identity);
                if (timer == nullptr) timer = Add(moment, identity, key_group);
                timer->is_clean_ = timer->is_stored_ = 1;
                return true;
              });
  SetUnread(key_group, std::move(next));
}

void TimerTable::BeginCaching(bool tier_has_records) {
  unread_from_.resize(key_groups().count());
  unwritten_.resize(key_groups().count());
  if (!tier_has_records) return;
  for (uint32_t key_group = key_groups().first; key_group <= key_groups().last; ++key_group) {
    Rewind(key_group, std::numeric_limits<int64_t>::min());
  }
}

void TimerTable::BeginWriteBack() {
  for (auto& [time, moment] : by_time_) {
    if (!std::exchange(moment.has_changes, false)) continue;
    for (Member* timer : moment.timers.members()) {
      if (timer->is_clean_ != 0) continue;
      unwritten_[GroupOf(timer) - key_groups().first].emplace_back(time, timer);
      timer->is_clean_ = timer->is_stored_ = 1;
    }
  }
}

void TimerTable::WriteBack(uint32_t key_group) {
  for (const auto& [time, timer] : std::exchange(unwritten_[key_group - key_groups().first], {})) {
    Change(TierChange::Kind::kPut, key_group, time, timer->key());
  }
}

void TimerTable::Forget() {
  for (const auto& [time, moment] : by_time_) {
    for (const Member* timer : moment.timers.members()) Rewind(GroupOf(timer), time);
  }
  by_time_.clear();
}

}  // namespace millrace
