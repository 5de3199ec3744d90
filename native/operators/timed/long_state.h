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

  // Counts the rows of each key, and returns for each row how many of its key came before it.
  std::span<int64_t> CountRows(std::span<const Key> keys, Arena& arena) {
    const std::span<KeyEntry*> entries = Probe(keys, arena);
    const std::span counts(arena.Allocate<int64_t>(keys.size()), keys.size());
    for (size_t row = 0; row < keys.size(); ++row) {
      counts[row] = Get(entries[row]).value_or(0);
      Set(entries[row], counts[row] + 1);
    }
    return counts;
  }

 private:
  ValueTable* table_ = nullptr;
};

}  // namespace millrace
