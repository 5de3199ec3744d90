// Reads the demanded fields of a file's row groups, a batch's worth of rows at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "columnar/reading/binding.h"
#include "columnar/reading/leaf_reader.h"
#include "columnar/reading/parquet_file.h"
#include "columnar/reading/scan.h"
#include "columnar/reading/stripe.h"

namespace millrace::reading {

class RowGroupReader {
 public:
  // All must outlive the reader.
  RowGroupReader(const Scan& scan, ParquetFile& file, const Binding& binding);

  // Refuses a group on whose chunks stock may fail, demanded or not.
  void Check(const parquet::RowGroupMetaData& group) const;
  void Begin(const parquet::RowGroupMetaData& group);

  // Goes on to the next rows, of which the group has `left`. Returns how many it took.
  uint32_t Next(int64_t left);
  // Those rows, as a column of the scan's type.
  Column Assemble(DecodedBatch& to) const;

 private:
  struct Active {
    size_t leaf;
    std::unique_ptr<LeafReader> reader;
  };

  const Scan& scan_;
  ParquetFile& file_;
  const Binding& binding_;
  std::vector<Active> active_;
  std::vector<Stripe> stripes_;  // By leaf.
  uint32_t size_ = 0;
  // Where rows are heavy, few are decoded ahead.
  uint32_t target_size_;
};

}  // namespace millrace::reading
