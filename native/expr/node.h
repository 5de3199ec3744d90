// A compiled expression. Nodes run in the order in which Flink evaluates one row, each over all the
// rows that reach it. A failure ends the batch at its row, so later nodes see only earlier rows,
// and the failure that is left at the end is the one that Flink would have met first.
#pragma once

#include <cstdint>
#include <exception>
#include <utility>

#include "core/arena.h"
#include "core/batch.h"
#include "core/host.h"
#include "functions/kernel.h"
#include "functions/vector.h"

namespace millrace {

// The evaluation of one batch.
struct Frame {
  // Requires: row < end.
  void Fail(uint32_t row, std::exception_ptr error) {
    end = row;
    failure = std::move(error);
  }
  // Those before `end`.
  Selection Live(Selection rows) const;

  const Batch& batch;
  Host& host;
  Arena& arena;
  uint64_t number;  // Differs from that of every earlier frame, and from 0.
  uint32_t end;
  BatchScope scope = {};
  std::exception_ptr failure = nullptr;
};

class Node {
 public:
  explicit Node(Type type) : type_(std::move(type)) {}
  virtual ~Node() = default;

  // The values at `rows`, which are cut where the batch has failed. Junk if none are left.
  Vector Evaluate(Selection& rows, Frame& frame);
  // The live ones of `rows` at which the value is TRUE.
  virtual Selection Select(Selection rows, Frame& frame);

  // The node has several parents. It then computes no row twice.
  void Share() { shared_ = true; }
  const Type& type() const { return type_; }

 protected:
  bool shared() const { return shared_; }

 private:
  // Requires: `rows` are live, and there are some.
  virtual Vector Compute(Selection rows, Frame& frame) = 0;
  Vector Recall(Selection rows, Frame& frame);

  Type type_;
  bool shared_ = false;
  // What is known in one frame: `known_` at the rows that `is_known_` marks.
  uint64_t known_frame_ = 0;
  Vector known_;
  uint8_t* is_known_ = nullptr;
};

// Those of `rows` at which `condition` is TRUE, written to `out`.
Selection TrueRows(const Vector& condition, Selection rows, uint32_t* out);

}  // namespace millrace
