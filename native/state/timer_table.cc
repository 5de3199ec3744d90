#include "state/timer_table.h"

#include <algorithm>
#include <utility>

#include "state/record_reader.h"
#include "state/snapshot_writer.h"

namespace millrace {
namespace {

constexpr size_t kValueSize = 8;

std::string_view KeyOf(const Member* timer) {
  return timer->key().substr(0, timer->key().size() - sizeof(int64_t));
}

int64_t NamespaceOf(const Member* timer) {
  return Load<int64_t>(timer->key().data() + KeyOf(timer).size());
}

}  // namespace

TimerTable::TimerTable(TableSchema schema, const TableContext& context)
    : Table(std::move(schema), context), node_memory_(context.pool), by_time_(&node_memory_) {}

Key TimerTable::Identify(const Key& key, int64_t name_space) {
  identity_.resize(key.size + sizeof(name_space));
  CopyBytes(identity_.data(), key.data, key.size);
  Store(identity_.data() + key.size, name_space);
  return Key::Of(identity_);
}

void TimerTable::Register(const Key& key, int64_t name_space, int64_t time) {
  const Key identity = Identify(key, name_space);
  auto place = by_time_.lower_bound(time);
  const bool has_time = place != by_time_.end() && place->first == time;
  if (has_time && place->second.Find(identity) != nullptr) return;
  const uint32_t key_group = key_groups().Of(key.bytes());
  if (!has_time) place = by_time_.try_emplace(place, time);
  Member* timer = MemberSet::NewMember(identity.bytes(), kValueSize, pool());
  Store(MemberSet::ValueOf(timer), key_group);
  place->second.Add(timer, identity.hash, pool());
}

void TimerTable::Delete(const Key& key, int64_t name_space, int64_t time) {
  const auto place = by_time_.find(time);
  if (place == by_time_.end()) return;
  MemberSet& timers = place->second;
  const Member* timer = timers.Find(Identify(key, name_space));
  if (timer == nullptr) return;
  timers.Remove(timer, pool());
  MemberSet::RetireMember(timer, kValueSize, pool());
  if (timers.size() == 0) by_time_.erase(place);
}

std::optional<int64_t> TimerTable::NextTime() const {
  if (by_time_.empty()) return std::nullopt;
  return by_time_.begin()->first;
}

DueTimers TimerTable::PopDue(int64_t now, uint32_t limit, Arena& arena) {
  if (by_time_.empty() || by_time_.begin()->first > now) return {};
  auto& [time, timers] = *by_time_.begin();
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
    timers.Remove(timer, pool());
    MemberSet::RetireMember(timer, kValueSize, pool());
  }
  if (timers.size() == 0) by_time_.erase(by_time_.begin());
  return due;
}

void TimerTable::Save(SnapshotWriter& out) const {
  for (const auto& [time, timers] : by_time_) {
    for (const Member* timer : timers.members()) {
      RecordWriter& record = out.Records(Load<uint32_t>(MemberSet::ValueOf(timer)));
      record.WriteBytes(KeyOf(timer));
      if (schema().has_namespace) record.WriteLong(NamespaceOf(timer));
      record.WriteLong(time);
    }
  }
}

void TimerTable::Restore(RecordReader& in) {
  const std::string key = in.ReadKey();
  const int64_t name_space = schema().has_namespace ? in.ReadLong() : 0;
  Register(Key::Of(key), name_space, in.ReadLong());
}

}  // namespace millrace
