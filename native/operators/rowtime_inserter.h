// Gives each record its row's event time, for a sink.
// Flink counterpart: StreamRecordTimestampInserter.
#pragma once

#include "operators/operator.h"

namespace millrace {

class RowtimeInserter : public Operator {
 public:
  explicit RowtimeInserter(int rowtime_field) : rowtime_field_(rowtime_field) {}

  void Process(int input, const Batch& batch, Output& out) override;

 private:
  int rowtime_field_;
};

}  // namespace millrace
