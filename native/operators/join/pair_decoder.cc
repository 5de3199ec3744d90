#include "operators/join/pair_decoder.h"

#include <memory>
#include <utility>

#include "core/demand_part.h"
#include "core/row_codec.h"

namespace millrace {

PairDecoder::PairDecoder(Type left, Type right, const Demand& demand)
    : types_{std::move(left), std::move(right)} {
  const size_t left_count = types_[0].children.size();
  demands_ = {PartOf(demand, 0, left_count), PartOf(demand, left_count, types_[1].children.size())};
}

Batch PairDecoder::Decode(std::span<const char* const> left, std::span<const char* const> right,
                          Arena& arena) const {
  const auto left_columns = DecodeRows(types_[0], left, demands_[0], arena);
  const auto right_columns = DecodeRows(types_[1], right, demands_[1], arena);
  const size_t count = left_columns.size() + right_columns.size();
  auto* columns = arena.Allocate<Column>(count);
  Column* middle = std::uninitialized_copy(left_columns.begin(), left_columns.end(), columns);
  std::uninitialized_copy(right_columns.begin(), right_columns.end(), middle);
  return Batch::Of({columns, count}, static_cast<uint32_t>(left.size()));
}

}  // namespace millrace
