#include "operators/aggregate/accumulators.h"

#include <algorithm>
#include <utility>

#include "core/row_codec.h"

namespace millrace {
namespace {

// Where a view lives in state, its field holds what Flink's NullSerializer writes.
Column ViewPlaceholder(size_t size, Arena& arena) {
  auto* values = arena.Allocate<std::string_view>(size);
  std::fill_n(values, size, std::string_view("\0", 1));
  return {.values = values, .layout = Layout::kBytes};
}

// Zeroes the signs where `flags` does not have the `wanted` value, 0 or 1.
void Mask(int8_t* __restrict signs, const uint8_t* __restrict flags, uint8_t wanted, size_t size) {
  if (flags == nullptr) return;
  for (size_t row = 0; row < size; ++row) signs[row] &= flags[row] == wanted ? -1 : 0;
}

int8_t* SignsFor(const AggregateCall& call, const GroupedRows& rows, Arena& arena) {
  const size_t size = rows.groups.size();
  auto* signs = arena.Allocate<int8_t>(size);
  std::copy_n(rows.signs, size, signs);
  if (call.argument >= 0 && (call.distinct || !call.function.takes_nulls)) {
    Mask(signs, rows.columns[call.argument].nulls, 0, size);
  }
  if (call.filter >= 0) {
    Mask(signs, rows.columns[call.filter].nulls, 0, size);
    Mask(signs, rows.columns[call.filter].data<uint8_t>(), 1, size);
  }
  return signs;
}

}  // namespace

Accumulators::Accumulators(const Type& input, std::vector<AggregateCall> calls, bool count_rows)
    : result_count_(calls.size()), count_rows_(count_rows) {
  for (AggregateCall& call : calls) AddSlot(input, std::move(call));
  if (count_rows && !counter_) AddSlot(input, {FindAggregate("COUNT", nullptr, true)});
  for (size_t i = 0; i < distinct_fields_.size(); ++i) {
    DistinctField& distinct = distinct_fields_[i];
    distinct.view = AddView({.name = "distinctAcc_" + std::to_string(i),
                             .field = distinct.field,
                             .type = input.children.at(distinct.field),
                             .users = static_cast<uint32_t>(distinct.slots.size()),
                             .counts = count_rows,
                             .notes_null = true});
    row_type_.children.push_back(Type::Of(TypeId::kRaw));
  }
}

void Accumulators::AddSlot(const Type& input, AggregateCall call) {
  const size_t index = slots_.size();
  Slot slot{.call = {}, .first_field = row_type_.children.size()};
  std::vector<Type> fields = call.function.fields;
  if (call.function.has_view) {
    fields.push_back(Type::Of(TypeId::kRaw));
    fields = {Type::Row(fields)};
    slot.counts = AddView({.name = "agg" + std::to_string(index) + "$map",
                           .field = call.argument,
                           .type = input.children.at(call.argument)});
  }
  row_type_.children.insert(row_type_.children.end(), fields.begin(), fields.end());

  if (call.argument < 0) {
    if (call.filter < 0 && !call.distinct) counter_ = index;
  } else if (call.distinct) {
    auto shared = std::ranges::find(distinct_fields_, call.argument, &DistinctField::field);
    if (shared == distinct_fields_.end()) {
      shared = distinct_fields_.insert(shared, DistinctField{call.argument, {}});
    }
    shared->slots.push_back(static_cast<uint32_t>(index));
  }
  slot.call = std::move(call);
  slots_.push_back(std::move(slot));
}

ValueView* Accumulators::AddView(ValueView::Options options) {
  return views_.emplace_back(std::make_unique<ValueView>(std::move(options))).get();
}

Demand Accumulators::InputDemand() const {
  Demand demand = Demand::Nullness();
  for (const Slot& slot : slots_) {
    const AggregateCall& call = slot.call;
    if (call.filter >= 0) demand.Add(Demand::OfField(call.filter));
    if (call.argument < 0) continue;
    const bool reads_values = call.distinct || call.function.reads_values;
    demand.Add(
        Demand::OfField(call.argument, reads_values ? Demand::Everything() : Demand::Nullness()));
  }
  return demand;
}

void Accumulators::DeclareViews(StateRegistry& state, const Type& key, bool has_namespace,
                                int64_t ttl) {
  for (const auto& view : views_) view->Declare(state, key, has_namespace, ttl);
}

void Accumulators::Start(uint32_t group_count, Arena& arena) {
  for (Slot& slot : slots_) slot.call.function.aggregate->Start(group_count, arena);
}

void Accumulators::Load(std::span<const char* const> rows, Arena& scratch) {
  Absorb(rows, &Aggregate::Load, scratch);
}

void Accumulators::Merge(std::span<const char* const> rows, Arena& scratch) {
  Absorb(rows, &Aggregate::Merge, scratch);
}

void Accumulators::Absorb(std::span<const char* const> rows,
                          void (Aggregate::*how)(const Column*, Selection), Arena& scratch) {
  auto* groups = scratch.Allocate<uint32_t>(rows.size());
  size_t count = 0;
  for (uint32_t group = 0; group < rows.size(); ++group) {
    groups[count] = group;
    count += rows[group] != nullptr;
  }
  if (count == 0) return;
  const Selection present(groups, count);
  const std::span<Column> columns =
      DecodeRows(row_type_, Pick(rows, present, scratch), Demand::Everything(), scratch);
  for (Slot& slot : slots_) {
    const Column& first = columns[slot.first_field];
    (*slot.call.function.aggregate.*how)(slot.counts != nullptr ? first.fields : &first, present);
  }
}

void Accumulators::Merge(const Column* fields, Selection groups) {
  for (Slot& slot : slots_) slot.call.function.aggregate->Merge(fields + slot.first_field, groups);
}

std::span<AggregateInput> Accumulators::Prepare(const GroupedRows& rows, Arena& arena) {
  for (const auto& view : views_) view->Begin(rows, arena);
  const std::span signs(arena.Allocate<int8_t*>(slots_.size()), slots_.size());
  const std::span inputs(arena.Allocate<AggregateInput>(slots_.size()), slots_.size());
  for (size_t i = 0; i < slots_.size(); ++i) {
    const AggregateCall& call = slots_[i].call;
    signs[i] = SignsFor(call, rows, arena);
    inputs[i] = {.groups = rows.groups,
                 .signs = signs[i],
                 .argument = call.argument < 0 ? Column() : rows.columns[call.argument],
                 .counts = slots_[i].counts};
  }
  for (const DistinctField& distinct : distinct_fields_) {
    distinct.view->KeepDistinct(Pick(signs, distinct.slots, arena), arena);
  }
  return inputs;
}

void Accumulators::Update(const GroupedRows& rows, Arena& arena) {
  const std::span<AggregateInput> inputs = Prepare(rows, arena);
  for (size_t i = 0; i < slots_.size(); ++i) slots_[i].call.function.aggregate->Update(inputs[i]);
  for (const auto& view : views_) view->End();
}

std::span<Column> Accumulators::UpdateAndTrace(const GroupedRows& rows, ResultTrace trace,
                                               Arena& arena) {
  const std::span<AggregateInput> inputs = Prepare(rows, arena);
  const std::span results(arena.Allocate<Column>(result_count_), result_count_);
  for (size_t i = 0; i < slots_.size(); ++i) {
    Aggregate& aggregate = *slots_[i].call.function.aggregate;
    if (i < result_count_) {
      results[i] = aggregate.UpdateAndTrace(inputs[i], trace, arena);
    } else {
      aggregate.Update(inputs[i]);
    }
  }
  for (const auto& view : views_) view->End();
  return results;
}

std::span<std::string_view> Accumulators::Encode(Selection groups, Arena& arena) const {
  const std::span columns(arena.Allocate<Column>(row_type_.children.size()),
                          row_type_.children.size());
  const Column placeholder = has_views() ? ViewPlaceholder(groups.size(), arena) : Column();
  std::ranges::fill(columns, placeholder);
  for (const Slot& slot : slots_) {
    Column* fields = &columns[slot.first_field];
    if (slot.counts != nullptr) {
      const auto count = static_cast<uint32_t>(slot.call.function.fields.size() + 1);
      *fields = {
          .fields = arena.Allocate<Column>(count), .field_count = count, .layout = Layout::kFields};
      fields = fields->fields;
      fields[count - 1] = placeholder;
    }
    slot.call.function.aggregate->Save(groups, fields, arena);
  }
  return EncodeRows(row_type_, columns, static_cast<uint32_t>(groups.size()), RowForm::kStored,
                    arena);
}

void Accumulators::Results(Selection groups, Column* results, Arena& arena) const {
  for (size_t i = 0; i < result_count_; ++i) {
    results[i] = slots_[i].call.function.aggregate->Results(groups, arena);
  }
}

Selection Accumulators::NotEmpty(Selection groups, Arena& arena) const {
  if (!count_rows_) return groups;
  const Column counts = slots_[*counter_].call.function.aggregate->Results(groups, arena);
  auto* kept = arena.Allocate<uint32_t>(groups.size());
  size_t size = 0;
  for (size_t i = 0; i < groups.size(); ++i) {
    kept[size] = groups[i];
    size += counts.data<int64_t>()[i] != 0;
  }
  return {kept, size};
}

int64_t Accumulators::RowCount(const char* row) const {
  const RowShape shape(row_type_.children.size());
  return millrace::Load<int64_t>(row + shape.slot(slots_[*counter_].first_field));
}

void Accumulators::ClearViews(std::span<const Key> keys, std::span<const int64_t> namespaces,
                              Arena& arena) {
  for (const auto& view : views_) view->Clear(keys, namespaces, arena);
}

}  // namespace millrace
