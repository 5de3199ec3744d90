#include "operators/bundle/bundle_operator.h"

#include <algorithm>
#include <utility>

namespace millrace {

void BundleOperator::Process(int input, const Batch& batch, Output& out) {
  for (uint32_t first = 0; first < batch.size;) {
    const auto size =
        static_cast<uint32_t>(std::min<int64_t>(batch.size - first, size_ - row_count_));
    slices_.Reset();
    Add(input, size == batch.size ? batch : batch.Slice(first, size, slices_), out);
    first += size;
    row_count_ += size;
    if (row_count_ == size_) EndBundle(out);
  }
}

void BundleOperator::AdvanceWatermark(int64_t time, Output& out) {
  EndBundle(out);
  out.EmitWatermark(time);
}

void BundleOperator::EndBundle(Output& out) {
  if (std::exchange(row_count_, 0) != 0) Flush(out);
}

std::vector<Gauge> MapBundleOperator::ReadGauges() const {
  const auto keys = static_cast<double>(bundle_.key_count());
  return {{"bundleSize", row_count()},
          {"bundleRatio", keys == 0 ? 0.0 : static_cast<double>(row_count()) / keys}};
}

}  // namespace millrace
