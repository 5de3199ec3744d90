// Flink counterpart: CalcCodeGenerator.generateProcessCode.
#include "expr/evaluator.h"

#include <algorithm>
#include <new>
#include <optional>
#include <utility>

#include "expr/calls.h"
#include "expr/compiler.h"
#include "expr/expression.h"
#include "expr/generated_code.h"
#include "expr/node.h"
#include "expr/not_null.h"

namespace millrace {

struct Program {
  // One projection by `node`, or several by one JvmCall.
  struct Step {
    Node* node = nullptr;
    JvmInvocation jvm = {};
    bool filters = false;  // The call has the condition too.
    std::vector<size_t> outputs = {};
    // Those of a call with null references, if the projection is NOT NULL.
    std::optional<std::vector<Node*>> operands = std::nullopt;
  };

  CompiledNodes compiled;
  Node* condition = nullptr;
  std::vector<Step> steps;
  std::vector<Type> output_types;
  std::vector<size_t> undemanded;
  bool only_filters = false;
  bool repeatable = true;  // Nothing shows if a row is evaluated twice.
  uint64_t frame_count = 0;
};

namespace {

constexpr size_t kUsualRoom = size_t{32} << 20;

// Decides which projections share a JvmCall, and the order of the steps.
class StepPlanner {
 public:
  StepPlanner(Program& program, std::vector<JvmCall>& jvm_calls)
      : program_(program), compiler_(program.compiled, jvm_calls) {}

  void Plan(const Expression* condition, std::span<const Expression> projections,
            const Demand& demand) {
    // From the first ordered call to the last, all that can fail stays in Flink's one loop.
    auto ordered_left = std::ranges::count_if(projections, &Expression::ordered);
    const bool shares_loop = condition != nullptr && condition->ordered && ordered_left > 0;
    bool in_loop = shares_loop;
    if (shares_loop || (condition != nullptr && condition->inseparable)) {
      OpenCall(condition);
    } else if (condition != nullptr) {
      program_.condition = compiler_.Compile(*condition);
    }

    for (size_t i = 0; i < projections.size(); ++i) {
      const Expression& projection = projections[i];
      const Demand& wanted = demand.field(i);
      program_.output_types.push_back(projection.type);
      if (wanted.is_nothing()) program_.undemanded.push_back(i);
      if (projection.ordered) in_loop = in_loop || ordered_left > 1;
      if (projection.in_jvm() || (in_loop && projection.can_fail)) {
        if (!open_call_) OpenCall(nullptr);
        program_.steps[*open_call_].outputs.push_back(i);
        results_.push_back(&projection);
      } else if (projection.can_fail || !wanted.is_nothing()) {
        if (projection.can_fail) CloseCall();
        AddNative(projection, wanted, i);
      }
      if (projection.ordered && --ordered_left == 0) in_loop = false;
    }
    CloseCall();
  }

 private:
  void AddNative(const Expression& projection, const Demand& wanted, size_t output) {
    Program::Step step = {.node = compiler_.Compile(projection, wanted), .outputs = {output}};
    const Expression* call = CallWithNullReferences(projection);
    if (call != nullptr && !projection.type.nullable) {
      step.operands.emplace();
      for (const Expression& operand : call->operands) {
        if (HasOnlyNullReferences(*call)) break;
        step.operands->push_back(compiler_.Compile(operand));
      }
    }
    program_.steps.push_back(std::move(step));
  }

  void OpenCall(const Expression* condition) {
    condition_ = condition;
    open_call_ = program_.steps.size();
    program_.steps.push_back({.filters = condition != nullptr});
  }

  void CloseCall() {
    if (!open_call_) return;
    program_.steps[*open_call_].jvm = compiler_.CompileForJvm(condition_, results_);
    open_call_.reset();
    results_.clear();
  }

