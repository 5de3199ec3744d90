#include "operators/join/pair_decoder.h"

#include <memory>
#include <utility>

#include "core/row_codec.h"

namespace millrace {

PairDecoder::PairDecoder(Type left, Type right, const Demand& demand)
    : types_{std::move(left), std::move(right)} {
  size_t joined_field = 0;
  for (size_t side = 0; side < 2; ++side) {
    for (size_t field = 0; field < types_[side].children.size(); ++field) {
      demands_[side].Add(Demand::OfField(field, demand.field(joined_field++)));
    }
  }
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
