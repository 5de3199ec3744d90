// Runs a program over Avro's binary encoding.
// Flink counterparts: Avro's GenericDatumReader, and then AvroToRowDataConverters.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "formats/avro/program.h"
#include "formats/cdc/changes.h"
#include "formats/decoded_rows.h"

namespace millrace::avro {

class Reader {
 public:
  explicit Reader(DecodedRows& rows) : rows_(rows) {}

  // Whether the bytes are surely one value and nothing more. Requires: kLookAhead follows them.
  bool Read(const Step* program, std::string_view bytes, uint32_t row);

  // The rows that the last Read has added for an envelope.
  cdc::Images before() const { return images_[0]; }
  cdc::Images after() const { return images_[1]; }

 private:
  // All return the position behind what they read, or nullptr.
  const char* Run(const Step* step, const Step* last, const char* at, uint32_t row);
  const char* RunRareStep(const Step& step, const char* at, uint32_t row);
  const char* ReadItems(const Step& step, const char* at, uint32_t row);
  const char* ReadBlocks(const Step& step, const char* at, uint32_t& size, uint32_t& first_block);

  DecodedRows& rows_;
  const char* end_ = nullptr;
  int depth_ = 0;
  // An item may take no bytes, so their number alone does not bound the work.
  int64_t items_left_ = 0;
  std::array<cdc::Images, 2> images_;
};

}  // namespace millrace::avro
