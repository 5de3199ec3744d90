#include "operators/aggregate/two_phase_aggregate.h"

#include <utility>

#include "core/row_codec.h"
#include "operators/aggregate/stored_groups.h"
#include "operators/bundle/bundle.h"
#include "operators/bundle/bundle_operator.h"

namespace millrace {
namespace {

// Its bundle holds one row of accumulators per key.
class Phase : public BundleOperator {
 protected:
  Phase(GroupAggregateOptions options, Accumulators accumulators, int64_t bundle_size)
      : BundleOperator(bundle_size),
        options_(std::move(options)),
        key_type_(options_.input.Project(options_.grouping)),
        accumulators_(std::move(accumulators)) {}

  // Changes the accumulators by the rows of `batch`, given the group of each.
  virtual void Combine(const Batch& batch, Selection groups) = 0;
  virtual void Pass(const Bundle::Part& part, Output& out) = 0;

  const GroupAggregateOptions options_;
  const Type key_type_;
  Accumulators accumulators_;
  Arena arena_;

 private:
  void Add(int /*input*/, const Batch& batch, Output& /*out*/) final {
    arena_.Reset();
    const std::span<Bundle::Entry*> row_entries = bundle_.Probe(
        EncodeKeys(key_type_, batch.Project(options_.grouping, arena_), batch.size, arena_),
        arena_);
    const Numbering numbering = Numbering::Of(row_entries, arena_);
    const std::span<Bundle::Entry*> entries = Pick(row_entries, numbering.first_rows, arena_);
    auto* held = arena_.Allocate<const char*>(entries.size());
    for (size_t i = 0; i < entries.size(); ++i) {
      held[i] = entries[i]->last == nullptr ? nullptr : entries[i]->last->bytes().data();
    }
    accumulators_.Start(numbering.count(), arena_);
    accumulators_.Load({held, entries.size()}, arena_);
    Combine(batch, numbering.numbers);
    const auto rows = accumulators_.Encode(AllRows(numbering.count()), arena_);
    for (size_t i = 0; i < entries.size(); ++i) {
      bundle_.ReplaceLast(entries[i], RowKind::kInsert, rows[i]);
    }
  }

  void Flush(Output& out) final {
    bundle_.Drain(options_.batch_size, out.host(), [&](const Bundle::Part& part) {
      arena_.Reset();
      Pass(part, out);
    });
  }

  Bundle bundle_;
};

class LocalAggregate final : public Phase {
 public:
  LocalAggregate(GroupAggregateOptions options, Accumulators accumulators, int64_t bundle_size)
      : Phase(std::move(options), std::move(accumulators), bundle_size) {}

 private:
  void Combine(const Batch& batch, Selection groups) override {
    if (!options_.retracts) RejectRetractions(batch);
    accumulators_.Update({batch.columns, groups, SignsOf(batch, arena_)}, arena_);
  }

  void Pass(const Bundle::Part& part, Output& out) override {
    const auto size = static_cast<uint32_t>(part.keys.size());
    const Batch partial =
        part.Decode(0, size, accumulators_.row_type(), Demand::Everything(), arena_);
    out.Emit(KeyedRows(DecodeKeys(key_type_, part.keys, arena_), partial.fields(), size, arena_));
  }
};

class GlobalAggregate final : public Phase {
 public:
  GlobalAggregate(GroupAggregateOptions options, Accumulators accumulators,
                  std::optional<int> count_result, int64_t bundle_size)
      : Phase(std::move(options), std::move(accumulators), bundle_size),
        count_result_(count_result),
        groups_(options_, accumulators_) {}

  void DeclareState(StateRegistry& state) override { groups_.Declare(state); }

 private:
  void Combine(const Batch& batch, Selection groups) override {
    accumulators_.Merge(batch.columns + options_.grouping.size(), groups);
  }

  void Pass(const Bundle::Part& part, Output& out) override {
    const auto size = static_cast<uint32_t>(part.keys.size());
    groups_.Load(part.keys);
    accumulators_.Merge(
        part.Decode(0, size, accumulators_.row_type(), Demand::Everything(), arena_).columns,
        AllRows(size));
    groups_.Commit(NotEmpty(size), out);
  }

  Selection NotEmpty(uint32_t size) {
    if (!count_result_) return accumulators_.NotEmpty(AllRows(size), arena_);
    auto* results = arena_.Allocate<Column>(accumulators_.result_count());
    accumulators_.Results(AllRows(size), results, arena_);
    auto* kept = arena_.Allocate<uint32_t>(size);
    size_t count = 0;
    for (uint32_t group = 0; group < size; ++group) {
      if (results[*count_result_].data<int64_t>()[group] != 0) kept[count++] = group;
    }
    return {kept, count};
  }

  const std::optional<int> count_result_;
  StoredGroups groups_;
};

}  // namespace

std::unique_ptr<Operator> MakeLocalAggregate(GroupAggregateOptions options,
                                             Accumulators accumulators, int64_t bundle_size) {
  return std::make_unique<LocalAggregate>(std::move(options), std::move(accumulators), bundle_size);
}

std::unique_ptr<Operator> MakeGlobalAggregate(GroupAggregateOptions options,
                                              Accumulators accumulators,
                                              std::optional<int> count_result,
                                              int64_t bundle_size) {
  return std::make_unique<GlobalAggregate>(std::move(options), std::move(accumulators),
                                           count_result, bundle_size);
}

}  // namespace millrace
