// Lines of JSON objects to columns.
//
// Exact by construction: a line is decoded only if its meaning to Flink is certain, and any other
// is left for the caller to give to Flink's own decoder. So nothing here fails or imitates an
// error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/batch.h"
#include "core/demand.h"
#include "core/type.h"
#include "formats/decoded_rows.h"
#include "formats/json/field_decoder.h"

namespace millrace::json {

class LinesDecoder {
 public:
  struct Result {
    Batch batch;
    // The bytes of the lines that made the batch, and of empty lines, which make no row.
    size_t consumed = 0;
    // The line behind those is one for Flink.
    bool unsure = false;
  };

  // Requires: FieldDecoder has no refusal for `row_type`, and 0 < batch_size <= kMaxBatchRows.
  LinesDecoder(Type row_type, const Demand& demand, DecodeOptions options, uint32_t batch_size);

  // Decodes up to `max_rows` from the start of `lines`, at a cost that does not depend on the rest.
  // The batch points into `lines`, and is valid until the next call.
  // Requires: `lines` is empty or ends in '\n', and kScanPadding readable bytes follow it.
  Result Decode(std::string_view lines, uint32_t max_rows = kMaxBatchRows);

 private:
  const Type row_type_;
  const uint32_t batch_size_;
  DecodedRows rows_;
  DecodeContext context_;
  FieldDecoder object_;
};

}  // namespace millrace::json
