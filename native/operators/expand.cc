#include "operators/expand.h"

#include <algorithm>
#include <functional>
#include <span>

namespace millrace {
namespace {

// Where each row of a result comes from.
struct Origins {
  Selection rows;
  Selection parts;
};

template <typename T, typename Read>
T* Collect(std::span<const Column> parts, const Origins& origins, Arena& arena, Read read) {
  T* values = arena.Allocate<T>(origins.rows.size());
  for (size_t i = 0; i < origins.rows.size(); ++i) {
    values[i] = read(parts[origins.parts[i]], origins.rows[i]);
  }
  return values;
}

// `fields_of(part)` gives that part's columns.
template <typename FieldsOf>
Column* InterleaveFields(size_t part_count, size_t field_count, const Origins& origins,
                         Arena& arena, FieldsOf fields_of);

Column Interleave(std::span<const Column> parts, const Origins& origins, Arena& arena) {
  const auto present = std::ranges::find_if_not(parts, &Column::is_absent);
  if (present == parts.end()) return parts.front();
  Column result{.field_count = present->field_count,
                .layout = present->layout,
                .java_objects = std::ranges::any_of(parts, &Column::java_objects)};
  if (std::ranges::any_of(parts, &Column::nulls)) {
    result.nulls = NullsIfAny(Collect<uint8_t>(parts, origins, arena, std::mem_fn(&Column::IsNull)),
                              static_cast<uint32_t>(origins.rows.size()));
  }
  if (std::ranges::any_of(parts, &Column::nanos)) {
    result.nanos = Collect<int32_t>(parts, origins, arena, std::mem_fn(&Column::Nanos));
  }
  if (result.layout == Layout::kFields) {
    result.fields = InterleaveFields(parts.size(), result.field_count, origins, arena,
                                     [&](size_t part) { return parts[part].fields; });
    return result;
  }
  WithBits(result.layout, [&]<typename Bits>() {
    result.values = Collect<Bits>(parts, origins, arena, [](const Column& part, uint32_t row) {
      return part.data<Bits>()[row];
    });
  });
  return result;
}

template <typename FieldsOf>
Column* InterleaveFields(size_t part_count, size_t field_count, const Origins& origins,
                         Arena& arena, FieldsOf fields_of) {
  auto* fields = arena.Allocate<Column>(field_count);
  auto* parts = arena.Allocate<Column>(part_count);
  for (size_t field = 0; field < field_count; ++field) {
    for (size_t part = 0; part < part_count; ++part) parts[part] = fields_of(part)[field];
    fields[field] = Interleave({parts, part_count}, origins, arena);
  }
  return fields;
}

}  // namespace

void Expand::Process(int /*input*/, const Batch& batch, Output& out) {
  arena_.Reset();
  const size_t part_count = projections_.size();
  auto* projected = arena_.Allocate<std::span<const Column>>(part_count);
  for (size_t part = 0; part < part_count; ++part) {
    const Evaluation evaluation = projections_[part].Evaluate(batch, out.host(), arena_);
    evaluation.RethrowFailure();
    projected[part] = evaluation.columns;
  }

  const size_t field_count = projected[0].size();
  auto* rows = arena_.Allocate<uint32_t>(batch_size_);
  auto* parts = arena_.Allocate<uint32_t>(batch_size_);
  for (uint32_t row = 0, part = 0; row < batch.size;) {
    uint32_t size = 0;
    for (; size < batch_size_ && row < batch.size; ++size) {
      rows[size] = row;
      parts[size] = part;
      part = part + 1 == part_count ? 0 : part + 1;
      row += part == 0 ? 1 : 0;
    }
    output_arena_.Reset();
    const Origins origins{{rows, size}, {parts, size}};
    const Column* columns = InterleaveFields(part_count, field_count, origins, output_arena_,
                                             [&](size_t each) { return projected[each].data(); });
    Batch output = Batch::Of({columns, field_count}, size);
    output.kinds = GatherKinds(batch, origins.rows, output_arena_);
    out.Emit(output);
  }
}

}  // namespace millrace
