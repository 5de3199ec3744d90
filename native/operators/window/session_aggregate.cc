#include "operators/window/session_aggregate.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/pick.h"
#include "operators/window/session_operator.h"
#include "operators/window/window_accumulators.h"
#include "operators/window/window_rows.h"

namespace millrace {
namespace {

class SessionAggregate final : public SessionOperator {
 public:
  SessionAggregate(SessionAggregateOptions options, Accumulators accumulators)
      : SessionOperator(options.input, options.grouping, options.sessions),
        options_(std::move(options)),
        accumulators_(std::move(accumulators), options_.retracts) {}

  void DeclareState(StateRegistry& state) override {
    SessionOperator::DeclareState(state);
    accumulators_.Declare(state, key_type());
  }

  void Open(Output& out) override {
    SessionOperator::Open(out);
    accumulators_.Open(out.host());
  }

  void Process(int /*input*/, const Batch& batch, Output& out) override {
    arena().Reset();
    if (options_.rejects_null_rowtime) options_.sessions.windows.RejectNullRowtimes(batch);
    const PlacedRows placed = Place(batch, KeysOf(batch), out.host());
    if (placed.merge_counts.empty()) {
      accumulators_.Add(batch, placed.rows, placed.homes, arena());
    } else {
      AddInRounds(batch, placed);
    }
    state().EndBatch();
  }

 private:
  // A merge comes after its key's earlier rows and before the later ones. So round n has each key's
  // merge number n, and the rows up to its next.
  void AddInRounds(const Batch& batch, const PlacedRows& placed) {
    std::span order(arena().Allocate<uint32_t>(placed.rows.size()), placed.rows.size());
    std::iota(order.begin(), order.end(), 0);
    const auto round_of = [&](uint32_t position) { return placed.merge_counts[position]; };
    std::ranges::stable_sort(order, {}, round_of);
    while (!order.empty()) {
      round_arena_.Reset();
      const Selection round(order.begin(),
                            std::ranges::upper_bound(order, round_of(order[0]), {}, round_of));
      MergeHomes(placed, round);
      accumulators_.Add(batch, Pick(placed.rows, round, round_arena_),
                        Pick(placed.homes, round, round_arena_), round_arena_);
      order = order.subspan(round.size());
    }
  }

  void MergeHomes(const PlacedRows& placed, Selection round) {
    auto* first = round_arena_.Allocate<uint32_t>(round.size());
    const Selection merges(first, std::ranges::copy_if(round, first, [&](uint32_t position) {
                                    return placed.absorbed[position] !=
                                           placed.homes.namespaces[position];
                                  }).out);
    if (merges.empty()) return;
    const Places homes = Pick(placed.homes, merges, round_arena_);
    accumulators_.Move({homes.keys, Pick(placed.absorbed, merges, round_arena_)}, homes,
                       round_arena_);
  }

  void Close(const ClosedSessions& closed, Output& out) override {
    accumulators_.Load(closed.homes, arena());
    const Batch rows = WindowRows(key_type(), closed.homes.keys, accumulators_.Results(arena()),
                                  options_.properties, {closed.starts, closed.ends},
                                  options_.sessions.windows, arena());
    EmitWindows(rows, accumulators_.NotEmpty(arena()), options_.packed, out);
    accumulators_.Clear(closed.homes, arena());
  }

  const SessionAggregateOptions options_;
  WindowAccumulators accumulators_;
  Arena round_arena_;
};

}  // namespace

std::unique_ptr<Operator> MakeSessionAggregate(SessionAggregateOptions options,
                                               Accumulators accumulators) {
  return std::make_unique<SessionAggregate>(std::move(options), std::move(accumulators));
}

}  // namespace millrace
