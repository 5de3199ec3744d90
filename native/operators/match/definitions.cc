#include "operators/match/definitions.h"

#include <memory>
#include <utility>

namespace millrace {

Definitions::Definitions(std::vector<std::optional<Formula>> conditions) {
  definitions_.reserve(conditions.size());
  for (std::optional<Formula>& condition : conditions) {
    definitions_.push_back({std::move(condition)});
  }
}

void Definitions::Preview(std::span<const Arrival> arrivals, Host& host) {
  arrivals_ = arrivals;
  next_row_ = 0;
  arena_.Reset();
  auto* rows = arena_.Allocate<MatchedRow>(arrivals.size());
  const std::span matches(arena_.Allocate<MatchedRows>(arrivals.size()), arrivals.size());
  for (size_t i = 0; i < arrivals.size(); ++i) {
    rows[i] = {arrivals[i].row.data(), kAnyVariable};
    std::construct_at(&matches[i], MatchedRows{{rows + i, 1}, arrivals[i].time});
  }
  for (Definition& definition : definitions_) {
    std::optional<Formula>& condition = definition.condition;
    if (!condition || condition->reads_earlier_rows() || condition->calls_jvm()) continue;
    const Evaluation result = condition->Evaluate(matches, host, arena_);
    definition.previewed.assign(result.end, 0);
    for (const uint32_t row : result.rows) definition.previewed[row] = 1;
  }
}

bool Definitions::Evaluate(int variable, Formula& condition, Host& host) {
  arena_.Reset();
  const Arrival& arrival = arrivals_[row_];
  rows_.push_back({arrival.row.data(), variable});
  const MatchedRows match{rows_, arrival.time};
  const Evaluation result = condition.Evaluate({&match, 1}, host, arena_);
  rows_.pop_back();
  result.RethrowFailure();
  Definition& definition = definitions_[variable];
  definition.answer = !result.rows.empty();
  // A user's function is called as often as in Flink.
  if (!condition.calls_jvm()) definition.answered_match = match_;
  return definition.answer;
}

}  // namespace millrace
