// A number per key, such as a count or the time of a timer. Flink counterpart: ValueState<Long>.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "state/state_registry.h"

namespace millrace {

class LongState {
 public:
  void Declare(StateRegistry& state, std::string name, const Type& key, int64_t ttl = 0) {
    table_ = &state.AddValueTable({.name = std::move(name),
                                   .key = key,
                                   .value = Type::Of(TypeId::kBigInt),
                                   .shape = {.fixed_size = sizeof(int64_t)},
                                   .encoding = "value",
                                   .ttl = ttl,
                                   .mirror = {.value = Serializer::Scalar(TypeId::kBigInt)}});
  }

  // As in KeyedTable.
  std::span<KeyEntry*> Probe(std::span<const Key> keys, Arena& arena) {
    return table_->Probe(keys, {}, arena);
  }
  KeyEntry* ProbeOne(const Key& key) { return table_->ProbeOne(key); }

  std::optional<int64_t> Get(const KeyEntry* entry) const {
    return table_->Has(entry) ? std::optional(Load<int64_t>(table_->Read(entry))) : std::nullopt;
  }
  void Set(KeyEntry* entry, int64_t value) { Store(table_->Write(entry), value); }
  void Clear(KeyEntry* entry) {
    if (table_->Has(entry)) table_->Remove(entry);
  }

 private:
  ValueTable* table_ = nullptr;
};

}  // namespace millrace
