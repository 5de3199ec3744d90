#include "operators/join/pair_condition.h"

#include <utility>

namespace millrace {
namespace {

constexpr uint32_t kRoundsPerCancellationCheck = 2048;

}  // namespace

PairCondition::PairCondition(const JoinSpec& spec, std::optional<Evaluator> evaluator)
    : evaluator_(std::move(evaluator)),
      decoder_(spec.sides[kLeft].row_type, spec.sides[kRight].row_type,
               evaluator_ ? evaluator_->input_demand() : Demand::Nothing()) {}

Evaluation PairCondition::Evaluate(std::span<const char* const> left,
                                   std::span<const char* const> right, Host& host) {
  if (++rounds_ % kRoundsPerCancellationCheck == 0) host.CheckCancelled();
  const auto size = static_cast<uint32_t>(left.size());
  if (!evaluator_) return {AllRows(size), {}, size, nullptr};
  arena_.Reset();
  return evaluator_->Evaluate(decoder_.Decode(left, right, arena_), host, arena_);
}

}  // namespace millrace
