// Writes the operator page from the catalog, and fails if docs/operators.md is another.
#include "plan/catalog.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

#include "plan/common_gaps.h"

namespace millrace {
namespace {

constexpr std::string_view kIntroduction = R"(# Operators

<!-- Generated from native/plan. To update it, run catalog_test.cc with MILLRACE_RECORD=1. -->

These operators run natively, under the names that `EXPLAIN` gives them. One that falls back leaves
its whole query on Flink, unless [`millrace.fallback`](configuration.md#options) says otherwise.
An expression or aggregate function [never causes that](coverage.md#expressions).

Exchange and Union are edges, and carry batches. Operators whose work is foreign code or waiting stay
Flink's inside a native query: asynchronous calls and lookups, Python, process table functions, model
prediction, vector search and delta join.
)";

std::string Cell(std::string_view text) {
  std::string cell;
  for (const char letter : text) cell += letter == '|' ? "\\|" : std::string(1, letter);
  return cell;
}

std::string OperatorPage() {
  std::ostringstream page;
  page << kIntroduction << "\n| Operator | What runs natively | It falls back if |\n"
       << "| --- | --- | --- |\n";
  for (const OperatorEntry& entry : Catalog()) {
    page << "| " << entry.name << " | " << Cell(entry.scope) << " |";
    for (const Gap* gap : entry.gaps) {
      page << (gap == entry.gaps.front() ? " " : "<br>") << Cell(gap->condition);
    }
    page << " |\n";
  }
  page << "\n## Any operator falls back if\n\n";
  for (const Gap* gap : CommonGaps()) page << "- " << gap->condition << "\n";
  return page.str();
}

TEST(CatalogTest, TheOperatorPageIsUpToDate) {
  const char* const path = "../docs/operators.md";
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread runs.
  if (std::getenv("MILLRACE_RECORD") != nullptr) std::ofstream(path) << OperatorPage();
  std::ostringstream written;
  written << std::ifstream(path).rdbuf();
  EXPECT_EQ(written.str(), OperatorPage()) << "run this test in native/ with MILLRACE_RECORD=1";
}

TEST(CatalogTest, EachNodeHasOnePlannerAndEachGapACondition) {
  std::set<std::string_view> nodes;
  for (const OperatorEntry& entry : Catalog()) {
    for (const std::string_view node : entry.nodes) EXPECT_TRUE(nodes.insert(node).second) << node;
    for (const Gap* gap : entry.gaps) EXPECT_TRUE(gap->condition.ends_with('.')) << gap->reason;
  }
}

}  // namespace
}  // namespace millrace
