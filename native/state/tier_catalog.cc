#include "state/tier_catalog.h"

#include <array>
#include <optional>

#include "core/errors.h"
#include "state/snapshot_format.h"
#include "state/tier_key.h"

namespace millrace {

void RefuseTier(const std::string& problem) {
  throw UserError("java.io.IOException", "The Millrace snapshot " + problem + ".");
}

std::vector<TierTable> ReadTierCatalog(TierReader& tier, uint32_t max_parallelism) {
  std::optional<std::string> record;
  tier.Scan(kTierCatalogKey, kTierCatalogKey, [&](std::string_view, std::string_view value) {
    record = value;
    return false;
  });
  if (!record) return {};
  std::string_view unread = *record;
  const auto take = [&](size_t size) {
    if (size > unread.size()) RefuseTier("is corrupt: its list of tables is cut short");
    unread.remove_prefix(size);
    return std::string_view(unread.data() - size, size);
  };
  const auto take_word = [&] { return Load<uint32_t>(take(4).data()); };
  if (const uint32_t version = take_word(); version > kSnapshotVersion) {
    RefuseTier(NewerVersionProblem(version));
  }
  if (const uint32_t stored = take_word(); stored != max_parallelism) {
    RefuseTier(OtherMaxParallelismProblem(stored, max_parallelism));
  }
  std::vector<TierTable> tables;
  while (!unread.empty()) {
    TierTable& table = tables.emplace_back();
    table.description = take(take_word());
    table.record_kind = take(take_word());
    table.has_namespace = take_word() != 0;
  }
  return tables;
}

void WriteTierCatalog(const std::vector<TierTable>& tables, uint32_t max_parallelism, Tier& tier) {
  MILLRACE_CHECK(tables.size() <= 1U << 16, "an operator has more than 65,536 tables");
  std::string record;
  AppendWord(std::array{kSnapshotVersion, max_parallelism}, record);
  for (const TierTable& table : tables) {
    AppendBytes(table.description, record);
    AppendBytes(table.record_kind, record);
    AppendWord<uint32_t>(table.has_namespace ? 1 : 0, record);
  }
  const TierChange change{TierChange::Kind::kPut, kTierCatalogKey, record};
  tier.Write({&change, 1}, TierWrite::kWhole);
}

}  // namespace millrace
