// How the JVM's aggregates read and write their state, from inside Host::CallAggregates. Values,
// map keys and list elements are bytes that only the JVM understands.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace millrace {

class OpaqueAccess {
 public:
  // One of the states, of one of the groups.
  struct Place {
    uint32_t state;
    uint32_t group;
  };

  virtual ~OpaqueAccess() = default;

  // Only a map reads `map_key`. Returned bytes are valid until the next call.
  virtual std::optional<std::string_view> Get(Place place, std::string_view map_key) = 0;
  // Appends to a list.
  virtual void Put(Place place, std::string_view map_key, std::string_view value) = 0;
  virtual void Remove(Place place, std::string_view map_key) = 0;
  virtual void Clear(Place place) = 0;
  // The entries of a map or a list that follow `after`, or its first ones: at most `limit`. Each is
  // the sizes of its key and value as two uint32_t, and then their bytes. One more byte ends the
  // page if another entry follows. A walk takes bounded memory, however long it is.
  virtual std::string_view Page(Place place, std::optional<std::string_view> after,
                                uint32_t limit) = 0;
};

}  // namespace millrace
