#include "operators/aggregate/kernel_accumulators.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/errors.h"
#include "core/pick.h"
#include "core/row_codec.h"
#include "operators/aggregate/data_views.h"
#include "operators/aggregate/held_views.h"
#include "operators/aggregate/opaque_value_view.h"
#include "operators/aggregate/trace_limit.h"
#include "operators/aggregate/value_view.h"

namespace millrace {
namespace {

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

// The sum of each column's longest value.
size_t LongestResults(std::span<const Column> results, size_t size) {
  size_t total = 0;
  for (const Column& column : results) {
    size_t longest = 0;
    for (uint32_t row = 0; column.layout == Layout::kBytes && row < size; ++row) {
      if (!column.IsNull(row))
        longest = std::max(longest, column.data<std::string_view>()[row].size());
    }
    total += longest;
  }
  return total;
}

class KernelAccumulators final : public AccumulatorSet {
 public:
  KernelAccumulators(const Type& input, std::vector<AggregateCall> calls,
                     const KernelOptions& options)
      : options_(options), counter_(options.counter) {
    layout_.result_count = calls.size();
    for (AggregateCall& call : calls) AddSlot(input, std::move(call));
    if (options.count_rows && !counter_) AddSlot(input, {FindAggregate("COUNT", nullptr, true)});
    first_distinct_field_ = layout_.row.children.size();
    for (size_t i = 0; i < distinct_fields_.size(); ++i) {
      DistinctField& distinct = distinct_fields_[i];
      distinct.view = views_.size();
      AddView({.name = "distinctAcc_" + std::to_string(i),
               .field = distinct.field,
               .type = input.children.at(distinct.field),
               .users = static_cast<uint32_t>(distinct.slots.size()),
               .counts = options.count_rows,
               .notes_null = true},
              false);
      layout_.row.children.push_back(Type::Of(TypeId::kRaw));
    }
    if (options.count_rows && counter_) layout_.row_count_field = slots_.at(*counter_).first_field;
    layout_.has_views = !views_.empty() || !data_views_.empty();
    if (options.is_serialized) layout_.serialized_rows = options.states.at(0);
    layout_.always_changes = !options.counter && counter_ && *counter_ < layout_.result_count;
  }

  const AccumulatorLayout& layout() const { return layout_; }

  void DeclareViews(StateRegistry& state, const Type& key, bool has_namespace,
                    int64_t ttl) override {
    data_views_.Declare(state, key, has_namespace, ttl);
    for (const View& view : views_) {
      if (view.opaque || (view.is_nested && options_.stores_only_distinct)) continue;
      view.values->Declare(state, key, has_namespace, ttl);
    }
  }

  void Open(Host& host) override {
    for (const View& view : views_) view.values->set_host(&host);
    data_views_.set_host(&host);
  }

  void Start(uint32_t group_count, const Places* places, Arena& arena) override {
    arena_ = &arena;
    for (Slot& slot : slots_) slot.call.function.aggregate->Start(group_count, arena);
    data_views_.Start(places != nullptr ? *places : Places());
    if (views_.empty()) return;
    held_.Start(places != nullptr ? 0 : group_count, arena);
    stored_ = places != nullptr ? std::optional(*places) : std::nullopt;
  }

  void Load(std::span<const char* const> rows, Selection groups, Arena& scratch) override {
    const std::span<Column> columns = Decode(rows, scratch);
    for (Slot& slot : slots_)
      slot.call.function.aggregate->Load(FieldsOf(slot, columns.data()), groups);
    if (views_.empty() || stored_) return;
    held_.Adopt(ColumnOf(views_[0], columns.data()), groups);
  }

  void Merge(const Merging& merging, Arena& scratch) override {
    const std::span<Column> columns = Decode(merging.rows, scratch);
    ViewSources sources;
    if (!views_.empty()) {
      sources.homes = merging.kind == Merging::Kind::kStored
                          ? ViewHomes{false, merging.places}
                          : HomesOfHeld(columns.data(), merging.rows.size(), scratch);
    }
    const bool is_increment = merging.kind == Merging::Kind::kIncrement;
    MergeFields(columns.data(), merging.groups, sources, is_increment ? &merging.places : nullptr,
                scratch);
  }

  void MergePartials(const Column* fields, Selection groups) override {
    MergeFields(fields, groups, std::nullopt, nullptr, *arena_);
  }

