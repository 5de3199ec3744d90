#include "operators/match/candidate_queue.h"

#include <utility>

namespace millrace {

void CandidateQueue::Push(const Candidate& candidate) {
  heap_.push_back(candidate);
  for (size_t place = heap_.size() - 1; place > 0;) {
    const size_t parent = (place - 1) / 2;
    if (heap_[parent].first <= candidate.first) return;
    std::swap(heap_[parent], heap_[place]);
    place = parent;
  }
}

Candidate CandidateQueue::Pop() {
  const Candidate earliest = std::exchange(heap_.front(), Candidate(heap_.back()));
  heap_.pop_back();
  Sink(0);
  return earliest;
}

void CandidateQueue::Sink(size_t place) {
  for (size_t child = 2 * place + 1; child < heap_.size(); child = 2 * place + 1) {
    if (child + 1 < heap_.size() && heap_[child + 1].first < heap_[child].first) ++child;
    if (heap_[place].first <= heap_[child].first) return;
    std::swap(heap_[place], heap_[child]);
    place = child;
  }
}

void CandidateQueue::Read(CepReader& in, SharedBuffer& buffer) {
  for (size_t count = in.Count(); count > 0; --count) {
    const uint32_t state = in.State();
    const std::optional<NodeId> last = in.Node();
    Candidate candidate{state, in.Digits()};
    // The times of the first and the last row, which their ids repeat.
    in.Long();
    in.Long();
    if (in.Flag() != last.has_value()) FailOnDamagedMatches();
    if (last) {
      candidate.last = buffer.NodeOf(*last);
      candidate.first = in.Event();
    }
    Push(candidate);
  }
}

void CandidateQueue::Write(CepWriter& out) const {
  out.Int(heap_.size());
  for (const Candidate& candidate : heap_) {
    out.State(candidate.state);
    if (candidate.has_started()) {
      const NodeId& last = candidate.last->id;
      out.Node(&last).Digits(candidate.lineage).Long(candidate.first.time).Long(last.event.time);
      out.Flag(true).Event(candidate.first);
    } else {
      out.Node(nullptr).Digits(candidate.lineage).Long(-1).Long(-1).Flag(false);
    }
  }
}

}  // namespace millrace
