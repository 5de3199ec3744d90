// The record by which a tier names its tables, so that it can be read without an operator
// (docs/checkpoint-format.md). A table's position in it is the table's number in the keys.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "state/tier.h"

namespace millrace {

struct TierTable {
  std::string description;
  std::string record_kind;
  bool has_namespace = false;
};

// None for an empty tier. Throws if the catalog is damaged, newer, or of another max parallelism.
std::vector<TierTable> ReadTierCatalog(TierReader& tier, uint32_t max_parallelism);
void WriteTierCatalog(const std::vector<TierTable>& tables, uint32_t max_parallelism, Tier& tier);

// Throws an IOException that names the `problem`, such as "is corrupt".
[[noreturn]] void RefuseTier(const std::string& problem);

}  // namespace millrace
