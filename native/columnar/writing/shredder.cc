#include "columnar/writing/shredder.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <span>
#include <string_view>

#include "core/array_elements.h"
#include "core/errors.h"
#include "core/map_types.h"

namespace millrace::writing {
namespace {

uint32_t RowAt(const Values& values, uint32_t index) {
  return values.rows == nullptr ? index : values.rows[index];
}

bool IsPresent(const Levels& levels, uint32_t entry) {
  return levels.definition == nullptr || levels.definition[entry] == Levels::kPresent;
}

class Shredder {
 public:
  Shredder(const WriteSpec& spec, Arena& arena, const LeafVisitor& visit)
      : spec_(spec), arena_(arena), visit_(visit) {}

  // `values` has one for each entry that is present so far, and may yet have NULLs.
  void Visit(const SchemaNode& node, const Type& type, Levels levels, Values values,
             bool is_key = false) {
    if (values.column->nulls != nullptr) {
      const uint32_t count = values.count;
      RemoveNulls(node, levels, values);
      if (values.count != count && node.repetition == Repetition::kRequired) Fail(node, is_key);
    }
    if (node.leaf >= 0) return visit_(node.leaf, levels, values);
    if (type.id != TypeId::kRow) return VisitCollections(node, type, levels, values);
    const Column& row = *values.column;
    MILLRACE_CHECK(row.field_count == node.children.size(), "a row of another type");
    for (size_t i = 0; i < node.children.size(); ++i) {
      values.column = &row.fields[i];
      Visit(node.children[i], type.children[i], levels, values);
    }
  }

 private:
  void RemoveNulls(const SchemaNode& node, Levels& levels, Values& values) {
    const uint8_t* nulls = values.column->nulls;
    if (values.rows == nullptr && std::memchr(nulls, 1, values.count) == nullptr) return;
    auto* definition = arena_.Allocate<uint8_t>(levels.size);
    auto* rows = arena_.Allocate<uint32_t>(values.count);
    const uint8_t null_level = node.definition_level - 1;
    uint32_t count = 0;
    for (uint32_t entry = 0, index = 0; entry < levels.size; ++entry) {
      if (!IsPresent(levels, entry)) {
        definition[entry] = levels.definition[entry];
        continue;
      }
      const uint32_t row = RowAt(values, index++);
      definition[entry] = nulls[row] != 0 ? null_level : Levels::kPresent;
      rows[count] = row;
      count += nulls[row] != 0 ? 0 : 1;
    }
    if (count == values.count) return;
    levels.definition = definition;
    values.rows = rows;
    values.count = count;
  }

  void VisitCollections(const SchemaNode& node, const Type& type, const Levels& outer,
                        const Values& values) {
    const bool is_map = type.id != TypeId::kArray;
    const std::span arrays(arena_.Allocate<const char*>(values.count), values.count);
    const auto find_arrays = [&](auto part) {
      for (uint32_t i = 0; i < values.count; ++i) {
        arrays[i] = part(values.column->data<std::string_view>()[RowAt(values, i)].data());
      }
    };
    find_arrays([&](const char* value) { return is_map ? MapKeys(value) : value; });
    size_t count = 0;
    for (const char* array : arrays) count += ArraySize(array);
    MILLRACE_CHECK(count + outer.size <= std::numeric_limits<int32_t>::max(),
                   "'" + node.path + "' has too many elements for a Parquet page");

    const SchemaNode& repeated = node.children[0];
    const Levels levels = Expand(repeated, outer, arrays, count);
    VisitElements(repeated.children[0], type.children[0], levels, arrays, count, is_map);
    if (!is_map) return;
    find_arrays([](const char* map) { return MapValues(map); });
    VisitElements(repeated.children[1], MapValueType(type), levels, arrays, count, false);
  }

  // The levels of the `count` elements of the arrays, among the entries that have none.
  Levels Expand(const SchemaNode& repeated, const Levels& outer, std::span<const char*> arrays,
                size_t count) {
    auto* repetition = arena_.Allocate<uint8_t>(outer.size + count);
    auto* definition = arena_.Allocate<uint8_t>(outer.size + count);
    std::fill_n(repetition, outer.size + count, repeated.repetition_level);
    std::fill_n(definition, outer.size + count, Levels::kPresent);
    uint32_t size = 0;
    for (uint32_t entry = 0, index = 0; entry < outer.size; ++entry) {
      repetition[size] = outer.repetition == nullptr ? 0 : outer.repetition[entry];
      if (!IsPresent(outer, entry)) {
        definition[size++] = outer.definition[entry];
      } else if (const uint32_t length = ArraySize(arrays[index++]); length == 0) {
        definition[size++] = repeated.definition_level - 1;
      } else {
        size += length;
      }
    }
    return {size, repetition, size == count ? nullptr : definition};
  }

  void VisitElements(const SchemaNode& node, const Type& type, const Levels& levels,
                     std::span<const char*> arrays, size_t count, bool is_key) {
    auto* elements = arena_.Allocate<ArrayElement>(count);
    size_t size = 0;
    for (const char* array : arrays) {
      const uint32_t length = ArraySize(array);
      MILLRACE_CHECK(length <= count - size, "a map has more values than keys");
      for (uint32_t i = 0; i < length; ++i) elements[size++] = {array, i};
    }
    MILLRACE_CHECK(size == count, "a map has more keys than values");
    const Column column = DecodeElements(type, {elements, count}, Demand::Everything(), arena_);
    Visit(node, type, levels, {&column, nullptr, static_cast<uint32_t>(count)}, is_key);
  }

  // flink-parquet lets a NULL pass but for a key's, and the file then cannot be read.
  [[noreturn]] void Fail(const SchemaNode& node, bool is_key) const {
    throw UserError(spec_.conventions == Conventions::kIceberg
                        ? "java.lang.NullPointerException"
                        : "java.lang.IllegalArgumentException",
                    is_key ? "Parquet does not support null keys in maps: '" + node.path + "'"
                           : "Field '" + node.path + "' expected not null but found null value");
  }

  const WriteSpec& spec_;
  Arena& arena_;
  const LeafVisitor& visit_;
};

}  // namespace

void Shred(const WriteSpec& spec, const Batch& batch, Arena& arena, const LeafVisitor& visit) {
  MILLRACE_CHECK(batch.column_count == spec.type.children.size(), "a batch of another type");
  Shredder shredder(spec, arena, visit);
  for (size_t i = 0; i < spec.fields.size(); ++i) {
    const int field = spec.fields[i];
    const Type& type = spec.type.children[field];
    const Column& column = batch.columns[field];
    MILLRACE_CHECK(column.layout == type.layout(), "a column of another type");
    shredder.Visit(spec.root.children[i], type, {.size = batch.size},
                   {&column, nullptr, batch.size});
  }
}

}  // namespace millrace::writing
