#include "functions/aggregate/stepwise.h"

#include <limits>

#include "core/errors.h"

namespace millrace::aggregate {
namespace {

// What Flink's NullSerializer writes in place of a view that is in state.
constexpr std::string_view kViewPlaceholder("\0", 1);

// Whether `row` is the first of `rows`, which then loses it.
bool TakeRow(uint32_t row, Selection& rows) {
  bool is_there = false;
  for (; !rows.empty() && rows.front() == row; rows = rows.subspan(1)) is_there = true;
  return is_there;
}

}  // namespace

Type Nullable(Type type) {
  type.nullable = true;
  return type;
}

Type StringType() { return Type::Of(TypeId::kVarchar, std::numeric_limits<int>::max()); }

Type ArrayOf(Type element) {
  Type array = Type::Of(TypeId::kArray);
  array.children = {std::move(element)};
  return array;
}

Stepwise::Stepwise(StepwiseShape shape)
    : shape_(std::move(shape)), result_type_(shape_.result), row_(shape_.fields.size()) {
  for (const Type& field : shape_.fields) field_types_.emplace_back(field);
}

AggregateFunction Stepwise::Offer(std::unique_ptr<Stepwise> aggregate) {
  const StepwiseShape& shape = aggregate->shape_;
  const auto is_float = [](const Type& type) {
    return type.id == TypeId::kFloat || type.id == TypeId::kDouble;
  };
  return {
      .aggregate = std::move(aggregate),
      .fields = shape.is_nested ? std::vector{Type::Row(shape.fields)} : shape.fields,
      .data_views = shape.views,
      .is_stepwise = true,
      .can_merge = false,
      .gives_float_arrays = !shape.result.children.empty() && is_float(shape.result.children[0])};
}

const Datum* Stepwise::FieldsAt(const Column* fields, size_t row) {
  if (shape_.is_nested) fields = fields->fields;
  for (size_t i = 0; i < row_.size(); ++i) row_[i] = field_types_[i].Get(fields[i], row);
  return row_.data();
}

void Stepwise::Load(const Column* fields, Selection groups) {
  for (size_t i = 0; i < groups.size(); ++i) Read(groups[i], FieldsAt(fields, i));
}

void Stepwise::Merge(const Column* fields, Selection groups) {
  for (size_t i = 0; i < groups.size(); ++i) MergeIn(groups[i], FieldsAt(fields, i));
}

void Stepwise::MergeIn(uint32_t /*group*/, const Datum* /*fields*/) {
  throw InternalError("this aggregate cannot merge");
}

void Stepwise::MergeWithView(const Column* /*fields*/, Selection /*groups*/,
                             ValueCounts& /*counts*/) {
  throw InternalError("this aggregate has no view to merge");
}

void Stepwise::EndGroupAt(uint32_t row, uint32_t group, Selection& last_rows) {
  if (!TakeRow(row, last_rows)) return;
  for (DataView* each : views_) each->Clear(group);
}

void Stepwise::Update(const AggregateInput& input) {
  Selection last_rows = input.last_rows;
  for (uint32_t row = 0; row < input.groups.size(); ++row) {
    if (input.signs[row] != 0) Apply(input.groups[row], input, row);
    EndGroupAt(row, input.groups[row], last_rows);
  }
}

Column Stepwise::UpdateAndTrace(const AggregateInput& input, ResultTrace trace, Arena& arena) {
  const size_t size = input.groups.size();
  const Column results = result_type_.Allocate(size + group_count(), arena);
  for (uint32_t group = 0; trace.previous != nullptr && group < group_count(); ++group) {
    result_type_.Set(results, size + group, Result(group, arena));
  }
  Selection last_rows = input.last_rows;
  uint32_t row = 0;
  try {
    for (; row < size; ++row) {
      const uint32_t group = input.groups[row];
      if (input.signs[row] != 0) Apply(group, input, row);
      if (!trace.wanted || TakeRow(row, *trace.wanted)) {
        const Datum result = Result(group, arena);
        result_type_.Set(results, row, result);
        if (trace.changed != nullptr && trace.previous != nullptr) {
          trace.changed[row] |=
              !result_type_.AreEqual(result, result_type_.Get(results, trace.previous[row]));
        }
      }
      EndGroupAt(row, group, last_rows);
    }
  } catch (const UserError&) {
    if (trace.failure == nullptr) throw;
    if (row < trace.failure->row) *trace.failure = {row, std::current_exception()};
  }
  return Finish(results, size + group_count());
}

void Stepwise::Save(Selection groups, Column* fields, Arena& arena) const {
  const size_t count = field_types_.size();
  if (shape_.is_nested) {
    *fields = {.fields = arena.Allocate<Column>(count),
               .field_count = static_cast<uint32_t>(count),
               .layout = Layout::kFields};
    fields = fields->fields;
  }
  auto* row = arena.Allocate<Datum>(count);
  for (size_t field = 0; field < count; ++field) {
    fields[field] = field_types_[field].Allocate(groups.size(), arena);
    row[field] = Datum::Of(kViewPlaceholder);
  }
  for (size_t i = 0; i < groups.size(); ++i) {
    Write(groups[i], row, arena);
    for (size_t field = 0; field < count; ++field) {
      field_types_[field].Set(fields[field], i, row[field]);
    }
  }
}

Column Stepwise::Results(Selection groups, Arena& arena) const {
  const Column results = result_type_.Allocate(groups.size(), arena);
  for (size_t i = 0; i < groups.size(); ++i) result_type_.Set(results, i, Result(groups[i], arena));
  return Finish(results, groups.size());
}

Column Stepwise::Finish(Column results, size_t size) const {
  results.nulls = NullsIfAny(results.nulls, static_cast<uint32_t>(size));
  results.java_objects = shape_.gives_java_objects;
  return results;
}

}  // namespace millrace::aggregate
