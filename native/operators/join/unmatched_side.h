// One input of an interval join whose interval is empty, so that no row has a match.
// Flink counterparts: FilterAllFlatMapFunction, PaddingLeftMapFunction, PaddingRightMapFunction.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>

#include "core/arena.h"
#include "operators/operator.h"

namespace millrace {

class UnmatchedSide final : public Operator {
 public:
  // `first_field` is where the input's fields are among those of `output`. Without one, the rows
  // are dropped.
  UnmatchedSide(Type output, std::optional<size_t> first_field)
      : output_(std::move(output)), first_field_(first_field) {}

  void Process(int /*input*/, const Batch& batch, Output& out) override {
    if (!first_field_) return;
    arena_.Reset();
    const std::span<Column> columns = Column::Absent(output_, arena_).children();
    std::ranges::copy(batch.fields(), columns.subspan(*first_field_).begin());
    Batch padded = Batch::Of(columns, batch.size);
    padded.timestamps = batch.timestamps;
    out.Emit(padded);
  }

 private:
  const Type output_;
  const std::optional<size_t> first_field_;
  Arena arena_;
};

}  // namespace millrace
