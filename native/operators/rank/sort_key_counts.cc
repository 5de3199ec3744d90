#include "operators/rank/sort_key_counts.h"

#include <utility>

namespace millrace {
namespace {

TableSchema Complete(TableSchema schema) {
  schema.ttl = ExtendTtl(schema.ttl, Lease::Margin(schema.ttl));
  schema.is_ttl_fixed = !schema.mirror.is_derived;  // A derived table is filled anew.
  schema.shape = SortKeyCounts::kShape;
  schema.encoding = "ordinal -> count,sort key";
  return schema;
}

bool IsHeader(const Member* member) { return member != nullptr && member->key()[0] == 0; }

}  // namespace

SortKeyCounts::SortKeyCounts(StateRegistry& state, TableSchema schema)
    : state_(state),
      ttl_(schema.ttl),
      table_(state.AddSortedMapTable(Complete(std::move(schema)))) {}

std::span<KeyEntry*> SortKeyCounts::Probe(std::span<const Key> keys, Host& host, Arena& arena) {
  host_ = &host;
  cutoffs_ = {};
  return table_.Probe(keys, {}, arena);
}

Member* SortKeyCounts::Header(KeyEntry* map, int64_t since) {
  Member* header = table_.Get(map, Key::Of(kHeaderKey));
  if (header == nullptr || ttl_ == 0) return header;
  const int64_t written = Load<Lease>(table_.ReadBlob(header).data()).written;
  return written < since || HasExpired(written, ttl_, state_.now()) ? nullptr : header;
}

Member* SortKeyCounts::Reset(KeyEntry* map) {
  table_.Clear(map);
  Member* header = table_.Add(map, Key::Of(kHeaderKey));
  if (ttl_ != 0) WriteLease(map, header, {state_.now(), state_.now()});
  return header;
}

void SortKeyCounts::Touch(KeyEntry* map) {
  Member* header = Header(map);
  if (header == nullptr) header = Reset(map);
  auto lease = Load<Lease>(table_.ReadBlob(header).data());
  if (lease.written == state_.now()) return;
  if (lease.Extend(ttl_, state_.now())) {
    for (Member* group = First(map); group != nullptr; group = Next(map, group)) {
      CheckCancelled();
      table_.Write(map, group);
    }
  }
  WriteLease(map, header, lease);
}

Member* SortKeyCounts::First(KeyEntry* map) {
  Member* first = table_.First(map);
  return IsHeader(first) ? Next(map, first) : first;
}

Member* SortKeyCounts::Last(KeyEntry* map) {
  Member* last = table_.Last(map);
  return IsHeader(last) ? nullptr : last;
}

std::optional<int64_t> SortKeyCounts::RowsBefore(KeyEntry* map, const Member* group,
                                                 int64_t limit) {
  if (limit < 0) return std::nullopt;
  Cutoff& cutoff = cutoffs_[MixHash(0, reinterpret_cast<uintptr_t>(map)) % cutoffs_.size()];
  if (cutoff.map == map && group->key() > cutoff.ordinal) return std::nullopt;
  int64_t rows = 0;
  for (Member* earlier = First(map); earlier != group; earlier = Next(map, earlier)) {
    CheckCancelled();
    rows += Count(earlier);
    if (rows > limit) {
      cutoff = {map, earlier->key()};
      return std::nullopt;
    }
  }
  if (cutoff.map == map) cutoff = {};
  return rows;
}

Member* SortKeyCounts::Add(KeyEntry* map, const Key& ordinal, std::string_view sort_key,
                           int64_t rows) {
  Member* group = table_.GetOrAdd(map, ordinal);
  if (Count(group) == 0) table_.WriteBlob(map, group, 0, sort_key);
  Change(map, group, rows);
  return group;
}

void SortKeyCounts::Subtract(KeyEntry* map, Member* group) {
  if (Count(group) == 1) {
    Remove(map, group);
  } else {
    Change(map, group, -1);
  }
}

void SortKeyCounts::WriteLease(KeyEntry* map, Member* header, const Lease& lease) {
  table_.WriteBlob(map, header, 0, {reinterpret_cast<const char*>(&lease), sizeof(lease)});
}

}  // namespace millrace
