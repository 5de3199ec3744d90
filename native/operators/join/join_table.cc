#include "operators/join/join_table.h"

namespace millrace {
namespace {

Serializer WithMatches(const JoinSideSpec& spec, const Serializer& value) {
  return spec.counts_matches ? Serializer::Tuple({value, Serializer::Scalar(TypeId::kInt)}) : value;
}

// With nullptr for the other rows, which are written without being read.
std::span<KeyEntry*> OfRetractions(std::span<KeyEntry* const> entries, const Batch& batch,
                                   Arena& arena) {
  const std::span picked(arena.Allocate<KeyEntry*>(entries.size()), entries.size());
  for (uint32_t row = 0; row < batch.size; ++row) {
    picked[row] = IsAccumulate(batch.kind(row)) ? nullptr : entries[row];
  }
  return picked;
}

}  // namespace

TableSchema WithRowValues(TableSchema schema, const JoinSideSpec& spec, int input) {
  schema.value =
      spec.counts_matches ? Type::Row({spec.row_type, Type::Of(TypeId::kInt)}) : spec.row_type;
  schema.shape = {.fixed_size = spec.counts_matches ? 4U : 0U, .blob_count = 1};
  schema.encoding = spec.counts_matches ? "matches,row" : "row";
  schema.mirror.value = WithMatches(spec, Serializer::Row(spec.row_type, input));
  return schema;
}

JoinTable::JoinTable(TableSchema schema, const JoinSideSpec& spec, int input, StateRegistry& state)
    : counts_matches_(spec.counts_matches) {
  schema.kind = FlinkStateKind::kMap;
  if (spec.unique_key) {
    rows_ = &state.AddMapTable(WithRowValues(std::move(schema), spec, input));
    return;
  }
  const Type number = Type::Of(TypeId::kInt);
  schema.value = counts_matches_ ? Type::Row({number, number}) : number;
  schema.shape = {.fixed_size = counts_matches_ ? kCountSize + 4 : kCountSize};
  schema.encoding = counts_matches_ ? "count,matches" : "count";
  schema.mirror.value = WithMatches(spec, Serializer::Scalar(number));
  copies_ = &state.AddMultisetTable(std::move(schema));
}

void JoinTable::Probe(std::span<const Key> keys, Changes& changes, Arena& arena) {
  if (rows_ == nullptr) {
    changes.maps = copies_->Probe(keys, {}, arena);
    if (!copies_->is_whole()) FetchCopies(changes, arena);
    return;
  }
  changes.maps = rows_->Probe(keys, {}, arena);
  rows_->Prefetch(
      rows_->is_whole() ? changes.maps : OfRetractions(changes.maps, changes.batch, arena),
      changes.unique_keys);
}

void JoinTable::FetchCopies(const Changes& changes, Arena& arena) {
  const std::span<KeyEntry*> sets = changes.maps;
  bool looks_up = counts_matches_;
  for (uint32_t row = 0; row < sets.size(); ++row) {
    looks_up |= !IsAccumulate(changes.batch.kind(row));
  }
  const std::span needed(arena.AllocateZeroed<KeyEntry*>(sets.size()), sets.size());
  const std::span rows(arena.Allocate<Key>(sets.size()), sets.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    if (!looks_up && copies_->AppendsBlindly(sets[row])) continue;
    needed[row] = sets[row];
    rows[row] = Key::Of(changes.rows[row]);
  }
  copies_->Prefetch(needed, rows);
}

Member* JoinTable::Apply(const Changes& changes, uint32_t row) {
  KeyEntry* map = changes.maps[row];
  const bool adds = IsAccumulate(changes.batch.kind(row));
  if (rows_ == nullptr) {
    if (adds && counts_matches_) return copies_->Merge(map, changes.rows[row]);
    if (adds) {
      copies_->Append(map, changes.rows[row]);
    } else {
      copies_->RemoveOne(map, changes.rows[row]);
    }
  } else if (adds) {
    Member* member = rows_->AddToReplace(map, changes.unique_keys[row]);
    rows_->WriteBlob(map, member, 0, changes.rows[row]);
    if (counts_matches_) return member;
  } else if (Member* member = rows_->Get(map, changes.unique_keys[row]); member != nullptr) {
    rows_->Remove(map, member);
  }
  return nullptr;
}

}  // namespace millrace
