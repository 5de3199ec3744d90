// Matches, finished or not, by their first rows. Which of those with the same first row is emitted
// depends on where java.util.PriorityQueue happens to put them, so this heap moves as that does.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "operators/match/shared_buffer.h"

namespace millrace {

// Flink counterpart: ComputationState.
struct Candidate {
  static constexpr EventId kNoRow{INT64_MAX, INT32_MAX};

  // Each key has one that has not, and from which the others branch off.
  bool has_started() const { return last != nullptr; }

  uint32_t state;
  Lineage lineage;
  SharedBuffer::Node* last = nullptr;
  EventId first = kNoRow;
};

class CandidateQueue {
 public:
  std::span<const Candidate> items() const { return heap_; }
  bool empty() const { return heap_.empty(); }
  const Candidate& front() const { return heap_.front(); }
  void Clear() { heap_.clear(); }

  void Push(const Candidate& candidate);
  Candidate Pop();
  // Asks once for each, in the order of `items`.
  template <typename Predicate>
  void RemoveIf(Predicate is_removed) {
    if (std::erase_if(heap_, is_removed) == 0) return;
    for (size_t parent = heap_.size() / 2; parent-- > 0;) Sink(parent);
  }

  // As NFAStateSerializer does each of its two queues.
  void Read(CepReader& in, SharedBuffer& buffer);
  void Write(CepWriter& out) const;

 private:
  void Sink(size_t place);

  std::vector<Candidate> heap_;
};

}  // namespace millrace
