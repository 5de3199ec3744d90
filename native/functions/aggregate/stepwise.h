// An Aggregate that takes one row at a time, whatever the types of its values. It is for functions
// whose time goes into their lists and views, or that only pick a value: those gain nothing from
// a loop for each type, as adapter.h makes them.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "functions/aggregate/aggregate.h"
#include "functions/aggregate/datum.h"

namespace millrace::aggregate {

struct StepwiseShape {
  std::vector<Type> fields;  // Of the accumulator, with a RAW one for each view.
  Type result;
  bool is_nested = true;  // Flink keeps the fields in one structured field.
  bool gives_java_objects = false;
  std::vector<std::string> views = {};  // By the names of their fields.
};

class Stepwise : public Aggregate {
 public:
  explicit Stepwise(StepwiseShape shape);

  // Its fields and views are filled in.
  static AggregateFunction Offer(std::unique_ptr<Stepwise> aggregate);

  void SetViews(std::span<DataView* const> views) final {
    views_.assign(views.begin(), views.end());
  }
  void Load(const Column* fields, Selection groups) final;
  void Merge(const Column* fields, Selection groups) final;
  void MergeWithView(const Column* fields, Selection groups, ValueCounts& counts) final;
  void Update(const AggregateInput& input) final;
  Column UpdateAndTrace(const AggregateInput& input, ResultTrace trace, Arena& arena) final;
  void Save(Selection groups, Column* fields, Arena& arena) const final;
  Column Results(Selection groups, Arena& arena) const final;

 protected:
  DataView& view(size_t number) const { return *views_[number]; }

 private:
  virtual size_t group_count() const = 0;
  virtual void Read(uint32_t group, const Datum* fields) = 0;
  // Leaves the fields of views alone.
  virtual void Write(uint32_t group, Datum* fields, Arena& arena) const = 0;
  virtual void MergeIn(uint32_t group, const Datum* fields);
  // Requires: the row's sign is not 0.
  virtual void Apply(uint32_t group, const AggregateInput& input, uint32_t row) = 0;
  virtual Datum Result(uint32_t group, Arena& arena) const = 0;

  const Datum* FieldsAt(const Column* fields, size_t row);
  // Clears the views of the row's group if it is the first of `last_rows`, and then drops it.
  void EndGroupAt(uint32_t row, uint32_t group, Selection& last_rows);
  Column Finish(Column results, size_t size) const;

  const StepwiseShape shape_;
  const DatumType result_type_;
  std::vector<DatumType> field_types_;
  std::vector<Datum> row_;
  std::vector<DataView*> views_;
};

// With a State for each group.
template <typename State>
class StepwiseOf : public Stepwise {
 public:
  using Stepwise::Stepwise;

  void Start(uint32_t group_count, Arena& arena) override {
    arena_ = &arena;
    states_ = {arena.Allocate<State>(group_count), group_count};
    std::uninitialized_fill(states_.begin(), states_.end(), State());
  }

 protected:
  std::span<State> states_;
  Arena* arena_ = nullptr;  // Theirs.

 private:
  size_t group_count() const final { return states_.size(); }
};

Type Nullable(Type type);
Type StringType();
Type ArrayOf(Type element);

}  // namespace millrace::aggregate
