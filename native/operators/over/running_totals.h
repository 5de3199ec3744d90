// The aggregates of an OVER window that keeps an accumulator for each place in a partition. An
// operator walks from a stored accumulator over later rows, and says what is emitted and stored on
// the way. That is then done a batch at a time. Keys, rows and members must stay valid until Flush.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "operators/over/frames.h"

namespace millrace {

class RunningTotals {
 public:
  // Where a walk has come to.
  struct Mark {
    uint64_t round = 0;
    std::optional<uint32_t> group = std::nullopt;
  };

  // `spec` must outlive it. `field_results` has, for each field of the accumulator, the result that
  // always equals it. It is empty if some field has none.
  RunningTotals(const OverSpec& spec, OverAggregates aggregates, std::vector<int> field_results);

  const Type& row_type() const { return aggregates_.accumulators.row_type(); }

  bool has_views() const { return aggregates_.accumulators.has_views(); }

  // All accumulators of a key share its views, which have no TTL.
  void Declare(StateRegistry& state, const Type& key) {
    aggregates_.accumulators.DeclareViews(state, key, false);
  }
  void Open(Host& host) { aggregates_.accumulators.Open(host); }

  // Starts a walk for an input row of this key and record timestamp. nullptr is an empty start.
  void Begin(const Key& key, const char* accumulator, std::optional<int64_t> timestamp,
             Output& out);
  // Makes the walk that was just begun start where another has ended. Requires: IsPending.
  void ContinueFrom(const Mark& mark) { group_ = mark.group; }
  Mark mark() const { return {round_, group_}; }
  // Whether what that walk stores may not be in the table yet.
  bool IsPending(const Mark& mark) const { return mark.round == round_; }

  void Enter(std::string_view row) { Advance(row.data(), 1); }
  // The row, which first enters if so told, with the walk's results.
  void Emit(RowKind kind, std::string_view row, bool enters);
  // The row with the results of another accumulator.
  void EmitWith(RowKind kind, std::string_view row, const char* accumulator);
  // The walk's accumulator becomes the member's blob.
  void Store(MapTable& table, KeyEntry* map, Member* member);

  // Ends the walk.
  void Flush();
  // Ends the walk, and empties the views of its key.
  void ClearViews();
  // How many steps there have been.
  uint64_t work() const { return work_; }

 private:
  struct Target {
    MapTable* table;
    KeyEntry* map;
    Member* member;
  };

  void Advance(const char* row, int8_t sign);
  uint32_t AddGroup(const char* accumulator);
  void AddStep(uint32_t group, const char* row, int8_t sign);
  void EmitLastStep(RowKind kind);
  void MakeRoom();
  // As Flush, but the walk goes on.
  void Settle();
  void StoreResults(std::span<const Column> results);

  const OverSpec& spec_;
  OverAggregates aggregates_;
  const std::vector<int> field_results_;
  const Demand argument_demand_;
  Arena arena_;
  uint64_t round_ = 1;
  uint64_t work_ = 0;

  // The walk. It gets a group with its first step in each round.
  Output* out_ = nullptr;
  Key key_ = {};
  std::optional<int64_t> timestamp_;
  const char* start_ = nullptr;
  std::optional<uint32_t> group_;
  std::string carried_;  // Its accumulator at the end of the last round.

  // This round's groups, its steps, and those of them that emit or store.
  std::vector<const char*> starts_;
  std::vector<Key> keys_;
  std::vector<uint32_t> groups_;
  std::vector<const char*> rows_;
  std::vector<int8_t> signs_;
  std::vector<uint32_t> emitting_steps_;
  std::vector<RowKind> kinds_;
  RecordTimestamps timestamps_;
  std::vector<uint32_t> storing_steps_;
  std::vector<Target> targets_;
};

}  // namespace millrace
