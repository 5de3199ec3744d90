#include "columnar/reading/statistics.h"

#include <parquet/statistics.h>

#include <array>
#include <optional>
#include <string_view>

#include "columnar/reading/refusal.h"

namespace millrace::reading {
namespace {

// Converts a bound like any other value.
void SetBound(const Conversion& conversion, std::string_view bytes, Column& bounds, size_t row,
              Arena& arena) {
  char* copy = arena.AllocateAligned(bytes.size());
  CopyBytes(copy, bytes.data(), bytes.size());
  const parquet::ByteArray string(bytes.size(), reinterpret_cast<const uint8_t*>(copy));
  const void* value = copy;
  size_t size = bytes.size();
  if (conversion.physical == parquet::Type::BYTE_ARRAY) {
    value = &string;
  } else if (conversion.physical == parquet::Type::FIXED_LEN_BYTE_ARRAY) {
    value = &string.ptr;
    size = conversion.fixed_length;
  } else {
    size = parquet::GetTypeByteSize(conversion.physical);
  }
  Require(bytes.size() == size, "a bound has the wrong size");
  conversion.Apply(value, 1,
                   {bounds.data<char>() + row * ValueWidth(bounds.layout), bounds.nanos + row});
}

std::optional<Column> FindBounds(const Type& type, const Conversion& conversion,
                                 const parquet::EncodedStatistics& statistics, Arena& arena) {
  if (!conversion.keeps_order || !statistics.has_min || !statistics.has_max) return std::nullopt;
  Column bounds = Column::Allocate(type, 2, arena);
  bounds.nanos = arena.AllocateZeroed<int32_t>(2);
  try {
    SetBound(conversion, statistics.min(), bounds, 0, arena);
    SetBound(conversion, statistics.max(), bounds, 1, arena);
  } catch (const Refusal&) {
    return std::nullopt;
  }
  return bounds;
}

}  // namespace

Extent FindExtent(const Binding& binding, std::span<const int> path,
                  const parquet::RowGroupMetaData& group, Arena& arena) {
  const Field* field = &binding.root;
  for (const int position : path) {
    if (field->source == Field::Source::kMissing) break;
    if (field->source != Field::Source::kRow) return {};
    field = &field->parts[position];
  }
  if (field->source == Field::Source::kMissing) return {.may_have_values = false, .bounds = {}};
  if (field->source == Field::Source::kConstant) {
    const bool is_null = field->constant.IsNull(0);
    return {.may_have_nulls = is_null || path.size() > 1,
            .may_have_values = !is_null,
            .bounds = field->constant.Gather(std::array<uint32_t, 2>{}, arena)};
  }
  if (field->source != Field::Source::kLeaf) return {};

  const Leaf& leaf = binding.leaves[field->leaf];
  const auto chunk = group.ColumnChunk(leaf.column);
  // Parquet C++ knows which writers' statistics are wrong.
  const auto statistics = chunk->is_stats_set() ? chunk->encoded_statistics() : nullptr;
  if (statistics == nullptr) return {};
  const int64_t nulls = statistics->has_null_count ? statistics->null_count : -1;
  // Some writers count a field's NULLs without those of the rows around it.
  return {.may_have_nulls = field->levels.defined > 0 && (nulls != 0 || path.size() > 1),
          .may_have_values = nulls != group.num_rows() || statistics->has_min,
          .bounds = FindBounds(*field->type, leaf.conversion, *statistics, arena)};
}

}  // namespace millrace::reading
