// An operator that holds its input back and works on it in bundles. A bundle ends at its number of
// rows, wherever batches are cut, and before a watermark, a barrier or the end of input. What it
// emits has no record timestamps. Flink counterpart: AbstractMapBundleOperator.
#pragma once

#include <cstdint>

#include "operators/bundle/bundle.h"
#include "operators/gauges.h"
#include "operators/operator.h"

namespace millrace {

class BundleOperator : public Operator, public Gauged {
 public:
  void Process(int input, const Batch& batch, Output& out) final;
  void AdvanceWatermark(int64_t time, Output& out) override;
  void PrepareSnapshot(Output& out) final { EndBundle(out); }
  void Finish(Output& out) final { EndBundle(out); }

  // With two inputs, the host calls this at each watermark of either.
  void EndBundle(Output& out);

 protected:
  // Requires: `size` is positive.
  explicit BundleOperator(int64_t size) : size_(size) {}

  int64_t row_count() const { return row_count_; }

  virtual void Add(int input, const Batch& batch, Output& out) = 0;
  // Emits what follows from the rows added since the last call. There are some.
  virtual void Flush(Output& out) = 0;

 private:
  const int64_t size_;
  int64_t row_count_ = 0;
  Arena slices_;
};

// One with a single input, which it holds by key.
class MapBundleOperator : public BundleOperator {
 public:
  std::vector<Gauge> ReadGauges() const final;

 protected:
  using BundleOperator::BundleOperator;

  Bundle bundle_;
};

}  // namespace millrace
