// Converts what one key and namespace has in a table to Flink's entries, and back. Keys,
// namespaces, timers and the framing of both sides are done elsewhere. An instance goes one way.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "mirror/manifest.h"
#include "mirror/serializers.h"

namespace millrace {

// A value, a member of a map or multiset, or an element of a list, which is its one blob.
struct TableItem {
  std::string map_key = {};
  int64_t written = 0;  // When, under a TTL.
  StoredValue value = {};
};

// A value, an entry of a map, or an element of a list, as Flink's serializers write them.
struct FlinkItem {
  uint32_t state = 0;  // In MirroredTable::states.
  std::string_view map_key = {};
  int64_t written = 0;
  std::optional<std::string_view> value = std::nullopt;  // A map's may be null.
};

// Takes the items of the current key.
template <typename Item>
class ItemSink {
 public:
  virtual ~ItemSink() = default;
  virtual void Add(const Item& item) = 0;
};

class Mapping {
 public:
  // The one that the table names. `table` must outlive it.
  static std::unique_ptr<Mapping> For(const MirroredTable& table);
  virtual ~Mapping() = default;

  // A key's items come one by one, in the table's order, and then its end. They may go to any of
  // the table's states.
  virtual void Export(TableItem item, ItemSink<FlinkItem>& out) = 0;
  virtual void EndExportedKey(ItemSink<FlinkItem>& /*out*/) {}

  // The same for one key of one state. A map's entries come in any order. The states come one after
  // the other, so the table's items of a key must all follow from one of them.
  // Throws UnreadableEntry.
  virtual void Import(const FlinkItem& item, ItemSink<TableItem>& out) = 0;
  virtual void EndImportedKey(ItemSink<TableItem>& /*out*/) {}
};

}  // namespace millrace
