#include "operators/match/match_operator.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "core/pick.h"
#include "core/row_codec.h"
#include "functions/aggregate/datum.h"
#include "functions/wrapping.h"
#include "operators/match/matcher.h"
#include "operators/numbering.h"
#include "operators/timed/firing.h"
#include "operators/timed/rowtime.h"
#include "operators/timed/timed_rows.h"

namespace millrace {
namespace {

using aggregate::CopyAligned;  // For what must survive the end of the state's batch.

// After so much work on partial matches, the state's batch ends, which frees what it replaced.
constexpr size_t kBytesPerRound = size_t{16} << 20;

class MatchOperator final : public Operator {
 public:
  MatchOperator(MatchSpec spec, std::vector<std::optional<Formula>> conditions, Formula measures)
      : spec_(std::move(spec)),
        key_type_(spec_.row_type.Project(spec_.partition)),
        order_(spec_.row_type, spec_.order),
        definitions_(std::move(conditions)),
        measures_(std::move(measures), by_rowtime(), spec_.batch_size),
        matcher_(spec_.pattern, definitions_, measures_) {}

  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    matcher_.Declare(state, key_type_, spec_.row_type);
    waiting_.Declare(state, {"eventQueuesStateName", key_type_, spec_.row_type});
    const TimeDomain domain = by_rowtime() ? TimeDomain::kEventTime : TimeDomain::kProcessingTime;
    timers_ = &state.AddTimers("watermark-callbacks", domain, key_type_, false);
  }

  void Open(Output& out) override { out.host().Count(kLateRowCounter, 0); }

  void Process(int /*input*/, const Batch& batch, Output& out) override {
    arena_.Reset();
    const std::span<const Key> keys =
        EncodeKeys(key_type_, batch.Project(spec_.partition, arena_), batch.size, arena_);
    const auto rows =
        EncodeRows(spec_.row_type, batch.fields(), batch.size, RowForm::kStored, arena_);
    if (by_rowtime() || !spec_.order.empty()) return Hold(keys, rows, out.host());
    const int64_t now = out.host().Now();
    for (uint32_t row = 0; row < batch.size; ++row) {
      arrivals_.push_back({rows[row], now});
      visits_.push_back({arrivals_.size(), Visit::End::kAfterRow});
    }
    Run(keys, out);
  }

  void AdvanceWatermark(int64_t time, Output& out) override {
    if (by_rowtime()) Fire(time, out);
    out.EmitWatermark(time);
  }

  std::optional<int64_t> NextClockTime() const override {
    return by_rowtime() ? std::nullopt : timers_->NextTime();
  }
  void AdvanceClock(int64_t time, Output& out) override { Fire(time, out); }

 private:
  // What one call of Flink's operator does for a key, or a part of that.
  struct Visit {
    enum class End : uint8_t { kAfterRow, kAfterTimer, kInLaterVisit };

    size_t end_of_arrivals;
    End end;
  };

  bool by_rowtime() const { return spec_.rowtime_field.has_value(); }

  void SetTimer(const Key& key, int64_t time) {
    timers_->Register(key, 0, WrappingAdd<int64_t>(time, by_rowtime() ? 0 : 1));
  }

  void Hold(std::span<const Key> keys, std::span<const std::string_view> rows, Host& host) {
    const std::span<KeyEntry*> queues = waiting_.Probe(keys, arena_);
    const Rowtime rowtime(spec_.row_type, spec_.rowtime_field.value_or(0));
    const int64_t now = by_rowtime() ? host.CurrentWatermark() : host.Now();
    int64_t late = 0;
    for (size_t row = 0; row < rows.size(); ++row) {
      const int64_t time = by_rowtime() ? rowtime.Of(rows[row]) : now;
      if (by_rowtime() && time <= now) {
        ++late;
      } else if (waiting_.Append(queues[row], time, rows[row])) {
        SetTimer(keys[row], time);
      }
    }
    if (late != 0) host.Count(kLateRowCounter, late);
    state_->EndBatch();
  }

  // A key's first timer does all that is due, so its others have nothing left to do.
  void Fire(int64_t time, Output& out) {
    now_ = by_rowtime() ? time : std::max(time, out.host().Now());
    FireTimers(*timers_, time, spec_.batch_size, *state_, arena_, out.host(),
               [&](const Firing& due) {
                 const Numbering distinct = Numbering::Of(waiting_.Probe(due.keys, arena_), arena_);
                 std::span<Key> keys = Pick(due.keys, distinct.first_rows, arena_);
                 for (Key& key : keys) key.data = CopyAligned(key.bytes(), arena_).data();
                 while (!keys.empty()) {
                   const size_t drained = Drain(keys);
                   Run(keys.first(visits_.size()), out);
                   keys = keys.subspan(drained);
                   if (!keys.empty()) out.host().CheckCancelled();
                 }
               });
  }

