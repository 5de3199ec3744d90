#include "plan/catalog.h"

namespace millrace {

const OperatorEntries& Catalog() {
  static const OperatorEntries kCatalog = [] {
    OperatorEntries all;
    for (const auto family : {StatelessOperators, TableFunctionOperators, GroupAggregateOperators,
                              TableAggregateOperators, WindowAggregateOperators, WindowOperators,
                              OverOperators, JoinOperators, MultiJoinOperators, TimedJoinOperators,
                              RankOperators, ChangelogOperators, MatchOperators}) {
      const OperatorEntries entries = family();
      all.insert(all.end(), entries.begin(), entries.end());
    }
    return all;
  }();
  return kCatalog;
}

}  // namespace millrace
