// Decodes the JSON values of one field, or of a whole row, into a column that it owns.
// Flink counterparts: JsonParserToRowDataConverters and JsonToRowDataConverters. A value is
// accepted only if both give the same result for it, whether or not they ignore parse errors.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/arena.h"
#include "core/column.h"
#include "core/demand.h"
#include "core/type.h"
#include "formats/json/scanner.h"
#include "formats/json/times.h"

namespace millrace::json {

struct DecodeOptions {
  bool iso_timestamps = false;  // timestamp-format.standard is ISO-8601, not SQL.
  bool fail_on_missing_field = false;
};

// What all the fields of one decoder share.
struct DecodeContext {
  DecodeOptions options;
  Scanner scanner;
  Arena buffers;  // Never reset.
};

class FieldDecoder {
 public:
  // Why values of this type are never decoded, if that is so.
  static std::optional<std::string> Refusal(const Type& type, int nesting = 0);

  // Values that nobody demands are only validated. `type` and `context` must outlive the decoder.
  // Requires: no refusal.
  FieldDecoder(const Type& type, const Demand& demand, uint32_t capacity, DecodeContext& context);

  // Decodes the object at `at` into `row`, by the conventions of scanner.h. Requires: this is the
  // decoder of a ROW, and nothing was decoded into `row` since it was cleared.
  const char* DecodeObject(const char* at, uint32_t row);

  // The first `size` rows. Valid until they are cleared or the scanner's arena is reset.
  Column Finish(uint32_t size) const;

  // Makes the first `size` rows NULL again.
  void Clear(uint32_t size);

 private:
  // The text `"name":`, which is recognised without being scanned.
  class Label {
   public:
    Label() = default;
    explicit Label(std::string_view name);

    const char* Skip(const char* at) const;

   private:
    // The default matches nothing.
    std::array<uint64_t, 4> words_{1};
    std::array<uint64_t, 4> masks_{};
    size_t size_ = 0;
  };

  const char* Decode(const char* at, uint32_t row);
  const char* DecodeRareType(const char* at, uint32_t row);
  const char* DecodeArray(const char* at, uint32_t row);
  const char* DecodeMap(const char* at, uint32_t row);
  template <typename T>
  const char* DecodeInteger(const char* at, uint32_t row);
  template <typename T>
  const char* DecodeWith(const char* (*scan)(const char*, T&), const char* at, uint32_t row);

  // The rows of a field that nobody demands all share one place.
  template <typename T>
  T& ValueAt(uint32_t row) const {
    return column_.data<T>()[row & row_mask_];
  }

  Label label_;
  TypeId id_;
  uint32_t row_mask_;
  Column column_;
  // Counts the objects that a row's decoder has begun; a field notes the last that it occurred in.
  uint64_t object_count_ = 0;
  uint64_t last_object_ = 0;
  std::vector<FieldDecoder> children_;  // A row's fields, an element, or a key and a value.
  TimestampScanner timestamps_;
  DecodeContext& context_;
  const Type& type_;
  std::unordered_map<std::string_view, size_t> positions_;  // Of a row's fields, by name.
};

}  // namespace millrace::json
