#include "state/table_description.h"

#include <algorithm>
#include <array>

#include "core/errors.h"

namespace millrace {
namespace {

constexpr std::string_view kAnyTtl = "ttl: yes\n";

std::string FirstLine(const std::string& text) { return text.substr(0, text.find('\n')); }

// The line of `text` that holds position `at`.
std::string LineAt(const std::string& text, size_t at) {
  return FirstLine(text.substr(at == 0 ? 0 : text.rfind('\n', at - 1) + 1));
}

std::string NamespaceLine(const TableSchema& schema) {
  static constexpr std::array kNames = {"BIGINT", "count window", "time window", "session"};
  if (!schema.has_namespace) return "void";
  const NamespaceForm& form = schema.namespace_form;
  return kNames.at(static_cast<size_t>(form.kind)) +
         (form.size == 0 ? "" : " of " + std::to_string(form.size) + " ms");
}

std::string TtlLine(const TableSchema& schema) {
  if (schema.ttl == 0) return "";
  return schema.is_ttl_fixed ? "ttl: " + std::to_string(schema.ttl) + "\n" : std::string(kAnyTtl);
}

std::string_view TtlLineOf(std::string_view description) {
  const size_t before = description.rfind("\nttl: ");
  const bool is_last =
      before != description.npos && description.find('\n', before + 1) == description.size() - 1;
  return is_last ? description.substr(before + 1) : "";
}

std::string WithoutTtl(std::string description) {
  description.resize(description.size() - TtlLineOf(description).size());
  return description;
}

// Early snapshots do not give the length of a fixed TTL, and are taken to have the same.
bool AcceptsTtl(const TableSchema& schema, std::string_view stored) {
  return !schema.is_ttl_fixed || stored == TtlLine(schema) ||
         (schema.ttl != 0 && stored == kAnyTtl);
}

}  // namespace

std::string_view NameOf(FlinkStateKind kind) {
  static constexpr std::array kNames = {"value", "list", "map", "timers", "reducing"};
  return kNames.at(static_cast<size_t>(kind));
}

std::string Describe(const DeclaredTable& table) {
  const TableSchema& schema = table.schema;
  return schema.name + "\nstate: " + std::string(NameOf(schema.kind)) +
         "\nkey: " + schema.key.ToString() + "\nnamespace: " + NamespaceLine(schema) +
         "\nmap key: " + (schema.map_key ? schema.map_key->ToString() : "none") +
         "\nvalue: " + schema.value.ToString() + "\nrecords: " + std::string(table.record_kind) +
         "\nencoding: " + schema.encoding +
         "\nfixed bytes: " + std::to_string(schema.shape.fixed_size) +
         "\nblobs: " + std::to_string(schema.shape.blob_count) + "\n" + TtlLine(schema);
}

bool HasTtl(std::string_view description) { return !TtlLineOf(description).empty(); }

size_t MatchDescription(const std::string& description, std::span<const DeclaredTable> tables,
                        const std::function<void(const std::string& problem)>& refuse) {
  const std::string stored = WithoutTtl(description);
  const std::string name = FirstLine(stored);
  for (size_t i = 0; i < tables.size(); ++i) {
    if (tables[i].schema.name != name) continue;
    if (!AcceptsTtl(tables[i].schema, TtlLineOf(description))) {
      refuse("was taken with another state TTL for table '" + name + "'. " +
             std::string(kHowToChangeTtl));
    }
    const std::string declared = WithoutTtl(Describe(tables[i]));
    if (declared == stored) return i;
    const size_t at = std::ranges::mismatch(declared, stored).in1 - declared.begin();
    refuse("has table '" + name + "' with '" + LineAt(stored, at) + "', where this query has '" +
           LineAt(declared, at) + "'");
  }
  refuse("has table '" + name + "', which this operator does not have");
  throw InternalError("a snapshot was not refused");
}

}  // namespace millrace
