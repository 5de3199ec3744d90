// The automaton that Flink's NFACompiler made of a PATTERN. In SQL, the rows of a match are
// adjacent, so no transition ignores a row, and no state stops a match or waits for a time.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace millrace {

// Variables are numbered in the pattern's order. In a reference, this one stands for them all, and
// in a guard for a condition that always holds.
inline constexpr int kAnyVariable = -1;

struct Guard {
  int variable = kAnyVariable;
  bool is_negated = false;
};

struct Transition {
  bool takes_row = false;  // Otherwise the target gets the same row.
  uint32_t target = 0;
  std::vector<Guard> guards = {};  // Tested in order, until one fails.
};

struct PatternState {
  int variable = kAnyVariable;  // Which the rows that it takes are given.
  bool is_final = false;
  std::vector<Transition> transitions = {};
};

enum class AfterMatch : uint8_t { kPastLastRow, kToNextRow, kToFirst, kToLast };

struct Pattern {
  std::vector<PatternState> states = {};
  uint32_t start = 0;
  // Both as Flink's StringValue writes them, since its state refers to them by name.
  std::vector<std::string> state_names = {};
  std::vector<std::string> variable_names = {};

  int64_t within = 0;  // Milliseconds. There is no limit unless it is positive.
  AfterMatch after = AfterMatch::kPastLastRow;
  int skip_variable = kAnyVariable;
  std::string skip_name = {};  // For messages.
};

}  // namespace millrace
