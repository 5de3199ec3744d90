// Makes batches of the record batches in a Fluss log. A large one is decompressed once and yields
// several batches; several small ones may be joined into one.
// Threading: one thread at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "columnar/ipc/inflater.h"
#include "columnar/ipc/message.h"
#include "columnar/ipc/stored_field.h"
#include "core/arena.h"
#include "core/batch.h"
#include "core/demand.h"
#include "core/type.h"

namespace millrace::ipc {

class LogDecoder {
 public:
  // Of a log batch.
  struct Shape {
    size_t schema;
    uint32_t rows;
    bool has_changes;  // Its message follows a byte per row: Fluss's ChangeType.
    size_t bytes;
  };

  LogDecoder(Type type, Demand demand);

  // Gives a number to a row type that log batches have. `origins` says for each field of ours which
  // of those it is, or -1 for NULL.
  size_t AddSchema(const Type& stored, std::vector<int> origins);

  // Ends the life of the last batch. The log batch that was loaded last stays if it is `continued`.
  void Begin(bool continued);
  // Where the next log batch's bytes go, from its changes or its message on.
  char* Load(const Shape& shape);
  // Adds rows of that log batch. False if they are for Fluss's code to read; then call Begin.
  bool Append(uint32_t first, uint32_t count, int64_t timestamp);
  const Batch& Finish();

 private:
  struct Schema {
    std::vector<StoredField> fields;
    StoredField::Counts counts;
    std::vector<int> origins;
  };

  void Open(const Schema& schema);
  const Column* ReadColumns(const Schema& schema, uint32_t first, uint32_t count);
  void ReadKinds(uint32_t first, uint32_t count);

  const Type type_;
  const Demand demand_;
  std::vector<std::optional<Schema>> schemas_;  // Empty where the types are not ours.

  Arena input_;
  Inflater inflater_;
  Message message_{inflater_};
  Shape shape_{};
  const char* bytes_ = nullptr;
  bool is_open_ = false;

  Arena arena_;
  std::vector<Batch> parts_;
  std::vector<RowKind> kinds_;
  std::vector<int64_t> timestamps_;
  Column timestamp_column_{.layout = Layout::kBits64};
  Batch batch_;
};

}  // namespace millrace::ipc
