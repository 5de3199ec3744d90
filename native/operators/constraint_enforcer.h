// Checks rows against the sink's declared NOT NULL and length constraints.
// Flink counterparts: ConstraintEnforcer and its Constraint classes. Record timestamps are dropped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/arena.h"
#include "operators/operator.h"
#include "operators/row_failures.h"

namespace millrace {

// What is asked of one field.
struct FieldConstraint {
  enum class Kind : uint8_t { kNotNull, kCharLength, kBinaryLength, kRow, kArray, kMap };
  // Before 2.3, Flink measures a value without asking whether there is one. In a row of objects a
  // NULL then fails the job; in a binary row it counts as empty.
  enum class NullLength : uint8_t { kEmpty, kFails, kUnchecked };

  Kind kind = Kind::kNotNull;
  // Whether a violation fails the job. Else a NULL drops its row, and a value is trimmed or padded.
  bool fails = true;
  size_t field = 0;
  std::string name;
  size_t length = 0;
  bool fixed_length = false;
  NullLength null_length = NullLength::kEmpty;
  // The last three kinds ask these of a row's fields, of an element, or of a key and its value.
  // They have at least one.
  std::vector<FieldConstraint> nested;
  Type type;
};

class ConstraintEnforcer : public Operator {
 public:
  // `constraints` are in the order in which Flink checks a row. A violation throws `java_class`.
  ConstraintEnforcer(std::vector<FieldConstraint> constraints, const char* java_class,
                     OnRowFailure on_failure)
      : constraints_(std::move(constraints)), java_class_(java_class), on_failure_(on_failure) {}

  void Process(int input, const Batch& batch, Output& out) override;

 private:
  RowProgress Check(const Batch& batch, Output& out);

  std::vector<FieldConstraint> constraints_;
  const char* const java_class_;
  const OnRowFailure on_failure_;
  Arena arena_;
};

}  // namespace millrace