  std::span<Column> Update(const GroupedRows& rows, const ResultTrace* trace,
                           Arena& arena) override {
    if (!rows.keys.empty()) {
      stored_ = Places{rows.keys, rows.namespaces};
      data_views_.Start(*stored_);
    }
    if (rows.host != nullptr) data_views_.set_host(rows.host);
    const std::span<AggregateInput> inputs = Prepare(rows, arena);
    const size_t traced = trace != nullptr ? layout_.result_count : 0;
    const std::span results(arena.Allocate<Column>(traced), traced);
    for (size_t i = 0; i < slots_.size(); ++i) {
      Aggregate& aggregate = *slots_[i].call.function.aggregate;
      if (i < traced) {
        results[i] = aggregate.UpdateAndTrace(inputs[i], *trace, arena);
      } else {
        aggregate.Update(inputs[i]);
      }
    }
    for (const View& view : views_) view.opaque ? view.opaque->End() : view.values->End();
    if (trace_limit_ && trace != nullptr) {
      trace_limit_->Adapt(LongestResults(results, rows.groups.size()) +
                          data_views_.longest_written());
    }
    return results;
  }

  size_t most_traced_rows() const override {
    return trace_limit_ ? trace_limit_->rows() : kMaxBatchRows;
  }

  std::span<std::string_view> Encode(Selection groups, Arena& arena) override {
    held_.Keep();
    return EncodeRows(layout_.row, Save(groups, arena), static_cast<uint32_t>(groups.size()),
                      RowForm::kStored, arena);
  }

  void Results(Selection groups, Column* results, Arena& arena) override {
    for (size_t i = 0; i < layout_.result_count; ++i) {
      results[i] = slots_[i].call.function.aggregate->Results(groups, arena);
    }
  }

  const int64_t* RowCounts(Selection groups, Arena& arena) override {
    const Slot& counter = slots_.at(counter_.value_or(slots_.size()));
    return counter.call.function.aggregate->Results(groups, arena).data<int64_t>();
  }

  std::span<Column> Partials(std::span<const char* const> held, Arena& arena) override {
    const std::span<Column> columns = Decode(held, arena);
    SerializeViews(columns, held.size(), arena);
    return columns;
  }

  std::span<Column> Increments(Selection groups, Arena& arena) override {
    const std::span<Column> columns = Save(groups, arena).first(first_distinct_field_);
    SerializeViews(columns, groups.size(), arena);
    return columns;
  }

  void ClearViews(Places places, Arena& arena) override {
    data_views_.Clear(places);
    for (const View& view : views_) {
      if (!view.opaque) view.values->Clear({false, places}, arena);
    }
  }

  size_t held_bytes() const override { return held_.bytes(); }

  void ReleaseHeld() override { held_.Release(); }

 private:
  struct View {
    std::unique_ptr<ValueView> values;
    std::unique_ptr<OpaqueValueView> opaque;  // If set, it takes the other's place.
    size_t field;                             // Of the accumulator row.
    bool is_nested;                           // It is the last field within that one.

    ValueCounts* counts() const {
      return opaque ? static_cast<ValueCounts*>(opaque.get()) : values.get();
    }
  };
  struct Slot {
    AggregateCall call;
    size_t first_field = 0;
    ValueCounts* counts = nullptr;
  };
  struct DistinctField {
    int field;
    std::vector<uint32_t> slots;
    size_t view = 0;
  };

