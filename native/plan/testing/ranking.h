// Plan nodes for Top-N and deduplication. Their input is (key INT, ordered, tag INT).
#pragma once

#include <string>

#include "operators/testing/keyed_harness.h"
#include "plan/plan_node.h"

namespace millrace {

inline constexpr const char* kIntJson = R"({"type": "INTEGER"})";
inline constexpr const char* kRowtimeJson =
    R"({"type": "TIMESTAMP_WITHOUT_TIME_ZONE", "precision": 3, "kind": "ROWTIME"})";
inline constexpr const char* kProctimeJson =
    R"({"type": "TIMESTAMP_WITH_LOCAL_TIME_ZONE", "precision": 3, "kind": "PROCTIME"})";

std::string Ranks(int start, int end);

struct TopN {
  std::string range = Ranks(1, 2);
  bool numbered = false;
  bool update_before = true;
  std::string ordered = kIntJson;
  std::string strategy = "AppendFast";  // With "UpdateFast", the key and the tag identify a row.
  int ttl = 0;
};

struct Deduplication {
  bool rowtime = true;
  bool keep_last = true;
  bool insert_only = false;
  bool update_before = true;
  bool sensitive = true;
  int ttl = 0;
};

PlanNode Node(const std::string& members, const std::string& ordered, bool numbered);
PlanNode Node(const TopN& top);
PlanNode Node(const Deduplication& spec);

KeyedHarness StartRanking(const PlanNode& node);

}  // namespace millrace
