// SQL values as JSON. Flink counterparts: JsonGenerateUtils and SqlJsonUtils.serializeJson, which
// reads its tree back before it writes: that sorts the names and turns floats into BigDecimals.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/array_elements.h"
#include "core/column.h"
#include "core/datum.h"
#include "core/settings.h"
#include "core/type.h"
#include "functions/json/arena_vector.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::json {

// The name of one of several values.
struct Label {
  std::string_view name;
  uint32_t index;
};
// As Java's strings, and equal names by index.
void SortLabels(std::span<Label> labels);

// A type, prepared for printing.
struct Shape {
  // Empty for a type that Flink cannot turn into JSON.
  static std::optional<Shape> Of(const Type& type);

  TypeId id;
  int scale;
  ElementForm form;
  std::vector<Shape> children;  // A row's fields, an array's element or a map's value.
  std::vector<std::string> names;
  std::vector<uint32_t> order;  // Of a row's fields.
};

// Writes the braces, names and punctuation of an object. Requires: the names come sorted.
class ObjectWriter {
 public:
  explicit ObjectWriter(TextBuffer& out) : out_(out), first_(out.size() + 1) { out.Append('{'); }

  // Its value is to follow. It replaces a member of the same name.
  void BeginMember(std::string_view name);
  void End() { out_.Append('}'); }

 private:
  TextBuffer& out_;
  size_t first_;
  size_t last_ = 0;  // Where the latest member's comma is, or would be.
  std::optional<std::string_view> last_name_;
};

// One object serves all rows of a batch.
class ValuePrinter {
 public:
  ValuePrinter(const JvmTraits& jvm, Arena& arena)
      : jvm_(jvm), arena_(arena), out_(arena), keys_(arena) {}

  // Throws UserError for a map with a NULL key.
  void Append(const Shape& shape, const Column& column, uint32_t row);
  TextBuffer& out() { return out_; }

 private:
  void Append(const Shape& shape, const Datum& value);
  void AppendDouble(double value);
  void AppendDecimal(Int128 unscaled, int scale);
  void AppendTimestamp(const Datum& value, bool is_instant);
  void AppendArray(const Shape& element, ArrayView array);
  void AppendMap(const Shape& value, std::string_view map);
  void AppendBinaryRow(const Shape& shape, const char* row);

  const JvmTraits& jvm_;
  Arena& arena_;
  TextBuffer out_;
  ArenaVector<Label> keys_;  // Of all maps that are being printed.
};

}  // namespace millrace::json
