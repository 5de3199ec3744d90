#include "operators/aggregate/opaque_states.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/errors.h"
#include "core/pick.h"
#include "operators/numbering.h"

namespace millrace {

std::string ListElementKey(uint64_t number) {
  std::string key(sizeof(number), '\0');
  Store(key.data(), __builtin_bswap64(number));
  return key;
}

std::string ListLengthValue(uint64_t length) {
  return {reinterpret_cast<const char*>(&length), sizeof(length)};
}

TableSchema SchemaOf(const OpaqueStateSpec& spec, const Type& key, int64_t ttl,
                     bool has_namespace) {
  TableSchema schema{.name = spec.name,
                     .kind = spec.kind,
                     .key = key,
                     .has_namespace = has_namespace,
                     .map_key = spec.map_key,
                     .value = spec.value,
                     .shape = {.blob_count = 1},
                     .encoding = "serialized " + spec.summary,
                     .ttl = ttl,
                     .mirror = {.value = Serializer::Opaque()}};
  if (spec.kind == FlinkStateKind::kMap) schema.mirror.map_key = Serializer::Opaque();
  if (spec.kind == FlinkStateKind::kList) schema.mirror.mapping = kOpaqueListMapping;
  return schema;
}

void OpaqueStates::Declare(StateRegistry& registry, std::span<const OpaqueStateSpec> specs,
                           const Type& key, int64_t ttl, bool has_namespace) {
  for (const OpaqueStateSpec& spec : specs) {
    TableSchema schema = SchemaOf(spec, key, ttl, has_namespace);
    if (spec.kind == FlinkStateKind::kValue) {
      states_.push_back({.values = &registry.AddValueTable(std::move(schema))});
    } else {
      states_.push_back({.maps = &registry.AddSortedMapTable(std::move(schema))});
    }
  }
}

std::span<uint32_t> OpaqueStates::Begin(std::span<const Key> keys, Arena& arena) {
  MILLRACE_CHECK(!states_.empty() && states_[0].values != nullptr, "the first state is no value");
  const std::span<KeyEntry*> entries = states_[0].values->Probe(keys, {}, arena);
  const Numbering numbering = Numbering::Of(entries, arena);
  SetPlaces(0, {Pick(keys, numbering.first_rows, arena)});
  std::ranges::copy(Pick(entries, numbering.first_rows, arena), states_[0].entries.begin());
  return numbering.numbers;
}

void OpaqueStates::SetPlaces(uint32_t first, Places places) {
  keys_.resize(first);
  keys_.insert(keys_.end(), places.keys.begin(), places.keys.end());
  namespaces_.resize(first);
  namespaces_.insert(namespaces_.end(), places.namespaces.begin(), places.namespaces.end());
  namespaces_.resize(keys_.size());
  for (State& state : states_) {
    state.entries.resize(first);
    state.entries.resize(keys_.size());
  }
}

OpaqueStates::Found OpaqueStates::Find(Place place) {
  MILLRACE_CHECK(place.state < states_.size() && place.group < keys_.size(),
                 "there is no such state or group");
  State& state = states_[place.state];
  KeyEntry*& entry = state.entries[place.group];
  if (entry == nullptr) {
    const Key& key = keys_[place.group];
    const int64_t name_space = namespaces_[place.group];
    entry = state.values != nullptr ? state.values->ProbeOne(key, name_space)
                                    : state.maps->ProbeOne(key, name_space);
  }
  return {state.values, state.maps, entry};
}

std::optional<std::string_view> OpaqueStates::Get(Place place, std::string_view map_key) {
  const auto [values, maps, entry] = Find(place);
  if (values != nullptr) {
    return values->Has(entry) ? std::optional(values->ReadBlob(entry)) : std::nullopt;
  }
  const Member* member = maps->Get(entry, Key::Of(map_key));
  return member != nullptr ? std::optional(maps->ReadBlob(member)) : std::nullopt;
}

void OpaqueStates::Put(Place place, std::string_view map_key, std::string_view value) {
  const Found found = Find(place);
  if (found.values != nullptr) return void(found.values->WriteBlob(found.entry, 0, value));
  const auto put = [&](std::string_view key, std::string_view bytes) {
    Member* member = found.maps->AddToReplace(found.entry, Key::Of(key));
    found.maps->WriteBlob(found.entry, member, 0, bytes);
  };
  if (found.maps->schema().kind == FlinkStateKind::kMap) return put(map_key, value);

  const std::optional<std::string_view> stored = Get(place, kListLengthKey);
  MILLRACE_CHECK(!stored || stored->size() == sizeof(uint64_t), "a list's length is corrupt");
  const uint64_t length = stored ? Load<uint64_t>(stored->data()) : 0;
  put(ListElementKey(length), value);
  put(kListLengthKey, ListLengthValue(length + 1));
}

void OpaqueStates::Remove(Place place, std::string_view map_key) {
  const auto [values, maps, entry] = Find(place);
  MILLRACE_CHECK(maps != nullptr, "the state is no map");
  if (Member* member = maps->Get(entry, Key::Of(map_key))) maps->Remove(entry, member);
}

void OpaqueStates::Clear(Place place) {
  const auto [values, maps, entry] = Find(place);
  if (values != nullptr) {
    if (values->Has(entry)) values->Remove(entry);
  } else if (maps->Has(entry)) {
    maps->Clear(entry);
  }
}

void OpaqueStates::ClearAll(uint32_t group) {
  for (uint32_t state = 0; state < states_.size(); ++state) Clear({state, group});
}

std::string_view OpaqueStates::Page(Place place, std::optional<std::string_view> after,
                                    uint32_t limit) {
  const auto [values, maps, entry] = Find(place);
  MILLRACE_CHECK(maps != nullptr, "the state is no map or list");
  // A list's length comes first. Only a walk from the very start keeps what it reads in the cache.
  const size_t skipped = !after && maps->schema().kind == FlinkStateKind::kList ? 1 : 0;
  if (maps->IsCrowded()) maps->Shed();
  maps->ReadFrom(entry, after ? std::string(*after) + '\0' : "", skipped + limit + 1, members_);
  if (skipped != 0 && !members_.empty() && members_.front()->key() == kListLengthKey) {
    members_.erase(members_.begin());
  }

  page_.clear();
  for (size_t i = 0; i < members_.size() && i < limit; ++i) {
    const std::string_view key = members_[i]->key();
    const std::string_view value = maps->ReadBlob(members_[i]);
    const std::array sizes = {static_cast<uint32_t>(key.size()),
                              static_cast<uint32_t>(value.size())};
    page_.append(reinterpret_cast<const char*>(sizes.data()), sizeof(sizes));
    page_.append(key).append(value);
  }
  if (members_.size() > limit) page_ += '\0';
  return page_;
}

}  // namespace millrace
