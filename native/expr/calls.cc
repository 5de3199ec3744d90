#include "expr/calls.h"

#include <algorithm>
#include <new>
#include <span>
#include <string_view>
#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

std::span<Vector> EvaluateAll(std::span<Node* const> nodes, Selection& rows, Frame& frame) {
  auto* vectors = frame.arena.Allocate<Vector>(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    new (&vectors[i]) Vector(nodes[i]->Evaluate(rows, frame));
  }
  return {vectors, nodes.size()};
}

Batch CallJvm(int call, std::span<const Vector> arguments, Selection rows, Frame& frame) {
  auto* columns = frame.arena.Allocate<Column>(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    new (&columns[i]) Column(arguments[i].Compact(rows, frame.arena));
  }
  return frame.host.CallJvm(
      call, Batch::Of({columns, arguments.size()}, static_cast<uint32_t>(rows.size())));
}

// Moves the strings of `rows` into `arena`, those of a row's fields too.
void CopyStrings(const Column& column, Selection rows, Arena& arena) {
  for (const Column& field : column.children()) CopyStrings(field, rows, arena);
  if (column.layout != Layout::kBytes) return;
  auto* texts = column.data<std::string_view>();
  for (const uint32_t row : rows) {
    if (!column.IsNull(row)) texts[row] = arena.Copy(texts[row]);
  }
}

void FailAtNull(KernelCall& call, std::span<const Vector> operands) {
  for (const uint32_t row : call.rows) {
    if (call.failure && row == call.failed_row) return;
    if (call.result.IsNull(row) &&
        std::ranges::none_of(operands, [row](const Vector& v) { return v.IsNull(row); })) {
      const UserError error("java.lang.NullPointerException",
                            "A JSON function gave NULL where a condition is needed.");
      return call.Fail(row, std::make_exception_ptr(error));
    }
  }
}

class JvmNode : public Node {
 public:
  JvmNode(const Type& type, JvmInvocation invocation)
      : Node(type), invocation_(std::move(invocation)) {}

 private:
  Vector Compute(Selection rows, Frame& frame) override {
    const Batch results = invocation_.Run(rows, frame);
    if (rows.empty()) return {};
    const uint32_t size = rows.back() + 1;
    if (size == rows.size()) return {results.columns[0]};
    auto* sources = frame.arena.AllocateZeroed<uint32_t>(size);
    for (uint32_t i = 0; i < rows.size(); ++i) sources[rows[i]] = i;
    return {results.columns[0].Gather({sources, size}, frame.arena)};
  }

  JvmInvocation invocation_;
};

class KernelNode : public Node {
 public:
  KernelNode(const Type& type, Binding binding, std::vector<Node*> operands,
             std::optional<Standby> standby, bool unboxed)
      : Node(type),
        binding_(std::move(binding)),
        operands_(std::move(operands)),
        standby_(std::move(standby)),
        unboxed_(unboxed) {}

 private:
  Vector Compute(Selection rows, Frame& frame) override {
    const std::span<const Vector> operands = EvaluateAll(operands_, rows, frame);
    if (rows.empty()) return {};
    const bool scalar =
        !binding_.traits.varies && std::ranges::all_of(operands, &Vector::is_scalar);
    KernelCall call(type(), operands, scalar ? AllRows(1) : rows, frame.host, frame.arena);
    call.scope = &frame.scope;
    const size_t room = frame.scope.room;
    binding_.kernel(call);
    // A failure may only end the batch early, and then the other kernels need room for their rows.
    if (call.failure) frame.scope.room = room;
    if (!call.deferred().empty()) FinishInJvm(call, operands, frame);
    if (unboxed_) FailAtNull(call, operands);
    if (call.failure) frame.Fail(scalar ? rows.front() : call.failed_row, call.failure);
    if (binding_.traits.java_objects) call.result.java_objects = true;
    return scalar ? Vector::Scalar(call.result) : Vector{call.result};
  }

  void FinishInJvm(KernelCall& call, std::span<const Vector> operands, Frame& frame) const {
    MILLRACE_CHECK(standby_.has_value(), "a kernel deferred a row without saying that it can");
    std::vector<Vector> arguments;
    for (const size_t position : standby_->operands) arguments.push_back(operands[position]);
    Selection rows = call.deferred();
    if (call.failure) rows = {rows.begin(), std::ranges::lower_bound(rows, call.failed_row)};
    if (rows.empty()) return;
    for (Node* input : standby_->inputs) arguments.push_back(input->Evaluate(rows, frame));
    const Batch results = CallJvm(standby_->call, arguments, rows, frame);
    if (results.size < rows.size()) {
      call.failure = std::make_exception_ptr(HostError());
      call.failed_row = rows[results.size];
    }
    if (results.size == 0) return;

    const Selection done = rows.first(results.size);
    for (const uint32_t row : done) {
      if (call.result.nulls != nullptr) call.result.nulls[row] = 0;
      if (call.result.nanos != nullptr) call.result.nanos[row] = 0;
    }
    ColumnAssembler merged(call.result, call.size(), frame.arena);
    merged.Copy({results.columns[0]}, AllRows(results.size), done);
    call.result = merged.column();
    // A shared node may make the call again, which ends the life of the host's strings.
    CopyStrings(call.result, done, frame.arena);
  }

  Binding binding_;
  std::vector<Node*> operands_;
  std::optional<Standby> standby_;
  bool unboxed_;
};

}  // namespace

Batch JvmInvocation::Run(Selection& rows, Frame& frame) const {
  rows = frame.Live(rows);
  const std::span<const Vector> values = EvaluateAll(arguments, rows, frame);
  if (rows.empty()) return {};
  const Batch results = CallJvm(call, values, rows, frame);
  if (results.size < rows.size()) {
    frame.Fail(rows[results.size], std::make_exception_ptr(HostError()));
    rows = rows.first(results.size);
  }
  return results;
}

std::unique_ptr<Node> MakeJvmCall(const Type& type, JvmInvocation invocation) {
  return std::make_unique<JvmNode>(type, std::move(invocation));
}

std::unique_ptr<Node> MakeKernelCall(const Type& type, Binding binding, std::vector<Node*> operands,
                                     std::optional<Standby> standby, bool unboxed) {
  return std::make_unique<KernelNode>(type, std::move(binding), std::move(operands),
                                      std::move(standby), unboxed);
}

}  // namespace millrace
