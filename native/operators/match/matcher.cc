#include "operators/match/matcher.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"
#include "functions/wrapping.h"

namespace millrace {
namespace {

constexpr const char* kSkipFailure = "org.apache.flink.util.FlinkRuntimeException";

}  // namespace

void Matcher::Declare(StateRegistry& state, const Type& key, const Type& row_type) {
  table_ = &state.AddValueTable({.name = "nfaStateName",
                                 .key = key,
                                 .value = Type::Of(TypeId::kRaw),
                                 .shape = {0, 1},
                                 .encoding = "unfinished,finished",
                                 .mirror = {.value = Serializer::Opaque()}});
  buffer_.Declare(state, key, row_type);
}

void Matcher::Probe(std::span<const Key> keys, Arena& arena) {
  entries_ = table_->Probe(keys, {}, arena);
  buffer_.Probe(keys, arena);
  written_bytes_ = 0;
}

void Matcher::Open(size_t key) {
  if (entries_[key] == entry_) return;
  Close();
  entry_ = entries_[key];
  buffer_.Open(key);
  if (!table_->Has(entry_)) return unfinished_.Push({pattern_.start, Lineage::Initial()});
  CepReader in(table_->ReadBlob(entry_), pattern_);
  unfinished_.Read(in, buffer_);
  finished_.Read(in, buffer_);
  if (!std::ranges::all_of(finished_.items(), &Candidate::has_started)) FailOnDamagedMatches();
}

void Matcher::Close() {
  if (entry_ == nullptr) return;
  if (std::exchange(has_changed_, false)) {
    unfinished_.Write(writer_.Restart());
    finished_.Write(writer_);
    written_bytes_ += table_->WriteBlob(entry_, 0, writer_.bytes()).size();
  }
  unfinished_.Clear();
  finished_.Clear();
  buffer_.Close();
  entry_ = nullptr;
}

void Matcher::ForgetIfIdle() {
  if (unfinished_.items().size() != 1 || !finished_.empty()) return;
  if (table_->Has(entry_)) table_->Remove(entry_);
  has_changed_ = false;
  Close();
}

void Matcher::AdvanceTime(int64_t time) {
  buffer_.ForgetTurnsBefore(time);
  const auto has_expired = [&](const Candidate& candidate) {
    return candidate.has_started() &&
           WrappingSubtract(time, candidate.first.time) >= pattern_.within;
  };
  if (pattern_.within <= 0 || std::ranges::none_of(unfinished_.items(), has_expired)) return;
  for (const Candidate& candidate : unfinished_.items()) {
    if (has_expired(candidate)) {
      buffer_.Release(candidate.last, candidate.lineage);
    } else {
      next_.Push(candidate);
    }
  }
  has_changed_ = true;
  Settle(time);
}

bool Matcher::Offer(const Arrival& arrival, Host& host) {
  bool has_started = false;
  for (const Candidate& candidate : unfinished_.items()) {
    const bool took_row = Step(candidate, arrival, host);
    has_started = has_started || (took_row && !candidate.has_started());
    has_changed_ = has_changed_ || took_row || candidate.has_started();
  }
  for (const Candidate& candidate : finishing_.items()) finished_.Push(candidate);
  finishing_.Clear();
  Settle(arrival.time);
  if (event_) buffer_.ReleaseEvent(*event_);
  event_.reset();
  return has_started;
}

bool Matcher::Step(const Candidate& from, const Arrival& arrival, Host& host) {
  definitions_.ChangeMatch();
  FindTakes(from, host);
  const auto count = static_cast<uint32_t>(takes_.size());
  uint32_t branch = count;
  for (const Take& take : takes_) {
    if (!event_) event_ = buffer_.AddEvent(arrival.row, arrival.time);
    const EventId event = *event_;
    const Lineage lineage = buffer_.Branch(from.lineage, --branch);
    Candidate next{take.target, lineage,
                   buffer_.Link({event, take.variable}, from.last, lineage.WithoutLastDigit()),
                   from.has_started() ? from.first : event};
    Keep(next);
    if (const std::optional<uint32_t> end = FindFinalState(take.target, from, host)) {
      next.state = *end;
      Keep(next);
    }
  }
  if (from.has_started()) {
    buffer_.Release(from.last, from.lineage);
  } else {
    next_.Push({from.state, count == 0 ? from.lineage
                                       : buffer_.Branch(from.lineage, count).WithoutLastDigit()});
  }
  return count != 0;
}

void Matcher::FindTakes(const Candidate& from, Host& host) {
  takes_.clear();
  for (unvisited_.assign(1, from.state); !unvisited_.empty();) {
    const PatternState& state = pattern_.states[unvisited_.back()];
    unvisited_.pop_back();
    for (const Transition& transition : state.transitions) {
      if (!Allows(transition, from, host)) continue;
      if (transition.takes_row) {
        takes_.push_back({state.variable, transition.target});
      } else {
        unvisited_.push_back(transition.target);
      }
    }
  }
}

// As in Flink, the guards see the row that was just taken as if it were still on offer.
std::optional<uint32_t> Matcher::FindFinalState(uint32_t state, const Candidate& from, Host& host) {
  for (unvisited_.assign(1, state); !unvisited_.empty();) {
    const std::span transitions(pattern_.states[unvisited_.back()].transitions);
    unvisited_.pop_back();
    for (const Transition& transition : transitions) {
      if (transition.takes_row || !Allows(transition, from, host)) continue;
      if (pattern_.states[transition.target].is_final) return transition.target;
      unvisited_.push_back(transition.target);
    }
  }
  return std::nullopt;
}

bool Matcher::Allows(const Transition& transition, const Candidate& from, Host& host) {
  const auto read_match = [&](std::vector<MatchedRow>& rows) {
    buffer_.Trace(from.last, from.lineage, path_);
    buffer_.AppendRows(path_, rows);
  };
  return std::ranges::all_of(transition.guards, [&](const Guard& guard) {
    return definitions_.Holds(guard.variable, read_match, host) != guard.is_negated;
  });
}

void Matcher::Keep(const Candidate& candidate) {
  buffer_.Lock(candidate.last, candidate.lineage);
  (pattern_.states[candidate.state].is_final ? finishing_ : next_).Push(candidate);
}

void Matcher::Settle(int64_t time) {
  std::swap(unfinished_, next_);
  next_.Clear();
  while (!finished_.empty() &&
         (unfinished_.empty() || finished_.front().first <= unfinished_.front().first)) {
    has_changed_ = true;
    const Candidate match = finished_.Pop();
    buffer_.Trace(match.last, match.lineage, path_);
    const EventId resumption = ResumptionPoint();
    const auto skip = [&](const Candidate& other) {
      if (!other.has_started() || other.first >= resumption) return false;
      buffer_.Release(other.last, other.lineage);
      return true;
    };
    unfinished_.RemoveIf(skip);
    finished_.RemoveIf(skip);
    buffer_.AppendRows(path_, measures_.Stage(time));
    buffer_.Release(match.last, match.lineage);
  }
  measures_.Commit();
}

// Ids ascend along a path, unless a restore has let in rows that would have been late. Flink then
// compares the ids at which the variables begin or end.
EventId Matcher::ResumptionPoint() const {
  EventId earliest = path_.front()->id.event;
  EventId earliest_beginning = earliest;
  EventId latest_end = path_.back()->id.event;
  std::optional<EventId> target;
  for (size_t i = 0; i < path_.size(); ++i) {
    const auto& [event, variable] = path_[i]->id;
    const bool begins = i == 0 || path_[i - 1]->id.variable != variable;
    const bool ends = i + 1 == path_.size() || path_[i + 1]->id.variable != variable;
    earliest = std::min(earliest, event);
    if (begins) earliest_beginning = std::min(earliest_beginning, event);
    if (ends) latest_end = std::max(latest_end, event);
    if (variable == pattern_.skip_variable &&
        (pattern_.after == AfterMatch::kToFirst ? begins : ends)) {
      target = event;
    }
  }
  const auto after = [](EventId id) { return EventId{id.time, WrappingAdd(id.turn, 1)}; };
  if (pattern_.after == AfterMatch::kPastLastRow) return after(latest_end);
  if (pattern_.after == AfterMatch::kToNextRow) return after(earliest_beginning);
  if (!target) {
    throw UserError(kSkipFailure, "AFTER MATCH cannot skip to " + pattern_.skip_name +
                                      ": a match has no row for that variable.");
  }
  if (*target == earliest) {
    throw UserError(kSkipFailure, "AFTER MATCH cannot skip to " + pattern_.skip_name +
                                      ": that is the first row of the match.");
  }
  return *target;
}

}  // namespace millrace
