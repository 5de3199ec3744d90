// Runs a pattern's automaton over the rows of one key at a time.
// Flink counterparts: NFA and the AfterMatchSkipStrategy classes.
// State: key -> the unfinished matches, and the finished ones that an earlier one may yet displace;
// and the shared buffer.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "operators/match/candidate_queue.h"
#include "operators/match/definitions.h"
#include "operators/match/measures.h"
#include "operators/match/shared_buffer.h"

namespace millrace {

class Matcher {
 public:
  // The arguments must outlive it.
  Matcher(const Pattern& pattern, Definitions& definitions, Measures& measures)
      : pattern_(pattern),
        definitions_(definitions),
        measures_(measures),
        buffer_(pattern),
        writer_(pattern) {}

  void Declare(StateRegistry& state, const Type& key, const Type& row_type);
  // Requires: no key is open.
  void Probe(std::span<const Key> keys, Arena& arena);
  // Takes a position among those keys, and closes any other key.
  void Open(size_t key);
  void Close();
  size_t spent_bytes() const { return buffer_.spent_bytes() + written_bytes_; }

  // These two hand the matches that they decide to the measures, or none if they throw.
  void AdvanceTime(int64_t time);
  // Offers the row that the definitions are at. Returns whether it started a match.
  bool Offer(const Arrival& arrival, Host& host);
  // Drops the key's state if no match is under way.
  void ForgetIfIdle();

 private:
  struct Take {
    int variable;
    uint32_t target;
  };

  // Puts what follows from `from` into `next_` and `finishing_`. Returns whether it took the row.
  bool Step(const Candidate& from, const Arrival& arrival, Host& host);
  void FindTakes(const Candidate& from, Host& host);
  std::optional<uint32_t> FindFinalState(uint32_t state, const Candidate& from, Host& host);
  bool Allows(const Transition& transition, const Candidate& from, Host& host);
  void Keep(const Candidate& candidate);

  // Makes `next_` the unfinished matches, and emits the finished ones that none of them precedes.
  void Settle(int64_t time);
  // The earliest row at which a match may start after the one in `path_`.
  EventId ResumptionPoint() const;

  const Pattern& pattern_;
  Definitions& definitions_;
  Measures& measures_;
  SharedBuffer buffer_;
  CepWriter writer_;
  ValueTable* table_ = nullptr;
  std::span<KeyEntry*> entries_;
  size_t written_bytes_ = 0;

  // Of the open key.
  KeyEntry* entry_ = nullptr;
  CandidateQueue unfinished_;
  CandidateQueue finished_;
  bool has_changed_ = false;

  // Of one row.
  std::optional<EventId> event_;
  CandidateQueue next_;
  CandidateQueue finishing_;
  std::vector<Take> takes_;
  std::vector<uint32_t> unvisited_;
  std::vector<SharedBuffer::Node*> path_;
};

}  // namespace millrace
