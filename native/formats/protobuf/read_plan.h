// Where the decoder puts each field of a message, and what it keeps in mind while it reads one.
#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "core/json.h"
#include "formats/column_builder.h"
#include "formats/protobuf/schema.h"

namespace millrace::protobuf {

struct MessageReader;

struct FieldReader {
  const Field* field = nullptr;
  uint32_t tag = 0;
  Kind kind = Kind::kInt32;
  bool collects = false;  // Its column is an array or a map.
  bool reads_default = false;
  bool as_text = false;
  uint64_t required_bit = 0;
  // Both are null if the field is only validated. `values` is the column, or an array's elements.
  ColumnBuilder* column = nullptr;
  ColumnBuilder* values = nullptr;
  MessageReader* child = nullptr;
  FieldReader** oneof = nullptr;  // The member that is set, if that matters to a column.
  std::string_view default_bytes;

  // The elements so far, or whether a single message has occurred.
  uint32_t count = 0;
  bool was_unknown = false;  // Its last value was one that its closed enum lacks.
};

struct MessageReader {
  FieldReader* Find(uint32_t number) {
    return number < by_number.size() ? by_number[number] : FindHigh(number);
  }
  FieldReader* FindHigh(uint32_t number);

  std::vector<FieldReader> fields;
  std::vector<FieldReader*> by_number;  // For low numbers.
  std::vector<FieldReader*> oneofs;
  std::vector<FieldReader*> unfinished;  // Those that need work when the message is complete.
  uint64_t required_bits = 0;
};

// A message that has columns has a reader of its own, so no such reader is active twice at once.
// All other messages of a type share one, which keeps nothing.
class ReadPlan {
 public:
  // Throws CodecRefusal.
  ReadPlan(const Json& settings, ColumnBuilder& row);

  MessageReader& root() { return readers_.front(); }
  // Forgets a message that was given up midway.
  void Abandon();

 private:
  MessageReader& AddReader(const Message& message);
  MessageReader& BindRow(const Message& message, ColumnBuilder& row);
  MessageReader& BindEntry(const Message& entry, ColumnBuilder& map);
  void BindField(MessageReader& owner, FieldReader& reader, ColumnBuilder& column,
                 bool reads_default);

  const Schema schema_;
  const bool reads_defaults_;
  const bool reads_scalar_defaults_;
  std::deque<MessageReader> readers_;
};

}  // namespace millrace::protobuf
