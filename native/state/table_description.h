// The text by which a snapshot names and describes a table (docs/checkpoint-format.md).
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "state/table_schema.h"

namespace millrace {

class RecordReader;

struct DeclaredTable {
  const TableSchema& schema;
  std::string_view record_kind;
};

std::string_view NameOf(FlinkStateKind kind);
std::string Describe(const DeclaredTable& table);

// Which of `tables` a snapshot's description stands for. If none, `in` refuses the snapshot.
size_t MatchDescription(const std::string& description, std::span<const DeclaredTable> tables,
                        const RecordReader& in);

}  // namespace millrace
