#include "operators/constraint_enforcer.h"

#include <algorithm>
#include <exception>
#include <memory>
#include <string_view>

#include "core/errors.h"
#include "functions/text.h"
#include "functions/vector.h"

namespace millrace {
namespace {

constexpr const char* kEnforcerException =
    "org.apache.flink.table.runtime.operators.sink.constraint.EnforcerException";

// The rows that have met the constraints so far. A failure cuts them off at its row, so the one
// that is left at the end is the one that Flink would have met first.
struct Survivors {
  void Fail(size_t position, const char* java_class, const std::string& message) {
    rows = rows.first(position);
    failure = std::make_exception_ptr(UserError(java_class, message));
  }

  Selection rows;
  std::exception_ptr failure = nullptr;
};

void EnforceNotNull(const FieldConstraint& constraint, const Column& column, Survivors& survivors,
                    Arena& arena) {
  if (column.nulls == nullptr) return;
  const Selection rows = survivors.rows;
  if (!constraint.fails) {
    survivors.rows = KeepRows(rows, arena.Allocate<uint32_t>(rows.size()),
                              [&](uint32_t row) { return !column.IsNull(row); });
    return;
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!column.IsNull(rows[i])) continue;
    return survivors.Fail(
        i, kEnforcerException,
        "Column '" + constraint.name +
            "' is NOT NULL, however, a null value is being written into it. You can set job "
            "configuration 'table.exec.sink.not-null-enforcer'='DROP' to suppress this exception "
            "and drop such records silently.");
  }
}

std::string LengthMessage(const FieldConstraint& constraint, size_t length) {
  const bool text = constraint.kind == FieldConstraint::Kind::kCharLength;
  return "Column '" + constraint.name + "' is " + (constraint.fixed_length ? "" : "VAR") +
         (text ? "CHAR(" : "BINARY(") + std::to_string(constraint.length) +
         "), however, a string of length " + std::to_string(length) +
         " is being written into it. You can set job configuration "
         "'table.exec.sink.type-length-enforcer' to control this behaviour.";
}

void EnforceLength(const FieldConstraint& constraint, Column& column, uint32_t size,
                   Survivors& survivors, Arena& arena) {
  const bool text = constraint.kind == FieldConstraint::Kind::kCharLength;
  const size_t wanted = constraint.length;
  auto* values = arena.Allocate<std::string_view>(size);
  std::uninitialized_copy_n(column.data<std::string_view>(), size, values);
  column.values = values;
  if (column.nulls != nullptr) {
    auto* nulls = arena.Allocate<uint8_t>(size);
    std::copy_n(column.nulls, size, nulls);
    column.nulls = nulls;
  }
  const Selection rows = survivors.rows;
  for (size_t i = 0; i < rows.size(); ++i) {
    const bool is_null = column.IsNull(rows[i]);
    if (is_null && constraint.null_fails) {
      return survivors.Fail(
          i, "java.lang.NullPointerException",
          "Column '" + constraint.name + "' is NULL, and has no length to check.");
    }
    std::string_view& value = values[rows[i]];
    if (is_null) value = "";
    const size_t length = text ? CharCount(value) : value.size();
    if (length == wanted || (length < wanted && !constraint.fixed_length)) continue;
    if (constraint.fails) {
      return survivors.Fail(i, kEnforcerException, LengthMessage(constraint, length));
    }
    if (column.nulls != nullptr) column.nulls[rows[i]] = 0;
    value = length < wanted ? PadBytes(value, wanted - length, text ? ' ' : '\0', arena)
                            : value.substr(0, text ? CharOffset(value, wanted) : wanted);
  }
}

}  // namespace

void ConstraintEnforcer::Process(int /*input*/, const Batch& batch, Output& out) {
  arena_.Reset();
  auto* columns = arena_.Allocate<Column>(batch.column_count);
  std::uninitialized_copy_n(batch.columns, batch.column_count, columns);
  Survivors survivors{AllRows(batch.size)};
  for (const FieldConstraint& constraint : constraints_) {
    if (constraint.kind == FieldConstraint::Kind::kNotNull) {
      EnforceNotNull(constraint, columns[constraint.field], survivors, arena_);
    } else {
      EnforceLength(constraint, columns[constraint.field], batch.size, survivors, arena_);
    }
  }
  Batch output = Batch::Of({columns, batch.column_count}, batch.size);
  output.kinds = batch.kinds;
  out.Emit(survivors.rows.size() == batch.size ? output : output.Gather(survivors.rows, arena_));
  if (survivors.failure) std::rethrow_exception(survivors.failure);
}

}  // namespace millrace
