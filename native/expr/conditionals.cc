#include "expr/conditionals.h"

#include <utility>

namespace millrace {
namespace {

class Connective : public Node {
 public:
  // An operand that is `decisive` gives the result.
  Connective(std::vector<Node*> operands, bool decisive, bool filters_in_turn)
      : Node(Type::Of(TypeId::kBoolean)),
        operands_(std::move(operands)),
        decisive_(decisive ? 1 : 0),
        filters_in_turn_(filters_in_turn) {}

  Selection Select(Selection rows, Frame& frame) override {
    if (!filters_in_turn_ || shared()) return Node::Select(rows, frame);
    for (Node* operand : operands_) rows = operand->Select(rows, frame);
    return rows;
  }

 private:
  Vector Compute(Selection rows, Frame& frame) override {
    const uint32_t size = rows.back() + 1;
    const uint8_t decisive = decisive_;
    Column result = Column::Allocate(type(), size, frame.arena);
    auto* results = result.data<uint8_t>();
    auto* open = frame.arena.Allocate<uint32_t>(rows.size());
    for (Node* operand : operands_) {
      const Vector vector = operand->Evaluate(rows, frame);
      const Reader<uint8_t> values(vector);
      if (vector.column.nulls == nullptr && result.nulls == nullptr) {
        rows = KeepRows(rows, open,
                        [=](uint32_t row) { return (results[row] = values(row)) != decisive; });
        continue;
      }
      if (result.nulls == nullptr) result.nulls = frame.arena.AllocateZeroed<uint8_t>(size);
      rows = KeepRows(rows, open, [=, nulls = result.nulls](uint32_t row) {
        const bool null = vector.IsNull(row);
        const bool decided = !null && values(row) == decisive;
        results[row] = decided ? decisive : decisive ^ 1;
        nulls[row] = !decided && (null || nulls[row] != 0) ? 1 : 0;
        return !decided;
      });
    }
    return {result};
  }

  std::vector<Node*> operands_;
  uint8_t decisive_;
  bool filters_in_turn_;
};

class Case : public Node {
 public:
  Case(const Type& type, std::vector<Node*> operands)
      : Node(type), operands_(std::move(operands)) {}

 private:
  Vector Compute(Selection rows, Frame& frame) override {
    ColumnAssembler result(type(), rows.back() + 1, frame.arena);
    auto* open = frame.arena.Allocate<uint32_t>(rows.size());
    auto* chosen = frame.arena.Allocate<uint32_t>(rows.size());
    const auto take = [&](Node* branch, Selection branch_rows) {
      const Vector values = branch->Evaluate(branch_rows, frame);
      result.Copy(values, branch_rows, branch_rows);
    };
    for (size_t i = 0; i + 1 < operands_.size() && !rows.empty(); i += 2) {
      const Vector condition = operands_[i]->Evaluate(rows, frame);
      const Reader<uint8_t> values(condition);
      size_t chosen_count = 0;
      rows = KeepRows(rows, open, [&](uint32_t row) {
        const size_t holds = values(row) & (condition.IsNull(row) ? 0 : 1);
        chosen[chosen_count] = row;
        chosen_count += holds;
        return holds == 0;
      });
      take(operands_[i + 1], {chosen, chosen_count});
    }
    take(operands_.back(), rows);
    return {result.column()};
  }

  std::vector<Node*> operands_;
};

}  // namespace

std::unique_ptr<Node> MakeAnd(std::vector<Node*> operands, bool tail_can_fail) {
  return std::make_unique<Connective>(std::move(operands), false, !tail_can_fail);
}

std::unique_ptr<Node> MakeOr(std::vector<Node*> operands) {
  return std::make_unique<Connective>(std::move(operands), true, false);
}

std::unique_ptr<Node> MakeCase(const Type& type, std::vector<Node*> operands) {
  return std::make_unique<Case>(type, std::move(operands));
}

}  // namespace millrace
