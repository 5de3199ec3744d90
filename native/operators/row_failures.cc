#include "operators/row_failures.h"

#include <optional>
#include <utility>

#include "core/errors.h"
#include "functions/kernel.h"
#include "functions/vector.h"

namespace millrace {
namespace {

class NullDropper final : public Operator {
 public:
  NullDropper(std::unique_ptr<Operator> op, int field) : op_(std::move(op)), field_(field) {}

  void Process(int input, const Batch& batch, Output& out) override {
    const Column& column = batch.columns[field_];
    if (column.nulls == nullptr) return op_->Process(input, batch, out);
    arena_.Reset();
    const Selection rows = KeepRows(
        AllRows(batch.size), arena_.Allocate<uint32_t>(batch.size),
        [&](uint32_t row) { return !column.IsNull(row) || batch.kind(row) == RowKind::kDelete; });
    if (!rows.empty()) op_->Process(input, batch.Gather(rows, arena_), out);
  }

  void DeclareState(StateRegistry& state) override { op_->DeclareState(state); }
  void Open(Output& out) override { op_->Open(out); }
  void AdvanceWatermark(int64_t time, Output& out) override { op_->AdvanceWatermark(time, out); }
  void ChangeIdleness(bool idle, Output& out) override { op_->ChangeIdleness(idle, out); }
  std::optional<int64_t> NextClockTime() const override { return op_->NextClockTime(); }
  void AdvanceClock(int64_t time, Output& out) override { op_->AdvanceClock(time, out); }
  void PrepareSnapshot(Output& out) override { op_->PrepareSnapshot(out); }
  void Finish(Output& out) override { op_->Finish(out); }

 private:
  const std::unique_ptr<Operator> op_;
  const int field_;
  Arena arena_;
};

}  // namespace

void RethrowUnlessDropped(const std::exception_ptr& failure, OnRowFailure on_failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const NoRoom&) {
    throw;
  } catch (const UserError&) {
    if (on_failure == OnRowFailure::kFail) throw;
  } catch (const HostError&) {
    if (on_failure == OnRowFailure::kFail) throw;
  }
}

std::unique_ptr<Operator> HandlingNulls(std::unique_ptr<Operator> op, int field,
                                        OnRowFailure on_failure) {
  if (on_failure == OnRowFailure::kFail) return op;
  return std::make_unique<NullDropper>(std::move(op), field);
}

}  // namespace millrace
