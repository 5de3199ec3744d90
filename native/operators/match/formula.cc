#include "operators/match/formula.h"

#include <utility>

#include "core/row_codec.h"

namespace millrace {

Formula::Formula(Parts parts)
    : parts_(std::move(parts)),
      reads_earlier_rows_(!parts_.references.empty() || !parts_.aggregations.empty()),
      columns_(parts_.column_count) {
  RowReference& last_row = parts_.references.emplace_back();
  for (int field = 0; field < static_cast<int>(parts_.row_type.children.size()); ++field) {
    last_row.fields.push_back({field, field});
  }
  const Demand& demand = parts_.evaluator.input_demand();
  for (RowReference& reference : parts_.references) {
    std::erase_if(reference.fields,
                  [&](RowReference::Field read) { return demand.field(read.column).is_nothing(); });
    for (const auto [field, column] : reference.fields) {
      reference.demand.Add(Demand::OfField(field, demand.field(column)));
    }
  }
  std::erase_if(parts_.references, [](const RowReference& each) { return each.fields.empty(); });
}

// Flink computes the aggregates first, whether or not the expression comes to read them.
Evaluation Formula::Evaluate(std::span<const MatchedRows> matches, Host& host, Arena& arena) {
  std::exception_ptr failure;
  for (MatchAggregation& aggregation : parts_.aggregations) {
    if (std::exception_ptr earlier = aggregation.Compute(matches, columns_, host, arena)) {
      failure = std::move(earlier);
    }
    if (matches.empty()) return {{}, {}, 0, failure};
  }
  for (const RowReference& reference : parts_.references) Fetch(reference, matches, arena);
  for (const int column : parts_.time_columns) {
    auto* times = arena.Allocate<int64_t>(matches.size());
    for (size_t i = 0; i < matches.size(); ++i) times[i] = matches[i].time;
    columns_[column] = {.values = times, .layout = Layout::kBits64};
  }
  Evaluation result = parts_.evaluator.Evaluate(
      Batch::Of(columns_, static_cast<uint32_t>(matches.size())), host, arena);
  if (!result.failure) result.failure = failure;
  return result;
}

void Formula::Fetch(const RowReference& reference, std::span<const MatchedRows> matches,
                    Arena& arena) {
  const std::span rows(arena.Allocate<const char*>(matches.size()), matches.size());
  for (size_t i = 0; i < matches.size(); ++i) {
    const std::span<const MatchedRow> own = matches[i].Of(reference.variable);
    const size_t at = reference.from_first ? reference.offset : own.size() - 1 - reference.offset;
    rows[i] = reference.offset < own.size() ? own[at].row : nullptr;
  }
  const std::span<Column> fields = DecodeRows(parts_.row_type, rows, reference.demand, arena);
  for (const auto [field, column] : reference.fields) columns_[column] = fields[field];
}

}  // namespace millrace
