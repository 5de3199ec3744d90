// Aggregates computed afresh from all rows of a group, and random changelogs to compare them on.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "plan/testing/aggregation.h"

namespace millrace {

struct ModelRow {
  inline static const std::vector<std::string> kTypes = {"VARCHAR", "BIGINT", "BOOLEAN",
                                                         "TIMESTAMP_WITHOUT_TIME_ZONE 3"};

  static ModelRow Random(std::mt19937& random, int64_t time);
  std::string ToText() const;
  bool operator==(const ModelRow&) const = default;

  std::string key;  // As text.
  std::optional<int64_t> value;
  bool flag;
  int64_t time;
};

// A few calls over ModelRow::value, some of them filtered by ModelRow::flag. All give BIGINT.
std::vector<CallSpec> RandomCalls(std::mt19937& random);

// Each result, after a comma.
std::string ModelResults(const std::vector<CallSpec>& calls, const std::vector<ModelRow>& rows);

}  // namespace millrace
