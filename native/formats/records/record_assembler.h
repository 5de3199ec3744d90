// Puts the decoded keys, values and metadata of keyed records, such as Kafka's, together.
// Flink counterpart: DynamicKafkaDeserializationSchema. As there, a record gives a row for each
// pair of a value's row and a key's row, and a tombstone deletes each row of its key.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/arena.h"
#include "core/batch.h"
#include "core/json.h"
#include "core/type.h"
#include "formats/message_decoder.h"

namespace millrace {

class RecordAssembler {
 public:
  struct Records {
    std::span<const int64_t> timestamps;
    // For each record and for their end, how many values precede it. A tombstone has none.
    std::span<const uint32_t> value_positions;
    const Batch* metadata = nullptr;  // A row per record, or nullptr if nobody reads any.
  };

  // Consecutive keys or values.
  struct Decoded {
    const MessageDecoder::Result* result = nullptr;  // Or nullptr: records have no key format.
    uint32_t first = 0;                              // The position of its first message.
  };

  // Java reads it in place.
  struct Result {
    Batch batch;
    const uint32_t* row_ends = nullptr;  // By record, for those that were taken.
    uint32_t end = 0;                    // The first record that was not.
  };

  // Reads what SourceLayout.java writes.
  explicit RecordAssembler(const Json& config);

  // Takes records from `first` on, while they are decoded and their rows fit a batch. The result
  // points into the arguments, and is valid until the next call.
  // Requires: neither `keys` nor `values` starts behind the first record's.
  const Result& Assemble(const Records& records, uint32_t first, Decoded keys, Decoded values);

 private:
  // Fills the arrays below, and returns the first record that it did not take.
  uint32_t PairRows(const Records& records, uint32_t first, Decoded keys, Decoded values);
  Column MakeColumn(size_t column, const Records& records, Decoded keys, Decoded values);
  const RowKind* MakeKinds(const Batch& values);

  // Positions in one of the parts, by row of the batch.
  struct Picks {
    void Finish(uint32_t size);
    Column From(const Column& column, Arena& arena) const;

    std::vector<uint32_t> buffer = std::vector<uint32_t>(kMaxBatchRows);
    Selection rows;
    bool consecutive = false;
  };

  const Type type_;
  const uint32_t batch_size_;
  // For each column, its field in that part, or -1.
  const std::vector<int> key_fields_;
  const std::vector<int> value_fields_;
  const std::vector<int> metadata_fields_;

  uint32_t size_ = 0;
  Picks key_rows_;
  Picks value_rows_;
  Picks records_;
  std::vector<uint8_t> tombstones_ = std::vector<uint8_t>(kMaxBatchRows);
  bool has_tombstones_ = false;
  std::vector<uint32_t> row_ends_ = std::vector<uint32_t>(kMaxBatchRows);

  Arena arena_;
  Column timestamps_;
  Result result_;
};

}  // namespace millrace