  void AddSlot(const Type& input, AggregateCall call) {
    const size_t index = slots_.size();
    Slot slot{.call = {}, .first_field = layout_.row.children.size()};
    std::vector<Type> fields = call.function.fields;
    if (call.function.has_view) {
      fields.push_back(Type::Of(TypeId::kRaw));
      fields = {Type::Row(fields)};
      slot.counts = AddView({.name = "agg" + std::to_string(index) + "$map",
                             .field = call.argument,
                             .type = input.children.at(call.argument)},
                            true)
                        .counts();
    }
    std::vector<DataView*> data_views;
    data_views.reserve(call.function.data_views.size());
    for (const std::string& name : call.function.data_views) {
      data_views.push_back(AddDataView("agg" + std::to_string(index) + "$" + name));
    }
    call.function.aggregate->SetViews(data_views);
    if (call.function.grows || !data_views.empty()) trace_limit_.emplace();
    layout_.row.children.insert(layout_.row.children.end(), fields.begin(), fields.end());

    if (call.filter >= 0) layout_.input_demand.Add(Demand::OfField(call.filter));
    for (const int field : call.more_arguments) layout_.input_demand.Add(Demand::OfField(field));
    if (call.argument >= 0) {
      const bool reads_values = call.distinct || call.function.reads_values;
      layout_.input_demand.Add(
          Demand::OfField(call.argument, reads_values ? Demand::Everything() : Demand::Nullness()));
    }
    if (call.argument < 0) {
      if (call.function.counts_rows && call.filter < 0 && !options_.counter) counter_ = index;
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

  // For the row's next field.
  const View& AddView(const ValueView::Options& options, bool is_nested) {
    std::unique_ptr<OpaqueValueView> opaque;
    if (options_.is_serialized) {
      DataView& values = *AddDataView(options.name);
      DataView* nulls = options.notes_null ? AddDataView(options.name + "_null_state") : nullptr;
      opaque = std::make_unique<OpaqueValueView>(options, values, nulls);
    }
    auto values = std::make_unique<ValueView>(options);
    held_.Add(*values);
    views_.push_back(
        {std::move(values), std::move(opaque), layout_.row.children.size(), is_nested});
    return views_.back();
  }

  DataView* AddDataView(const std::string& name) {
    const auto state = std::ranges::find(options_.states, name, &OpaqueStateSpec::name);
    MILLRACE_CHECK(state != options_.states.end(), "Flink has no state " + name);
    return data_views_.Add(*state);
  }

  template <typename MaybeConstColumn>
  static MaybeConstColumn& ColumnOf(const View& view, MaybeConstColumn* columns) {
    return view.is_nested ? columns[view.field].children().back() : columns[view.field];
  }

  static const Column* FieldsOf(const Slot& slot, const Column* columns) {
    const Column& first = columns[slot.first_field];
    return slot.counts != nullptr ? first.fields : &first;
  }

  std::span<Column> Decode(std::span<const char* const> rows, Arena& arena) const {
    return DecodeRows(layout_.row, rows, Demand::Everything(), arena);
  }

  // Of the groups.
  ViewHomes Homes(Arena& arena) {
    if (stored_) return {false, *stored_};
    return held_.HomesOfGroups(arena);
  }

  ViewHomes HomesOfHeld(const Column* columns, size_t size, Arena& arena) {
    return held_.HomesOfMarks(ColumnOf(views_[0], columns), size, arena);
  }

  // Begins the views, and gives each slot its input.
  std::span<AggregateInput> Prepare(const GroupedRows& rows, Arena& arena) {
    const std::span signs(arena.Allocate<int8_t*>(slots_.size()), slots_.size());
    const std::span inputs(arena.Allocate<AggregateInput>(slots_.size()), slots_.size());
    for (size_t i = 0; i < slots_.size(); ++i) {
      const AggregateCall& call = slots_[i].call;
      signs[i] = SignsFor(call, rows, arena);
      auto* more = arena.Allocate<Column>(call.more_arguments.size());
      std::ranges::transform(call.more_arguments, more,
                             [&](int field) { return rows.columns[field]; });
      inputs[i] = {.groups = rows.groups,
                   .signs = signs[i],
                   .argument = call.argument < 0 ? Column() : rows.columns[call.argument],
                   .counts = slots_[i].counts,
                   .more_arguments = more,
                   .last_rows = rows.last_rows};
    }
    if (views_.empty()) return inputs;
    const ViewHomes homes = Homes(arena);
    const auto begin = [&](const View& view, std::span<int8_t* const> users) {
      view.opaque ? view.opaque->Begin(rows, *arena_)
                  : view.values->Begin(rows, homes, users, *arena_, arena);
    };
    for (const View& view : views_) {
      if (view.is_nested) begin(view, {});
    }
    for (const DistinctField& distinct : distinct_fields_) {
      const View& view = views_[distinct.view];
      const std::span<int8_t*> users = Pick(signs, distinct.slots, arena);
      begin(view, users);
      view.opaque ? view.opaque->KeepDistinct(users) : view.values->KeepDistinct(users, arena);
    }
    return inputs;
  }

  // Without `sources`, the views are serialized in the columns. A DISTINCT aggregate's own fields
  // are not merged: it takes the values that are new to its view.
  void MergeFields(const Column* columns, Selection groups, std::optional<ViewSources> sources,
                   const Places* distinct_places, Arena& scratch) {
    const ViewHomes homes = views_.empty() ? ViewHomes() : Homes(scratch);
    for (const View& view : views_) {
      const ViewSources from =
          sources.value_or(ViewSources{.serialized = &ColumnOf(view, columns)});
      if (distinct_places != nullptr && !view.is_nested) {
        view.values->BeginMerge(from, {false, *distinct_places},
                                AllRows(static_cast<uint32_t>(groups.size())), true, *arena_,
                                scratch);
      } else {
        view.values->BeginMerge(from, homes, groups, !view.is_nested, *arena_, scratch);
      }
    }
    for (Slot& slot : slots_) {
      Aggregate& aggregate = *slot.call.function.aggregate;
      if (slot.counts != nullptr) {
        aggregate.MergeWithView(FieldsOf(slot, columns), groups, *slot.counts);
      } else if (!slot.call.distinct) {
        aggregate.Merge(FieldsOf(slot, columns), groups);
      }
    }
    for (const DistinctField& distinct : distinct_fields_) {
      views_[distinct.view].values->MergeDistinct(
          [&](const Column& values, Selection rows, int8_t* const* signs, Arena& arena) {
            const Selection value_groups = Pick(groups, rows, arena);
            for (size_t user = 0; user < distinct.slots.size(); ++user) {
              slots_[distinct.slots[user]].call.function.aggregate->Update(
                  {.groups = value_groups, .signs = signs[user], .argument = values});
            }
          });
    }
  }

  // The field of a stored view holds what Flink's NullSerializer writes.
  Column Marks(Selection groups, Arena& arena) const {
    auto* marks = arena.Allocate<std::string_view>(groups.size());
    for (size_t i = 0; i < groups.size(); ++i) {
      marks[i] = stored_ ? std::string_view("\0", 1) : held_.MarkOf(groups[i]);
    }
    return {.values = marks, .layout = Layout::kBytes};
  }

  std::span<Column> Save(Selection groups, Arena& arena) const {
    const size_t arity = layout_.row.children.size();
    const std::span columns(arena.Allocate<Column>(arity), arity);
    const Column marks = views_.empty() ? Column() : Marks(groups, arena);
    std::ranges::fill(columns, marks);
    for (const Slot& slot : slots_) {
      Column* fields = &columns[slot.first_field];
      if (slot.counts != nullptr) {
        const auto count = static_cast<uint32_t>(slot.call.function.fields.size() + 1);
        *fields = {.fields = arena.Allocate<Column>(count),
                   .field_count = count,
                   .layout = Layout::kFields};
        fields = fields->fields;
        fields[count - 1] = marks;
      }
      slot.call.function.aggregate->Save(groups, fields, arena);
    }
    return columns;
  }

  // Those that `columns`, some or all of those of held rows, have fields for.
  void SerializeViews(std::span<Column> columns, size_t size, Arena& arena) {
    if (views_.empty() || views_[0].field >= columns.size()) return;
    const ViewHomes homes = HomesOfHeld(columns.data(), size, arena);
    for (const View& view : views_) {
      if (view.field >= columns.size()) break;
      ColumnOf(view, columns.data()) = view.values->Serialize(homes, arena);
    }
  }

  const KernelOptions options_;
  AccumulatorLayout layout_;
  std::vector<Slot> slots_;
  std::vector<DistinctField> distinct_fields_;
  std::vector<View> views_;  // In the order of their fields.
  DataViews data_views_;
  std::optional<TraceLimit> trace_limit_;  // If a result or a view's value grows.
  size_t first_distinct_field_;
  std::optional<size_t> counter_;  // The slot that counts rows.

  Arena* arena_ = nullptr;
  std::optional<Places> stored_;  // Of the groups, unless they are held.
  HeldViews held_;
};

}  // namespace

Accumulators MakeKernelAccumulators(const Type& input, std::vector<AggregateCall> calls,
                                    const KernelOptions& options) {
  auto set = std::make_unique<KernelAccumulators>(input, std::move(calls), options);
  AccumulatorLayout layout = set->layout();
  return {std::move(layout), std::move(set)};
}

}  // namespace millrace
