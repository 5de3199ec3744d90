// What a table declares: the Flink state that it mirrors, and how it holds that state's values.
// A snapshot records all of it, and restores only into a table that declares the same.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/type.h"
#include "state/mirror.h"

namespace millrace {

// A value is `fixed_size` bytes that are updated in place, and `blob_count` byte strings of any
// length that are replaced whole. It starts as zeros and empty strings.
struct ValueShape {
  uint32_t fixed_size = 0;
  uint32_t blob_count = 0;
};

struct TableSchema {
  // Flink's name for the state, such as "accState". Unique within the operator.
  std::string name = {};
  FlinkStateKind kind = FlinkStateKind::kValue;
  Type key = Type::Row({});
  // The namespace is a BIGINT, such as a window's end. Otherwise it is void, and 0 stands for it.
  bool has_namespace = false;
  NamespaceForm namespace_form = {};  // StateRegistry sets it.
  std::optional<Type> map_key = std::nullopt;
  // The type of Flink's value, map value or list element.
  Type value = Type::Row({});

  ValueShape shape = {};
  // Names what the operator keeps where in the value, such as "count,sum(BIGINT)". Those bytes go
  // into snapshots as they are: they hold no pointers, and their meaning under a name is final.
  std::string encoding = {};
  // Milliseconds after its last write at which a value or a map's member is gone, or 0 for never.
  // Lists and timers have none.
  int64_t ttl = 0;
  // Whether values count on others of a different age to be there, as they are only under this TTL.
  bool is_ttl_fixed = false;
  // Without it, a table that has entries cannot go to or come from stock Flink. Timers need none.
  Mirror mirror = {};
};

}  // namespace millrace
