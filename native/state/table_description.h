// The text by which a snapshot names and describes a table (docs/checkpoint-format.md).
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "state/table_schema.h"

namespace millrace {

struct DeclaredTable {
  const TableSchema& schema;
  std::string_view record_kind;
};

inline constexpr std::string_view kHowToChangeTtl =
    "To change it, restore from a canonical savepoint, which `millrace export` makes of a "
    "checkpoint";

std::string_view NameOf(FlinkStateKind kind);
std::string Describe(const DeclaredTable& table);

// Whether the described table's values start with the time of their last write.
bool HasTtl(std::string_view description);

// Which of `tables` a snapshot's description stands for, with any TTL that it accepts. If none,
// `refuse` must throw.
size_t MatchDescription(const std::string& description, std::span<const DeclaredTable> tables,
                        const std::function<void(const std::string& problem)>& refuse);

}  // namespace millrace
