// Where an operator declares its tables. They live as long as the registry, which outlives the
// operator. table.h says how they are used.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "state/list_table.h"
#include "state/map_table.h"
#include "state/multiset_table.h"
#include "state/sorted_map_table.h"
#include "state/timer_table.h"
#include "state/value_table.h"

namespace millrace {

class StateRegistry {
 public:
  StateRegistry(const StateRegistry&) = delete;
  StateRegistry& operator=(const StateRegistry&) = delete;

  // Holds for the tables with a namespace that are added from now on.
  void UseNamespaces(NamespaceForm form) { namespace_form_ = form; }

  ValueTable& AddValueTable(TableSchema schema);
  MapTable& AddMapTable(TableSchema schema);
  SortedMapTable& AddSortedMapTable(TableSchema schema);
  MultisetTable& AddMultisetTable(TableSchema schema);
  ListTable& AddListTable(TableSchema schema);
  // `service` is the name of Flink's timer service, such as "window-timers".
  TimerTable& AddTimers(std::string_view service, TimeDomain domain, Type key, bool has_namespace);

  // Ends the life of all handles, and of all bytes that were replaced or removed. An operator calls
  // it before it returns from any call in which it used a table, and may do so more often.
  void EndBatch();

  // The time by which values are stamped and expire.
  int64_t now() const { return context_.now; }
  size_t reserved_bytes() const { return context_.pool->reserved_bytes(); }
  size_t touched_bytes() const { return context_.pool->touched_bytes(); }
  // Whether, over a tier, the batch has taken so much since `touched_bytes` that it should end.
  bool HasOutgrown(size_t before) const {
    return context_.tier != nullptr && touched_bytes() > before + context_.read_allowance;
  }

 protected:
  explicit StateRegistry(KeyGroups key_groups) : context_(key_groups) {}
  ~StateRegistry() = default;

  TableContext& context() { return context_; }
  const TableContext& context() const { return context_; }
  const std::vector<std::unique_ptr<Table>>& tables() const { return tables_; }

 private:
  // Called after each batch, when entries may move.
  virtual void Tend() = 0;

  template <typename T>
  T& Add(TableSchema schema);

  TableContext context_;
  NamespaceForm namespace_form_;
  std::vector<std::unique_ptr<Table>> tables_;
};

}  // namespace millrace
