// What Top-N, deduplication and their kin share: each picks among the rows of a partition, and
// emits changes that are whole rows, stored or incoming, perhaps with a rank.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/demand.h"
#include "operators/operator.h"
#include "operators/timed/firing.h"
#include "state/state_registry.h"

namespace millrace {

struct RankingSpec {
  Type row_type = Type::Row({});
  std::vector<int> partition = {};
  bool emits_rank = false;
  bool emits_update_before = false;
  Demand demand = Demand::Everything();
  uint32_t batch_size = 1024;
  int64_t ttl = 0;  // As in TableSchema.
  // A change has the record timestamp of the row that caused it, or the time of the timer.
  bool stamps_records = true;
};

class RankingOperator : public Operator {
 public:
  void DeclareState(StateRegistry& state) final;
  void Process(int input, const Batch& batch, Output& out) final;

 protected:
  // What happens to a row that is not an insertion.
  enum class Updates : uint8_t { kAccept, kFail };

  RankingOperator(RankingSpec spec, Updates updates);

  virtual void DeclareTables(StateRegistry& state) = 0;
  // `keys` are the partitions of the batch's rows.
  virtual void Apply(const Batch& batch, std::span<const Key> keys) = 0;

  // A value state of this name, whose value is a row or one of Flink's boxed primitives.
  // It has the operator's TTL.
  TableSchema RowState(const std::string& name) const;
  TableSchema PrimitiveState(const std::string& name, TypeId type) const;

  std::span<std::string_view> Encode(const Batch& batch);

  // Calls `fire(batch)` with the timers that are due at `time`, which are then the causes.
  template <typename Fire>
  void OnTimers(TimerTable& timers, int64_t time, Output& out, Fire fire) {
    FireTimers(timers, time, spec_.batch_size, *state_, arena_, out.host(), [&](const Firing& due) {
      const Column times{.values = due.times.data(), .layout = Layout::kBits64};
      BeginChanges(&times, out);
      fire(due);
      Flush();
    });
  }

  // For Apply and `fire`. `row` must stay valid until they return. `cause` is a position in their
  // batch. Drops an UPDATE_BEFORE that the plan does not want.
  void Emit(RowKind kind, std::string_view row, uint32_t cause, int64_t rank = 1) {
    if (kind == RowKind::kUpdateBefore && !spec_.emits_update_before) return;
    kinds_[size_] = kind;
    rows_[size_] = row.data();
    causes_[size_] = cause;
    ranks_[size_] = rank;
    if (++size_ == spec_.batch_size) Flush();
  }
  void Flush();

  const RankingSpec& spec() const { return spec_; }
  const Type& key_type() const { return key_type_; }
  Arena& arena() { return arena_; }
  Host& host() { return out_->host(); }
  int64_t now() const { return state_->now(); }

 private:
  // `timestamps` are those of the causes.
  void BeginChanges(const Column* timestamps, Output& out);

  const RankingSpec spec_;
  const Updates updates_;
  const Type key_type_;
  StateRegistry* state_ = nullptr;
  Arena arena_;

  Output* out_ = nullptr;
  const Column* timestamps_ = nullptr;
  Arena output_arena_;
  std::vector<RowKind> kinds_;
  std::vector<const char*> rows_;
  std::vector<uint32_t> causes_;
  std::vector<int64_t> ranks_;
  uint32_t size_ = 0;
};

}  // namespace millrace
