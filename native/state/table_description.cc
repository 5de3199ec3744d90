#include "state/table_description.h"

#include <algorithm>
#include <array>

#include "state/record_reader.h"

namespace millrace {
namespace {

std::string FirstLine(const std::string& text) { return text.substr(0, text.find('\n')); }

// The line of `text` that holds position `at`.
std::string LineAt(const std::string& text, size_t at) {
  return FirstLine(text.substr(at == 0 ? 0 : text.rfind('\n', at - 1) + 1));
}

}  // namespace

std::string_view NameOf(FlinkStateKind kind) {
  static constexpr std::array kNames = {"value", "list", "map", "timers"};
  return kNames.at(static_cast<size_t>(kind));
}

std::string Describe(const DeclaredTable& table) {
  const TableSchema& schema = table.schema;
  return schema.name + "\nstate: " + std::string(NameOf(schema.kind)) +
         "\nkey: " + schema.key.ToString() +
         "\nnamespace: " + (schema.has_namespace ? "BIGINT" : "void") +
         "\nmap key: " + (schema.map_key ? schema.map_key->ToString() : "none") +
         "\nvalue: " + schema.value.ToString() + "\nrecords: " + std::string(table.record_kind) +
         "\nencoding: " + schema.encoding +
         "\nfixed bytes: " + std::to_string(schema.shape.fixed_size) +
         "\nblobs: " + std::to_string(schema.shape.blob_count) + "\n";
}

size_t MatchDescription(const std::string& description, std::span<const DeclaredTable> tables,
                        const RecordReader& in) {
  const std::string name = FirstLine(description);
  for (size_t i = 0; i < tables.size(); ++i) {
    if (tables[i].schema.name != name) continue;
    const std::string declared = Describe(tables[i]);
    if (declared == description) return i;
    const size_t at = std::ranges::mismatch(declared, description).in1 - declared.begin();
    in.Refuse("has table '" + name + "' with '" + LineAt(description, at) +
              "', where this query has '" + LineAt(declared, at) + "'");
  }
  in.Refuse("has table '" + name + "', which this operator does not have");
}

}  // namespace millrace