  // Plans visits for about a batch of the rows that are due. Returns how many keys have none left.
  size_t Drain(std::span<const Key> keys) {
    drained_rows_.Reset();
    const std::span<KeyEntry*> queues = waiting_.Probe(keys, drained_rows_);
    const size_t bytes_before = state_->touched_bytes();
    const auto is_enough = [&] {
      return arrivals_.size() >= spec_.batch_size || state_->HasOutgrown(bytes_before);
    };
    for (size_t key = 0; key < keys.size(); ++key) {
      while (const Member* first = waiting_.First(queues[key])) {
        const int64_t time = TimedRows::TimeOf(first);
        if (by_rowtime() && time > now_) break;
        if (!arrivals_.empty() && is_enough()) {
          visits_.push_back({arrivals_.size(), Visit::End::kInLaterVisit});
          return key;
        }
        DrainTime(queues[key], time);
      }
      visits_.push_back({arrivals_.size(), Visit::End::kAfterTimer});
      if (is_enough()) break;
    }
    return visits_.size();
  }

  void DrainTime(KeyEntry* queue, int64_t time) {
    const size_t first = arrivals_.size();
    waiting_.ForEachAt(queue, time, [&](Member* row, bool /*is_newest*/) {
      arrivals_.push_back({CopyAligned(waiting_.Read(row), drained_rows_), time});
      waiting_.Remove(queue, row);
    });
    if (spec_.order.empty() || arrivals_.size() - first < 2) return;
    std::ranges::stable_sort(std::span(arrivals_).subspan(first),
                             [&](const Arrival& a, const Arrival& b) {
                               return order_.Compare(a.row.data(), b.row.data()) < 0;
                             });
  }

  // Makes the planned visits, each to its own of `keys`.
  void Run(std::span<const Key> keys, Output& out) {
    for (next_visit_ = next_arrival_ = 0; next_visit_ < visits_.size();) {
      std::exception_ptr failure;
      try {
        RunRound(keys, out.host());
      } catch (...) {
        failure = std::current_exception();
      }
      measures_.Flush(out);
      if (failure) std::rethrow_exception(failure);
      state_->EndBatch();
      if (next_visit_ < visits_.size()) out.host().CheckCancelled();
    }
    visits_.clear();
    arrivals_.clear();
  }

  // Goes on until it is time to emit, or to free memory.
  void RunRound(std::span<const Key> keys, Host& host) {
    handles_.Reset();
    const size_t first_visit = next_visit_;
    matcher_.Probe(keys.subspan(first_visit), handles_);
    const size_t bytes_before = state_->touched_bytes();
    do {
      matcher_.Open(next_visit_ - first_visit);
      const Visit& visit = visits_[next_visit_];
      if (next_arrival_ < visit.end_of_arrivals) OfferNextRow(keys[next_visit_], host);
      if (next_arrival_ == visit.end_of_arrivals) EndVisit(visit.end);
    } while (next_visit_ < visits_.size() && !measures_.is_full() &&
             matcher_.spent_bytes() < kBytesPerRound && !state_->HasOutgrown(bytes_before));
    matcher_.Close();
  }

  void OfferNextRow(const Key& key, Host& host) {
    if (!definitions_.has_next_row()) {
      const size_t count = std::min<size_t>(arrivals_.size() - next_arrival_, kMaxBatchRows);
      definitions_.Preview(std::span(arrivals_).subspan(next_arrival_, count), host);
    }
    definitions_.NextRow();
    const Arrival& arrival = arrivals_[next_arrival_++];
    matcher_.AdvanceTime(arrival.time);
    if (matcher_.Offer(arrival, host) && arrival.time > 0) has_started_match_ = true;
    if (!has_started_match_ || spec_.pattern.within <= 0) return;
    const int64_t deadline = WrappingAdd(arrival.time, spec_.pattern.within);
    if (!by_rowtime() || deadline > now_) SetTimer(key, deadline);
  }

  void EndVisit(Visit::End end) {
    ++next_visit_;
    if (end == Visit::End::kInLaterVisit) return;
    has_started_match_ = false;
    if (end == Visit::End::kAfterRow) return;
    matcher_.AdvanceTime(now_);
    if (by_rowtime()) matcher_.ForgetIfIdle();
  }

  const MatchSpec spec_;
  const Type key_type_;
  const SortOrder order_;
  Definitions definitions_;
  Measures measures_;
  Matcher matcher_;
  StateRegistry* state_ = nullptr;
  TimedRows waiting_;
  TimerTable* timers_ = nullptr;
  Arena arena_;
  Arena drained_rows_;
  Arena handles_;

  int64_t now_ = 0;  // While timers fire.
  std::vector<Arrival> arrivals_;
  std::vector<Visit> visits_;
  size_t next_arrival_ = 0;
  size_t next_visit_ = 0;
  // In this visit, at a positive time. Flink then sets a timer for that row and each later one.
  bool has_started_match_ = false;
};

}  // namespace

std::unique_ptr<Operator> MakeMatchOperator(MatchSpec spec,
                                            std::vector<std::optional<Formula>> conditions,
                                            Formula measures) {
  return std::make_unique<MatchOperator>(std::move(spec), std::move(conditions),
                                         std::move(measures));
}

}  // namespace millrace
