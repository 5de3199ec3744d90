#include "operators/constraint_enforcer.h"

#include <algorithm>
#include <array>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "core/array_elements.h"
#include "core/errors.h"
#include "functions/text.h"
#include "functions/vector.h"

namespace millrace {
namespace {

struct Violation {
  std::string column;
  std::string complaint;
  bool is_null_pointer = false;
};

// The rows that have met the constraints so far. A violation cuts them off at its row, so the one
// that is left at the end is the one that Flink would have met first.
struct Survivors {
  void Fail(uint32_t row, Violation found) {
    rows = rows.first(std::ranges::lower_bound(rows, row) - rows.begin());
    end = row;
    violation = std::move(found);
  }

  Selection rows;
  uint32_t end = kMaxBatchRows;  // The row of the violation.
  std::optional<Violation> violation = std::nullopt;
};

void Enforce(std::span<const FieldConstraint> constraints, std::span<Column> columns, uint32_t size,
             Survivors& survivors, Arena& arena);

std::span<Column> CopyOf(std::span<const Column> columns, Arena& arena) {
  const std::span copy(arena.Allocate<Column>(columns.size()), columns.size());
  std::ranges::uninitialized_copy(columns, copy);
  return copy;
}

void EnforceNotNull(const FieldConstraint& constraint, const Column& column, Survivors& survivors,
                    Arena& arena) {
  if (column.nulls == nullptr) return;
  const Selection rows = survivors.rows;
  if (!constraint.fails) {
    survivors.rows = KeepRows(rows, arena.Allocate<uint32_t>(rows.size()),
                              [&](uint32_t row) { return !column.IsNull(row); });
    return;
  }
  for (const uint32_t row : rows) {
    if (!column.IsNull(row)) continue;
    return survivors.Fail(
        row, {constraint.name,
              "is NOT NULL, however, a null value is being written into it. You can set job "
              "configuration 'table.exec.sink.not-null-enforcer'='DROP' to suppress this exception "
              "and drop such records silently."});
  }
}

std::string LengthComplaint(const FieldConstraint& constraint, size_t length) {
  const bool text = constraint.kind == FieldConstraint::Kind::kCharLength;
  return std::string("is ") + (constraint.fixed_length ? "" : "VAR") +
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
  for (const uint32_t row : survivors.rows) {
    const bool is_null = column.IsNull(row);
    if (is_null && constraint.null_length == FieldConstraint::NullLength::kUnchecked) continue;
    if (is_null && constraint.null_length == FieldConstraint::NullLength::kFails) {
      return survivors.Fail(row, {constraint.name, "is NULL, and has no length to check.", true});
    }
    std::string_view& value = values[row];
    if (is_null) value = "";
    const size_t length = text ? CharCount(value) : value.size();
    if (length == wanted || (length < wanted && !constraint.fixed_length)) continue;
    if (constraint.fails) {
      return survivors.Fail(row, {constraint.name, LengthComplaint(constraint, length)});
    }
    if (column.nulls != nullptr) column.nulls[row] = 0;
    value = length < wanted ? PadBytes(value, wanted - length, text ? ' ' : '\0', arena)
                            : value.substr(0, text ? CharOffset(value, wanted) : wanted);
  }
}

// Calls `drop` for those of `asked` that a constraint has dropped.
template <typename Drop>
void ForEachDropped(Selection asked, const Survivors& survivors, Drop drop) {
  auto kept = survivors.rows.begin();
  for (const uint32_t row : asked) {
    if (kept != survivors.rows.end() && *kept == row) {
      ++kept;
    } else if (row < survivors.end) {
      drop(row);
    }
  }
}

void EnforceOnFields(const FieldConstraint& constraint, Column& column, uint32_t size,
                     Survivors& survivors, bool* dropped, Arena& arena) {
  const Selection asked = KeepRows(survivors.rows, arena.Allocate<uint32_t>(size),
                                   [&](uint32_t row) { return !column.IsNull(row); });
  column.fields = CopyOf(column.children(), arena).data();
  Survivors inner{asked};
  Enforce(constraint.nested, column.children(), size, inner, arena);
  ForEachDropped(asked, inner, [&](uint32_t row) { dropped[row] = true; });
  if (!inner.violation) return;
  inner.violation->column.insert(0, constraint.name + ".");
  survivors.Fail(inner.end, std::move(*inner.violation));
}

// Such as `tags[2].name`, or `prices[key]`. `inner` starts with "element", "key" or "value".
std::string ElementName(const FieldConstraint& constraint, uint32_t index, std::string inner) {
  if (constraint.kind == FieldConstraint::Kind::kMap) {
    return constraint.name + "[" + inner.replace(std::min(inner.find('.'), inner.size()), 1, "]");
  }
  inner.erase(0, inner.find_first_of(".["));
  return constraint.name + "[" + std::to_string(index) + "]" + inner;
}

// A row's first element that breaks a constraint decides whether it is dropped or fails.
void EnforceOnElements(const FieldConstraint& constraint, const Column& column,
                       Survivors& survivors, bool* dropped) {
  const bool is_map = constraint.kind == FieldConstraint::Kind::kMap;
  const Selection rows = survivors.rows;
  std::vector<size_t> owners;  // Positions in `rows`.
  std::array<std::vector<ArrayElement>, 2> parts;
  std::vector<Column> columns;
  Arena arena;
  size_t at = 0;
  uint32_t index = 0;
  while (at < rows.size()) {
    owners.clear();
    for (auto& part : parts) part.clear();
    while (at < rows.size() && owners.size() < kMaxBatchRows) {
      const char* value = column.data<std::string_view>()[rows[at]].data();
      if (column.IsNull(rows[at]) || index == ArraySize(is_map ? MapKeys(value) : value)) {
        ++at;
        index = 0;
        continue;
      }
      owners.push_back(at);
      parts[0].push_back({is_map ? MapKeys(value) : value, index});
      if (is_map) parts[1].push_back({MapValues(value), index});
      ++index;
    }
    arena.Reset();
    columns.clear();
    for (const Type& type : constraint.type.children) {
      columns.push_back(DecodeElements(type, parts[columns.size()], Demand::Everything(), arena));
    }
    const auto size = static_cast<uint32_t>(owners.size());
    Survivors inner{AllRows(size)};
    Enforce(constraint.nested, columns, size, inner, arena);
    ForEachDropped(AllRows(size), inner, [&](uint32_t i) { dropped[rows[owners[i]]] = true; });
    if (!inner.violation) continue;
    at = owners[inner.end];
    if (!dropped[rows[at]]) {
      Violation& found = *inner.violation;
      found.column = ElementName(constraint, parts[0][inner.end].index, found.column);
      return survivors.Fail(rows[at], std::move(found));
    }
    ++at;
    index = 0;
  }
}

void EnforceNested(const FieldConstraint& constraint, Column& column, uint32_t size,
                   Survivors& survivors, Arena& arena) {
  auto* dropped = arena.AllocateZeroed<bool>(size);
  if (constraint.kind == FieldConstraint::Kind::kRow) {
    EnforceOnFields(constraint, column, size, survivors, dropped, arena);
  } else {
    EnforceOnElements(constraint, column, survivors, dropped);
  }
  survivors.rows = KeepRows(survivors.rows, arena.Allocate<uint32_t>(size),
                            [&](uint32_t row) { return !dropped[row]; });
}

void Enforce(std::span<const FieldConstraint> constraints, std::span<Column> columns, uint32_t size,
             Survivors& survivors, Arena& arena) {
  for (const FieldConstraint& constraint : constraints) {
    if (survivors.rows.empty()) return;
    Column& column = columns[constraint.field];
    if (constraint.kind == FieldConstraint::Kind::kNotNull) {
      EnforceNotNull(constraint, column, survivors, arena);
    } else if (constraint.nested.empty()) {
      EnforceLength(constraint, column, size, survivors, arena);
    } else {
      EnforceNested(constraint, column, size, survivors, arena);
    }
  }
}

}  // namespace

void ConstraintEnforcer::Process(int /*input*/, const Batch& batch, Output& out) {
  ProcessAllRows(batch, on_failure_, out.host(), arena_,
                 [&](const Batch& rows) { return Check(rows, out); });
}

RowProgress ConstraintEnforcer::Check(const Batch& batch, Output& out) {
  const std::span<Column> columns = CopyOf(batch.fields(), arena_);
  Survivors survivors{AllRows(batch.size)};
  Enforce(constraints_, columns, batch.size, survivors, arena_);
  Batch output = Batch::Of(columns, batch.size);
  output.kinds = batch.kinds;
  out.Emit(survivors.rows.size() == batch.size ? output : output.Gather(survivors.rows, arena_));
  const auto& violation = survivors.violation;
  if (!violation) return {batch.size};
  return {survivors.end,
          std::make_exception_ptr(
              UserError(violation->is_null_pointer ? "java.lang.NullPointerException" : java_class_,
                        "Column '" + violation->column + "' " + violation->complaint))};
}

}  // namespace millrace
