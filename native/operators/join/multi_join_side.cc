#include "operators/join/multi_join_side.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

namespace millrace {
namespace {

std::span<Key> Hashed(std::span<const std::string_view> rows, Arena& arena) {
  const std::span keys(arena.Allocate<Key>(rows.size()), rows.size());
  std::ranges::transform(rows, keys.begin(), Key::Of);
  return keys;
}

Column Nested(std::span<const Column> fields, Arena& arena) {
  auto* copies = arena.Allocate<Column>(fields.size());
  std::ranges::copy(fields, copies);
  return {.fields = copies,
          .field_count = static_cast<uint32_t>(fields.size()),
          .layout = Layout::kFields};
}

}  // namespace

MultiJoinSide::MultiJoinSide(const JoinSideSpec& spec, const Type& common_key, int input,
                             StateRegistry& state)
    : spec_(spec),
      join_key_type_(spec.row_type.Project(spec.key_fields)),
      is_by_join_key_(!spec.key_fields.empty() && spec.unique_key &&
                      spec.KeyContains(*spec.unique_key)),
      is_paired_(!spec.key_fields.empty() && !is_by_join_key_),
      map_key_type_(MapKeyType()),
      table_(Schema(common_key, input), spec, input, state) {}

Type MultiJoinSide::MapKeyType() const {
  if (is_by_join_key_) return join_key_type_;
  Type identity = spec_.unique_key ? spec_.row_type.Project(*spec_.unique_key) : spec_.row_type;
  if (!is_paired_) return identity;
  return Type::Row({join_key_type_, std::move(identity)});
}

TableSchema MultiJoinSide::Schema(const Type& common_key, int input) const {
  TableSchema schema{.name = "multi-join-input-" + std::to_string(input),
                     .key = common_key,
                     .map_key = map_key_type_,
                     .ttl = spec_.ttl};
  schema.mirror.map_key = spec_.unique_key && spec_.key_fields.empty()
                              ? Serializer::KeyRow(map_key_type_, input)
                              : Serializer::Row(map_key_type_, input);
  return schema;
}

std::span<Key> MultiJoinSide::EncodeJoinKeys(std::span<const Column> fields, uint32_t size,
                                             Arena& arena) const {
  return Hashed(EncodeRows(join_key_type_, fields, size, RowForm::kStored, arena), arena);
}

std::span<std::string_view> MultiJoinSide::EncodePairs(const Batch& batch, Arena& arena) const {
  const auto identity = spec_.unique_key ? batch.Project(*spec_.unique_key, arena) : batch.fields();
  const std::array pair = {Nested(batch.Project(spec_.key_fields, arena), arena),
                           Nested(identity, arena)};
  return EncodeRows(map_key_type_, pair, batch.size, RowForm::kStored, arena);
}

MultiJoinSide::Changes MultiJoinSide::Prepare(const Batch& batch, std::span<const Key> keys,
                                              std::span<const std::string_view> rows,
                                              Arena& arena) {
  JoinTable::Changes stored{batch, rows, {}};
  if (!spec_.unique_key) {
    if (is_paired_) stored.rows = EncodePairs(batch, arena);
  } else if (is_paired_) {
    stored.unique_keys = Hashed(EncodePairs(batch, arena), arena);
  } else if (is_by_join_key_) {
    stored.unique_keys = EncodeJoinKeys(batch.Project(spec_.key_fields, arena), batch.size, arena);
  } else {
    stored.unique_keys =
        EncodeKeys(map_key_type_, batch.Project(*spec_.unique_key, arena), batch.size, arena);
  }
  table_.Probe(keys, stored, arena);
  return {rows, stored};
}

void MultiJoinSide::ApplyBefore(uint32_t end, Changes& changes) {
  for (uint32_t& row = changes.applied; row < end; ++row) table_.Apply(changes.stored, row);
}

void MultiJoinSide::Prefetch(std::span<KeyEntry* const> maps, std::span<const Key> join_keys) {
  if (is_by_join_key_) table_.Prefetch(maps, join_keys);
}

}  // namespace millrace
