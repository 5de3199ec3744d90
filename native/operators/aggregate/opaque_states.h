// Keyed states whose values, map keys and list elements are bytes that only the JVM understands:
// the accumulators and data views of aggregates that run there. Flink's serializers write them, so
// they are the bytes of Flink's savepoints.
// A map is in the order of its keys' bytes, as on Flink's RocksDB backend. A list is such a map
// from big-endian sequence numbers, so that its elements are stored, and expire, one by one.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/opaque_access.h"
#include "operators/aggregate/accumulator_set.h"

namespace millrace {

// A list's first member holds the next sequence number, so appending reads no element. It is
// written with each element, and so expires last.
inline constexpr std::string_view kListLengthKey = "";
std::string ListLengthValue(uint64_t length);
std::string ListElementKey(uint64_t number);

// Converts such a list to Flink's ListState and back.
inline constexpr std::string_view kOpaqueListMapping = "opaque list";

struct OpaqueStateSpec {
  std::string name;
  FlinkStateKind kind = FlinkStateKind::kValue;
  std::optional<Type> map_key = std::nullopt;
  Type value = {};
  std::string summary = {};  // Of the types. State with another one is not restored.
};

TableSchema SchemaOf(const OpaqueStateSpec& spec, const Type& key, int64_t ttl, bool has_namespace);

class OpaqueStates final : public OpaqueAccess {
 public:
  void Declare(StateRegistry& registry, std::span<const OpaqueStateSpec> specs, const Type& key,
               int64_t ttl, bool has_namespace = false);

  // Numbers the distinct `keys` in the order of their first rows, and returns each row's group.
  // The groups last until the registry's batch ends. Fetches their entries of the first state,
  // which must be a value.
  std::span<uint32_t> Begin(std::span<const Key> keys, Arena& arena);
  // Or: these become the groups from number `first` on, in place of any others.
  void SetPlaces(uint32_t first, Places places);

  std::optional<std::string_view> Get(Place place, std::string_view map_key) override;
  void Put(Place place, std::string_view map_key, std::string_view value) override;
  void Remove(Place place, std::string_view map_key) override;
  void Clear(Place place) override;
  std::string_view Page(Place place, std::optional<std::string_view> after,
                        uint32_t limit) override;
  void ClearAll(uint32_t group);

 private:
  struct State {
    ValueTable* values = nullptr;
    SortedMapTable* maps = nullptr;
    std::vector<KeyEntry*> entries = {};  // Of each group, or nullptr until it is needed.
  };

  struct Found {
    ValueTable* values;
    SortedMapTable* maps;
    KeyEntry* entry;
  };

  Found Find(Place place);

  std::vector<State> states_;
  std::vector<Key> keys_;  // Of each group.
  std::vector<int64_t> namespaces_;
  std::vector<Member*> members_;
  std::string page_;
};

}  // namespace millrace
