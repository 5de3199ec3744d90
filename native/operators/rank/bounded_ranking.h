// What the Top-N operators share: the range of ranks, whose end a partition's first row may fix.
// Flink counterpart: AbstractSyncStateTopNFunction.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "operators/rank/ranking_operator.h"

namespace millrace {

// Counts the rows that state another last rank than their partition's. Every Top-N has it.
inline constexpr std::string_view kInvalidEndCounter = "topn.invalidTopSize";

// The ranks that are emitted.
struct RankRange {
  int64_t start = 1;
  int64_t end = 1;
  // If set, the end is this SMALLINT, INT or BIGINT field of a partition's first row.
  std::optional<int> end_field = std::nullopt;
};

class BoundedRanking : public RankingOperator {
 public:
  void Open(Output& out) final { out.host().Count(kInvalidEndCounter, 0); }

 protected:
  // With a variable end, Flink takes a partition of this many rows for full when it admits a row.
  static constexpr int64_t kAssumedVariableEnd = 100;

  BoundedRanking(RankingSpec spec, Updates updates, RankRange range);

  void DeclareTables(StateRegistry& state) override;

  const RankRange& range() const { return range_; }
  // Whether changes follow ranks. Otherwise they only say which rows are within the range.
  bool shifts_ranks() const { return spec().emits_rank || range_.start > 1; }
  // The last rank of each row's partition.
  const int64_t* RankEnds(const Batch& batch, std::span<const Key> keys);

  // Throws, after the changes so far.
  [[noreturn]] void Fail(const char* java_class, const char* message);
  // Flink files a row with those that it ties with, and then looks for it by the bytes of the first
  // one's sort key. If they differ it emits nothing, or fails on a null row for an empty rank.
  [[noreturn]] void FailOnLostRow(const char* java_class = "java.lang.NullPointerException");

 private:
  const RankRange range_;
  ValueTable* ends_ = nullptr;
};

}  // namespace millrace
