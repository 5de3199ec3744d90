// The conditions of DEFINE. One that reads only the row on offer is evaluated ahead, for a batch of
// rows. The others are evaluated when the automaton asks, as the next question depends on the
// answer.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "operators/match/formula.h"

namespace millrace {

struct Arrival {
  std::string_view row;
  int64_t time;
};

class Definitions {
 public:
  // One for each variable, or none where it takes any row.
  explicit Definitions(std::vector<std::optional<Formula>> conditions);

  // These rows are the next on offer, and stay valid until then. Requires: at most kMaxBatchRows.
  void Preview(std::span<const Arrival> arrivals, Host& host);
  bool has_next_row() const { return next_row_ < arrivals_.size(); }
  void NextRow() { row_ = next_row_++; }
  // The questions that follow are about another match.
  void ChangeMatch() { ++match_; }

  // Whether the row fits the variable. `read_match(rows)` appends the match's rows so far.
  template <typename ReadMatch>
  bool Holds(int variable, ReadMatch read_match, Host& host) {
    if (variable == kAnyVariable) return true;
    Definition& definition = definitions_[variable];
    if (!definition.condition) return true;
    if (row_ < definition.previewed.size()) return definition.previewed[row_] != 0;
    if (definition.answered_match == match_) return definition.answer;
    if (definition.condition->reads_earlier_rows() && read_match_ != match_) {
      rows_.clear();
      read_match(rows_);
      read_match_ = match_;
    }
    return Evaluate(variable, *definition.condition, host);
  }

 private:
  struct Definition {
    std::optional<Formula> condition;
    std::vector<uint8_t> previewed = {};  // It ends before a row that fails.
    uint64_t answered_match = 0;
    bool answer = false;
  };

  bool Evaluate(int variable, Formula& condition, Host& host);

  std::vector<Definition> definitions_;
  std::span<const Arrival> arrivals_;
  size_t row_ = 0;
  size_t next_row_ = 0;
  uint64_t match_ = 0;
  uint64_t read_match_ = 0;  // Whose rows these are.
  std::vector<MatchedRow> rows_;
  Arena arena_;
};

}  // namespace millrace