  Program& program_;
  Compiler compiler_;
  // The step whose JvmCall can take further projections, and what it has so far.
  std::optional<size_t> open_call_;
  const Expression* condition_ = nullptr;
  std::vector<const Expression*> results_;
};

bool CopiesInput(std::span<const Expression> projections, const Type& input) {
  for (size_t i = 0; i < projections.size(); ++i) {
    if (projections[i].kind != Expression::Kind::kInput || projections[i].index != i) return false;
  }
  return projections.size() == input.children.size();
}

// Marks those of `rows` at which no operand is NULL. All have been evaluated for them.
const uint8_t* WithoutNulls(std::span<Node* const> operands, Selection rows, Frame& frame) {
  auto* marks = frame.arena.Allocate<uint8_t>(rows.size());
  std::fill_n(marks, rows.size(), 1);
  for (Node* operand : operands) {
    const Vector values = operand->Evaluate(rows, frame);
    for (size_t i = 0; i < rows.size(); ++i) marks[i] = values.IsNull(rows[i]) ? 0 : marks[i];
  }
  return marks;
}

// Each step leaves a value for each of `rows`. After the filter, `rows` lose only their tail.
void RunNative(const Program& program, const Program::Step& step, Selection& rows, Frame& frame,
               Column* columns) {
  const Vector values = step.node->Evaluate(rows, frame);
  if (rows.empty()) return;
  const Type& type = program.output_types[step.outputs[0]];
  Column& column = columns[step.outputs[0]];
  column = values.Compact(rows, frame.arena);
  if (program.only_filters || column.nulls == nullptr) return;
  column = AsWritten(column, type, static_cast<uint32_t>(rows.size()), frame.arena,
                     step.operands ? WithoutNulls(*step.operands, rows, frame) : nullptr);
}

void RunInJvm(const Program::Step& step, Selection& rows, Frame& frame, Column* columns) {
  const Batch results = step.jvm.Run(rows, frame);
  if (rows.empty()) return;
  std::span<const Column> fields = results.fields();
  if (step.filters) {
    // This is the first step, so positions among its rows are positions in the batch.
    rows = TrueRows({fields[0]}, rows, frame.arena.Allocate<uint32_t>(rows.size()));
    fields = fields.subspan(1);
  }
  for (size_t i = 0; i < step.outputs.size(); ++i) {
    columns[step.outputs[i]] =
        step.filters ? Vector{fields[i]}.Compact(rows, frame.arena) : fields[i];
  }
}

// `room` is for results that the operands' sizes do not bound.
Evaluation Run(Program& program, const Batch& batch, size_t room, Host& host, Arena& arena) {
  Frame frame{batch, host, arena, ++program.frame_count, batch.size, {room}};
  Selection rows = AllRows(batch.size);
  if (program.condition != nullptr) rows = program.condition->Select(rows, frame);

  const size_t count = program.output_types.size();
  auto* columns = arena.Allocate<Column>(count);
  std::uninitialized_default_construct_n(columns, count);
  for (const Program::Step& step : program.steps) {
    if (step.node != nullptr) {
      RunNative(program, step, rows, frame, columns);
    } else {
      RunInJvm(step, rows, frame, columns);
    }
  }
  const auto leave_out = [&](size_t i) {
    columns[i] = Column::Absent(program.output_types[i], arena);
  };
  std::ranges::for_each(program.undemanded, leave_out);
  for (size_t i = 0; rows.empty() && i < count; ++i) leave_out(i);
  return {rows, {columns, count}, frame.end, frame.failure};
}

bool IsNoRoom(const std::exception_ptr& failure) {
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const NoRoom&) {
    return true;
  } catch (...) {
    return false;
  }
  return false;
}

}  // namespace

Evaluator::Evaluator(const Json& condition, std::span<const Json> projections, const Demand& demand,
                     const Type& input, const Settings& settings, std::vector<JvmCall>& jvm_calls)
    : program_(std::make_unique<Program>()) {
  ExpressionParser parser(input, settings);
  std::optional<Expression> filter;
  if (!condition.is_null()) filter = parser.ParseCondition(condition);
  std::vector<Expression> parsed;
  for (const Json& projection : projections) parsed.push_back(parser.Parse(projection));
  program_->only_filters = CopiesInput(parsed, input);
  const auto has_effects = [](const Expression& e) { return e.ordered || e.varies; };
  program_->repeatable =
      !(filter && has_effects(*filter)) && std::ranges::none_of(parsed, has_effects);
  StepPlanner(*program_, jvm_calls).Plan(filter ? &*filter : nullptr, parsed, demand);
}

Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator& Evaluator::operator=(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

const Demand& Evaluator::input_demand() const { return program_->compiled.input_demand; }
const std::vector<int>& Evaluator::kernel_calls() const { return program_->compiled.kernel_calls; }
bool Evaluator::only_filters() const { return program_->only_filters; }

Evaluation Evaluator::Evaluate(const Batch& batch, Host& host, Arena& arena) {
  const std::shared_ptr<MemoryBudget>& budget = BudgetOfThisThread();
  const size_t room = budget ? std::max(budget->limit(), kUsualRoom) : SIZE_MAX;
  return Run(*program_, batch, room, host, arena);
}

Evaluation Evaluator::EvaluateSome(const Batch& batch, Host& host, Arena& arena) {
  if (!program_->repeatable || batch.size <= 1) return Evaluate(batch, host, arena);
  Evaluation result = Run(*program_, batch, kUsualRoom, host, arena);
  if (!IsNoRoom(result.failure)) return result;
  // Some kernels ask for the room of all their rows at once.
  for (uint32_t size = batch.size / 2; result.failure && result.end == 0; size /= 2) {
    const Batch part = batch.Slice(0, size, arena);
    result =
        size == 1 ? Evaluate(part, host, arena) : Run(*program_, part, kUsualRoom, host, arena);
    if (result.failure && (size == 1 || !IsNoRoom(result.failure))) return result;
  }
  result.failure = nullptr;
  return result;
}

}  // namespace millrace
