// All that converting an operator's state takes, as JSON that each snapshot carries
// (docs/checkpoint-format.md). The host reads it too, and builds Flink's serializers from it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.h"
#include "state/table_description.h"

namespace millrace {

enum class RecordKind : uint8_t { kValue, kMap, kMultiset, kList, kTimer };

struct MirroredTable {
  bool is_derived() const { return states.empty(); }
  // These two require that it is not.
  const std::string& name() const { return states.front().name; }
  bool is_declared() const {
    return records == RecordKind::kTimer || states.front().value.kind != Serializer::Kind::kNone;
  }

  std::string description;
  RecordKind records = RecordKind::kValue;
  Type key;
  bool has_namespace = false;
  NamespaceForm namespace_form;
  bool has_ttl = false;
  ValueShape shape;  // A list's element is one blob.
  std::string mapping;
  Json arguments;
  // The table's own, then its companions. Flink's states are numbered across all tables.
  std::vector<FlinkState> states;
  uint32_t first_state = 0;
};

std::string WriteManifest(std::span<const DeclaredTable> tables);
std::vector<MirroredTable> ParseManifest(std::string_view manifest);

}  // namespace millrace
