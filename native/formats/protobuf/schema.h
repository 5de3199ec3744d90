// A message type and all that it reaches, as ProtobufSchema.java has read them off the descriptors.
// Syntax and edition are already resolved into what each field does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/json.h"
#include "core/type.h"
#include "formats/protobuf/wire.h"

namespace millrace::protobuf {

// Types that look the same in a message and in a column are one.
enum class Kind : uint8_t {
  kInt32,
  kUint32,
  kSint32,
  kInt64,
  kSint64,
  kBool,
  kEnum,
  kFixed32,
  kFixed64,
  kString,
  kBytes,
  kMessage,
  kGroup,
};

class Enum {
 public:
  struct Value {
    std::string name;
    int32_t number;
  };

  explicit Enum(const Json& values);

  int32_t first_number() const { return first_number_; }
  // Null if there is none. Of aliases, the first.
  const Value* Find(int32_t number) const;
  const Value* Find(std::string_view name) const;

 private:
  int32_t first_number_;
  std::vector<Value> by_number_;
  std::vector<Value> by_name_;
};

struct Message;

struct Field {
  WireType wire_type() const;
  uint32_t tag() const { return Tag(number, wire_type()); }
  uint32_t end_tag() const { return Tag(number, WireType::kEndGroup); }
  bool is_packable() const { return repeated && kind < Kind::kString; }

  std::string name;
  uint32_t number = 0;
  Kind kind = Kind::kInt32;
  bool repeated = false;
  bool is_map = false;  // It repeats a message of a key and a value.
  bool packed = false;
  bool required = false;
  bool has_presence = false;
  bool checks_utf8 = false;
  bool closed = false;  // A number that its enum lacks counts as an unknown field.
  std::optional<size_t> oneof;
  const Message* message = nullptr;
  const Enum* enumeration = nullptr;
  uint64_t default_bits = 0;
  std::string default_bytes;
};

struct Message {
  // The position of the field that a column has its name from.
  size_t Find(std::string_view name) const;

  std::vector<Field> fields;  // By number.
  bool is_entry = false;      // Of a map.
  size_t oneof_count = 0;
  size_t required_count = 0;
};

class Schema {
 public:
  explicit Schema(const Json& settings);
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  const Message& root() const { return messages_.at(0); }

 private:
  Field ReadField(const Json& json) const;

  std::vector<Enum> enums_;
  std::vector<Message> messages_;
};

// The type of each of the field's values, if its column has the type `column`. Throws CodecRefusal
// unless Flink can convert between them. Requires: the field is not a map.
const Type& ValueType(const Field& field, const Type& column);

}  // namespace millrace::protobuf
