#include "operators/aggregate/two_phase_aggregate.h"

#include <algorithm>
#include <utility>

#include "core/pick.h"
#include "core/row_codec.h"
#include "operators/aggregate/stored_groups.h"
#include "operators/bundle/bundle_operator.h"
#include "operators/numbering.h"

namespace millrace {
namespace {

std::span<const char*> RowsOf(const Bundle::Part& part, Arena& arena) {
  const std::span rows(arena.Allocate<const char*>(part.rows.size()), part.rows.size());
  std::ranges::transform(part.rows, rows.begin(), [](std::string_view row) { return row.data(); });
  return rows;
}

// Its bundle has one held row of accumulators per key.
class Phase : public MapBundleOperator {
 public:
  void Open(Output& out) final { accumulators_.Open(out.host()); }

 protected:
  Phase(GroupAggregateOptions options, Accumulators accumulators, int64_t bundle_size)
      : MapBundleOperator(bundle_size),
        options_(std::move(options)),
        key_type_(options_.input.Project(options_.grouping)),
        accumulators_(std::move(accumulators)) {}

  // Changes the accumulators by the rows of `batch`, given the group of each.
  virtual void Combine(const Batch& batch, Selection groups) {
    accumulators_.Merge(batch.columns + options_.grouping.size(), groups);
  }
  // Drains the bundle.
  virtual void Pass(Output& out) = 0;

  // Makes groups of the accumulators that `bundle` has for `keys`, calls `change` with the group of
  // each key, and puts them back.
  template <typename Change>
  void Revise(Bundle& bundle, std::span<const Key> keys, Change change) {
    const std::span<Bundle::Entry*> key_entries = bundle.Probe(keys, arena_);
    const Numbering numbering = Numbering::Of(key_entries, arena_);
    const std::span<Bundle::Entry*> entries = Pick(key_entries, numbering.first_rows, arena_);
    auto* held = arena_.Allocate<const char*>(entries.size());
    for (size_t i = 0; i < entries.size(); ++i) {
      held[i] = entries[i]->last == nullptr ? nullptr : entries[i]->last->bytes().data();
    }
    accumulators_.Start(numbering.count(), arena_);
    accumulators_.Load({held, entries.size()}, arena_);
    change(Selection(numbering.numbers));
    const auto rows = accumulators_.Encode(AllRows(numbering.count()), arena_);
    for (size_t i = 0; i < entries.size(); ++i) {
      bundle.ReplaceLast(entries[i], RowKind::kInsert, rows[i]);
    }
  }

  // Calls `consume(keys, held rows)` with some at a time.
  template <typename Consume>
  void Drain(Bundle& bundle, Output& out, Consume consume) {
    bundle.Drain(options_.batch_size, out.host(), [&](const Bundle::Part& part) {
      arena_.Reset();
      consume(part.keys, RowsOf(part, arena_));
    });
  }

  void Emit(const Type& key_type, std::span<const Key> keys, std::span<const Column> partials,
            Output& out) {
    out.Emit(KeyedRows(DecodeKeys(key_type, keys, arena_), partials, keys.size(), arena_));
  }

  const GroupAggregateOptions options_;
  const Type key_type_;
  Accumulators accumulators_;
  Arena arena_;

 private:
  void Add(int /*input*/, const Batch& batch, Output& /*out*/) final {
    arena_.Reset();
    Revise(bundle_,
           EncodeKeys(key_type_, batch.Project(options_.grouping, arena_), batch.size, arena_),
           [&](Selection groups) { Combine(batch, groups); });
  }

  void Flush(Output& out) final {
    Pass(out);
    accumulators_.ReleaseHeld();
  }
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

  void Pass(Output& out) override {
    Drain(bundle_, out, [&](std::span<const Key> keys, std::span<const char*> held) {
      Emit(key_type_, keys, accumulators_.Partials(held, arena_), out);
    });
  }
};

class IncrementalAggregate final : public Phase {
 public:
  IncrementalAggregate(GroupAggregateOptions options, std::vector<int> final_grouping,
                       Accumulators accumulators, int64_t bundle_size)
      : Phase(std::move(options), std::move(accumulators), bundle_size),
        final_grouping_(std::move(final_grouping)),
        final_key_type_(key_type_.Project(final_grouping_)) {}

  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    accumulators_.DeclareViews(state, key_type_, false, options_.ttl);
  }

 private:
  void Pass(Output& out) override {
    Drain(bundle_, out, [&](std::span<const Key> keys, std::span<const char*> held) {
      Revise(increments_, FinalKeys(keys), [&](Selection groups) {
        accumulators_.Merge(Merging{Merging::Kind::kIncrement, held, groups, {keys}}, arena_);
      });
      state_->EndBatch();
    });
    Drain(increments_, out, [&](std::span<const Key> keys, std::span<const char*> held) {
      const auto size = static_cast<uint32_t>(keys.size());
      accumulators_.Start(size, arena_);
      accumulators_.Load(held, arena_);
      Emit(final_key_type_, keys, accumulators_.Increments(AllRows(size), arena_), out);
    });
  }

  std::span<const Key> FinalKeys(std::span<const Key> keys) {
    const Batch fields =
        Batch::Of(DecodeKeys(key_type_, keys, arena_), static_cast<uint32_t>(keys.size()));
    return EncodeKeys(final_key_type_, fields.Project(final_grouping_, arena_), fields.size,
                      arena_);
  }

  const std::vector<int> final_grouping_;
  const Type final_key_type_;
  StateRegistry* state_ = nullptr;
  Bundle increments_;  // By final key.
};

class GlobalAggregate final : public Phase {
 public:
  GlobalAggregate(GroupAggregateOptions options, Accumulators accumulators, int64_t bundle_size)
      : Phase(std::move(options), std::move(accumulators), bundle_size),
        groups_(options_, accumulators_) {}

  void DeclareState(StateRegistry& state) override { groups_.Declare(state); }

 private:
  void Pass(Output& out) override {
    Drain(bundle_, out, [&](std::span<const Key> keys, std::span<const char*> held) {
      groups_.Load(keys);
      accumulators_.Merge(held, arena_);
      const Selection all = AllRows(static_cast<uint32_t>(keys.size()));
      groups_.Commit(accumulators_.NotEmpty(all, arena_), out);
    });
  }

  StoredGroups groups_;
};

}  // namespace

std::unique_ptr<Operator> MakeLocalAggregate(GroupAggregateOptions options,
                                             Accumulators accumulators, int64_t bundle_size) {
  return std::make_unique<LocalAggregate>(std::move(options), std::move(accumulators), bundle_size);
}

std::unique_ptr<Operator> MakeIncrementalAggregate(GroupAggregateOptions options,
                                                   std::vector<int> final_grouping,
                                                   Accumulators accumulators, int64_t bundle_size) {
  return std::make_unique<IncrementalAggregate>(std::move(options), std::move(final_grouping),
                                                std::move(accumulators), bundle_size);
}

std::unique_ptr<Operator> MakeGlobalAggregate(GroupAggregateOptions options,
                                              Accumulators accumulators, int64_t bundle_size) {
  return std::make_unique<GlobalAggregate>(std::move(options), std::move(accumulators),
                                           bundle_size);
}

}  // namespace millrace
