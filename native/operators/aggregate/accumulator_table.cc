#include "operators/aggregate/accumulator_table.h"

#include <cstring>
#include <utility>

#include "core/errors.h"
#include "core/row_codec.h"

namespace millrace {
namespace {

// Or 0 if the size depends on the values.
uint32_t FixedSize(const Type& row) {
  size_t size = RowShape(row.children.size()).fixed_size;
  for (const Type& field : row.children) {
    if (field.id == TypeId::kRaw && field.precision == 0) {
      size += 8;
    } else if (!FitsInSlot(field)) {
      return 0;
    }
  }
  return static_cast<uint32_t>(size);
}

}  // namespace

void AccumulatorTable::Declare(StateRegistry& state, std::string name, const Type& key,
                               bool has_namespace, const Type& row, int64_t ttl) {
  fixed_size_ = FixedSize(row);
  table_ = &state.AddValueTable({.name = std::move(name),
                                 .key = key,
                                 .has_namespace = has_namespace,
                                 .value = row,
                                 .shape = {fixed_size_, fixed_size_ == 0 ? 1U : 0U},
                                 .encoding = "row",
                                 .ttl = ttl,
                                 .mirror = {.value = Serializer::Row(row)}});
}

void AccumulatorTable::DeclareSerialized(StateRegistry& state, const OpaqueStateSpec& spec,
                                         const Type& key, int64_t ttl) {
  prefix_size_ = sizeof(uint32_t);
  TableSchema schema = SchemaOf(spec, key, ttl, false);
  schema.mirror.value.type = spec.value;  // So an import checks the rows.
  table_ = &state.AddValueTable(std::move(schema));
}

std::span<const char*> AccumulatorTable::Read(std::span<KeyEntry* const> entries,
                                              Arena& arena) const {
  auto* rows = arena.Allocate<const char*>(entries.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    rows[i] = !table_->Has(entries[i]) ? nullptr
              : fixed_size_ != 0       ? table_->Read(entries[i])
                                       : table_->ReadBlob(entries[i]).data() + prefix_size_;
  }
  return {rows, entries.size()};
}

void AccumulatorTable::Write(std::span<KeyEntry* const> entries,
                             std::span<const std::string_view> rows) {
  for (size_t i = 0; i < entries.size(); ++i) {
    if (prefix_size_ != 0) {
      blob_.clear();
      AppendWord(__builtin_bswap32(static_cast<uint32_t>(rows[i].size())), blob_);
      table_->WriteBlob(entries[i], 0, blob_ += rows[i]);
    } else if (fixed_size_ == 0) {
      table_->WriteBlob(entries[i], 0, rows[i]);
    } else {
      MILLRACE_CHECK(rows[i].size() == fixed_size_, "an accumulator row has the wrong size");
      std::memcpy(table_->Write(entries[i]), rows[i].data(), fixed_size_);
    }
  }
}

}  // namespace millrace
