// How a table's entries look in Flink's state. This is all that an operator says about exchanging
// state with stock Flink: native/mirror converts both ways from it, with or without the operator.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/type.h"

namespace millrace {

// A reducing state's entries are those of a value state.
enum class FlinkStateKind : uint8_t { kValue, kList, kMap, kTimers, kReducing };

// What Flink has where a table has its namespace, which is one number.
struct NamespaceForm {
  enum class Kind : uint8_t {
    kLong,
    kCountWindow,
    kTimeWindow,  // That ends at the number, and is `size` long.
    // A TimeWindow of any length that ends at the number. The int64 of its start follows each
    // key's row.
    kSession,
  };

  // How many bytes follow a key's row.
  size_t key_suffix() const { return kind == Kind::kSession ? sizeof(int64_t) : 0; }

  Kind kind = Kind::kLong;
  int64_t size = 0;
};

// One of Flink's serializers. A value's parts take its blobs, and its fixed bytes, in their order.
// A map key or a list element counts as one blob.
//
// Stock Flink restores only what has its very types. The host builds the serializers of rows of an
// input's fields, of BOOLEAN, INT and BIGINT, and tuples and lists of those. A state with any
// other gets its serializers from the planner, by its name (NodeFamily.java).
struct Serializer {
  enum class Kind : uint8_t {
    kNone,
    kRow,
    kKeyRow,
    kScalar,
    kLongs,
    kOpaque,
    kTuple,
    kList,
    kTimeWindow,
  };

  // A blob in RowForm::kStored, or all fixed bytes of a value that has no blobs. It keeps its row
  // kind. `row` is the type of input number `input`, or a projection of that.
  static Serializer Row(Type row, int input = 0) { return {Kind::kRow, std::move(row), input}; }
  // The same in RowForm::kKey: what one of Flink's key selectors makes.
  static Serializer KeyRow(Type row, int input = 0) {
    return {Kind::kKeyRow, std::move(row), input};
  }
  // One SQL value that is not NULL. In a value, it takes fixed bytes of its own width. As a map
  // key, it is the slot that a row would give it or, if it needs more room, a key row of one field.
  static Serializer Scalar(Type type) { return {Kind::kScalar, std::move(type)}; }
  static Serializer Scalar(TypeId type) { return Scalar(Type::Of(type)); }
  // An ARRAY<BIGINT NOT NULL> of all remaining fixed bytes.
  static Serializer Longs() { return {Kind::kLongs}; }
  // A blob of what Flink's serializer writes, so it must come last. As a map's value, an empty one
  // stands for null.
  static Serializer Opaque() { return {Kind::kOpaque}; }
  // The same for a BIGINT, which is big-endian. So as map keys, those from 0 on are in order.
  static Serializer OpaqueLong() { return {Kind::kOpaque, Type::Of(TypeId::kBigInt)}; }
  static Serializer Tuple(std::vector<Serializer> fields) {
    return {Kind::kTuple, {}, 0, std::move(fields)};
  }
  // A java.util.List within one value. Only a mapping of its own converts it.
  static Serializer List(Serializer element) { return {Kind::kList, {}, 0, {std::move(element)}}; }
  // A blob of what Flink writes for a TimeWindow.
  static Serializer TimeWindow() { return {Kind::kTimeWindow}; }

  Kind kind = Kind::kNone;
  Type type = {};
  int input = 0;
  std::vector<Serializer> children = {};
};

// It has the key and the namespace of the table that mirrors it.
struct FlinkState {
  std::string name = {};
  FlinkStateKind kind = FlinkStateKind::kValue;
  Serializer map_key = {};
  Serializer value = {};  // Or the map's value, or the list's element.
};

struct Mirror {
  // Of the Flink state that has the table's name and kind.
  Serializer map_key = {};
  Serializer value = {};
  // Flink's states that repeat what the table holds, or that no result depends on.
  std::vector<FlinkState> companions = {};

  // Names the Mapping (mirror/mapping.h) that converts one key's entries. Without one, each entry
  // is one of Flink's, and companions are written empty and are not read.
  std::string mapping = {};
  std::string arguments = "null";  // JSON, for the mapping.

  // The table stands for no state of Flink's, and the operator fills it from its other tables. It
  // is left out of an export, and is empty after an import.
  bool is_derived = false;
};

}  // namespace millrace
