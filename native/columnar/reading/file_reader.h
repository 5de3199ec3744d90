// Reads the rows of one Parquet file that a FileRequest (in Java) asks for.
// Threading: one thread at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "columnar/reading/input.h"
#include "columnar/reading/scan.h"
#include "core/json.h"

namespace millrace::reading {

class FileReader {
 public:
  // Does not touch `input` yet, which must outlive it. `constants` is null or one row of the scan's
  // type, and is copied. `ranges` are as for Positions.
  static std::unique_ptr<FileReader> Open(std::shared_ptr<const Scan> scan, Input& input,
                                          Json request, std::vector<int64_t> ranges,
                                          const Batch* constants);
  virtual ~FileReader() = default;

  // Fills `to`, perhaps with no rows, or returns false at the end. Throws a Refusal for all that
  // goes wrong but HostError, and must then not be called again.
  virtual bool Read(DecodedBatch& to) = 0;
  // The rows that were given, skipped, or left out for the hint.
  virtual int64_t progress() const = 0;
};

}  // namespace millrace::reading
