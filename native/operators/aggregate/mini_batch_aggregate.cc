#include "operators/aggregate/mini_batch_aggregate.h"

#include <algorithm>
#include <utility>

#include "core/row_codec.h"
#include "operators/aggregate/stored_groups.h"
#include "operators/bundle/bundle_operator.h"

namespace millrace {
namespace {

class MiniBatchAggregate final : public MapBundleOperator {
 public:
  MiniBatchAggregate(GroupAggregateOptions options, Accumulators accumulators, int64_t bundle_size)
      : MapBundleOperator(bundle_size),
        options_(std::move(options)),
        accumulators_(std::move(accumulators)),
        demand_(accumulators_.InputDemand()),
        groups_(options_, accumulators_) {}

  void DeclareState(StateRegistry& state) override { groups_.Declare(state); }
  void Open(Output& out) override { accumulators_.Open(out.host()); }

 private:
  void Add(int /*input*/, const Batch& batch, Output& /*out*/) override {
    arena_.Reset();
    const auto entries =
        bundle_.Probe(EncodeKeys(groups_.key_type(), batch.Project(options_.grouping, arena_),
                                 batch.size, arena_),
                      arena_);
    const std::span read(arena_.Allocate<Column>(batch.column_count), batch.column_count);
    for (size_t i = 0; i < read.size(); ++i) {
      read[i] = demand_.field(i).is_nothing() ? Column::Absent(options_.input.children[i], arena_)
                                              : batch.columns[i];
    }
    const auto rows = EncodeRows(options_.input, read, batch.size, RowForm::kStored, arena_);
    for (uint32_t row = 0; row < batch.size; ++row) {
      bundle_.Append(entries[row], batch.kind(row), rows[row]);
    }
  }

  void Flush(Output& out) override {
    bundle_.Drain(options_.batch_size, out.host(),
                  [&](const Bundle::Part& part) { Apply(part, out); });
  }

  void Apply(const Bundle::Part& part, Output& out) {
    groups_.Load(part.keys);
    Arena& arena = groups_.arena();
    auto* signs = arena.Allocate<int8_t>(part.rows.size());
    auto* begun = arena.Allocate<uint32_t>(part.keys.size());
    size_t begun_count = 0;
    for (size_t row = 0; row < part.rows.size(); ++row) {
      const uint32_t group = part.groups[row];
      signs[row] = IsAccumulate(part.kinds[row]) ? 1 : -1;
      if (begun_count == 0 || begun[begun_count - 1] != group) {
        // A group without state begins at its first row that is no retraction.
        if (signs[row] > 0 || groups_.was_stored(group)) {
          begun[begun_count++] = group;
        } else {
          signs[row] = 0;
        }
      }
      if (signs[row] < 0 && !options_.retracts) FailOnRetraction();
    }
    part.ForEachBatch(options_.input, demand_, options_.batch_size, arena_, out.host(),
                      [&](const Batch& batch, size_t first) {
                        accumulators_.Update({.columns = batch.columns,
                                              .groups = part.groups.subspan(first, batch.size),
                                              .signs = signs + first,
                                              .keys = part.keys,
                                              .host = &out.host()},
                                             arena);
                      });
    groups_.Commit(accumulators_.NotEmpty({begun, begun_count}, arena), out);
  }

  const GroupAggregateOptions options_;
  Accumulators accumulators_;
  const Demand demand_;
  StoredGroups groups_;
  Arena arena_;
};

}  // namespace

std::unique_ptr<Operator> MakeMiniBatchAggregate(GroupAggregateOptions options,
                                                 Accumulators accumulators, int64_t bundle_size) {
  return std::make_unique<MiniBatchAggregate>(std::move(options), std::move(accumulators),
                                              bundle_size);
}

}  // namespace millrace
