// The chunks of a source's splits, one split after the other, to batches of the source's rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "core/batch.h"
#include "core/json.h"
#include "formats/codec.h"
#include "formats/files/record_cursor.h"

namespace millrace {

class FileDecoder {
 public:
  struct Result {
    RecordCursor::Stop stop;
    uint32_t dropped;  // The rows that came before those of the batch.
  };

  // Reads what FileDecoder.java writes.
  explicit FileDecoder(const Json& config);

  // `constants` has one of the source's rows, with what all rows of the split share, and must last
  // as long as the split. It may be null if every column is decoded.
  void BeginSplit(const Batch* constants);

  // Where the caller puts the next chunk, before it calls BeginChunk.
  char* MakeRoom(size_t size);
  void BeginChunk(bool last);

  // Makes the next batch, which may be empty, without up to `drop` rows at its start.
  Result Decode(uint64_t drop);

  // Its address is fixed. Its rows are valid until the next call of a method above.
  const Batch& batch() const { return batch_; }
  RecordCursor& cursor() { return *cursor_; }

 private:
  const CodecSpec spec_;
  const uint32_t batch_size_;
  // For each of the source's columns, the one that is decoded, or -1 for a constant.
  const std::vector<int> origins_;
  DecodedRows rows_;
  const std::unique_ptr<RecordCursor> cursor_;

  Arena split_arena_;
  std::vector<Column> columns_;
  Arena chunk_arena_;
  std::span<char> text_;
  bool first_chunk_ = true;
  Batch batch_;

  // Flink's sources stamp a record that has no time with the smallest long.
  std::vector<int64_t> no_times_ =
      std::vector<int64_t>(kMaxBatchRows, std::numeric_limits<int64_t>::min());
  const Column timestamps_{.values = no_times_.data(), .layout = Layout::kBits64};
};

}  // namespace millrace
