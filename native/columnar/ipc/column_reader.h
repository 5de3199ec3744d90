// Makes columns of some consecutive rows of a message. Numbers and the bytes of strings stay where
// they are. Throws Unsure at whatever Fluss might fail at or alter.
// Fluss counterparts: its Arrow column vectors, deep field getters and FlussRowToFlinkRowConverter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "columnar/ipc/message.h"
#include "columnar/ipc/stored_field.h"
#include "core/arena.h"
#include "core/column.h"
#include "core/datum.h"
#include "core/demand.h"

namespace millrace::ipc {

class ColumnReader {
 public:
  // Of the arrays or maps of one column, together.
  static constexpr uint32_t kMaxElements = 1 << 22;

  struct Rows {
    uint32_t first;
    uint32_t count;
    const uint8_t* null_parents = nullptr;  // Where the row around the field is NULL.
  };

  ColumnReader(Message& message, Arena& arena) : message_(message), arena_(arena) {}

  // What is not demanded is absent, and is read only if Fluss could fail at it.
  // Requires: there are rows, and the message has the field's nodes and buffers.
  Column Read(const StoredField& field, Rows rows, const Demand& demand);

 private:
  bool MayFail(const StoredField& field) const;
  uint8_t* ReadNulls(const StoredField& field, Rows rows);
  uint8_t* ReadBits(size_t buffer, Rows rows, uint8_t flip);
  char* Values(size_t buffer, Rows rows, size_t width);
  std::span<const uint32_t> Offsets(const StoredField& field, Rows rows);

  void ReadValues(const StoredField& field, Rows rows, Column& column);
  void ReadDecimals(const StoredField& field, Rows rows, Column& column);
  void ReadTimes(const StoredField& field, Rows rows, Column& column);
  void ReadTimestamps(const StoredField& field, Rows rows, Column& column);
  void ReadStrings(const StoredField& field, Rows rows, Column& column);
  void ReadCollections(const StoredField& field, Rows rows, Column& column);
  std::span<const Datum> ReadElements(const StoredField& field, Rows rows);

  Message& message_;
  Arena& arena_;
};

}  // namespace millrace::ipc
