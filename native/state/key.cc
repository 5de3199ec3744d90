#include "state/key.h"

#include <string>

#include "core/errors.h"
#include "core/key_group.h"
#include "core/row_codec.h"

namespace millrace {

std::span<Key> EncodeKeys(const Type& key_type, std::span<const Column> columns, uint32_t size,
                          Arena& arena) {
  const auto rows = EncodeRows(key_type, columns, size, RowForm::kKey, arena);
  Key* keys = arena.Allocate<Key>(size);
  for (uint32_t row = 0; row < size; ++row) keys[row] = Key::Of(rows[row]);
  return {keys, size};
}

std::span<Column> DecodeKeys(const Type& key_type, std::span<const Key> keys, Arena& arena) {
  const char** rows = arena.Allocate<const char*>(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) rows[i] = keys[i].data;
  return DecodeRows(key_type, {rows, keys.size()}, Demand::Everything(), arena);
}

uint32_t KeyGroups::Of(std::string_view key) const {
  const uint32_t group = max_parallelism == 1 ? 0 : KeyGroupOf(key, max_parallelism);
  if (group < first || group > last) [[unlikely]] {
    throw UserError("java.lang.IllegalArgumentException",
                    "A key of key group " + std::to_string(group) +
                        " reached the subtask that owns key groups " + std::to_string(first) +
                        " to " + std::to_string(last) +
                        ". The input is not partitioned by this operator's key.");
  }
  return group;
}

}  // namespace millrace
