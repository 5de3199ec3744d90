// Where an operator declares its tables. They live as long as the registry, which outlives the
// operator. table.h says how they are used.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "state/list_table.h"
#include "state/map_table.h"
#include "state/multiset_table.h"
#include "state/timer_table.h"
#include "state/value_table.h"

namespace millrace {

class StateRegistry {
 public:
  StateRegistry(const StateRegistry&) = delete;
  StateRegistry& operator=(const StateRegistry&) = delete;

  ValueTable& AddValueTable(TableSchema schema);
  MapTable& AddMapTable(TableSchema schema, MapOrder order = {});
  MultisetTable& AddMultisetTable(TableSchema schema);
  ListTable& AddListTable(TableSchema schema);
  // `service` is the name of Flink's timer service, such as "window-timers".
  TimerTable& AddTimers(std::string_view service, TimeDomain domain, Type key, bool has_namespace);

  // Ends the life of all handles, and of all bytes that were replaced or removed. An operator calls
  // it before it returns from any call in which it used a table, and may do so more often.
  void EndBatch();

  size_t reserved_bytes() const { return pool_->reserved_bytes(); }

 protected:
  explicit StateRegistry(KeyGroups key_groups) : context_{*pool_, key_groups} {}
  ~StateRegistry() = default;

  const std::shared_ptr<MemoryPool>& pool() const { return pool_; }
  const KeyGroups& key_groups() const { return context_.key_groups; }
  const std::vector<std::unique_ptr<Table>>& tables() const { return tables_; }

 private:
  template <typename T, typename... Options>
  T& Add(TableSchema schema, Options... options);

  // Snapshots share it.
  const std::shared_ptr<MemoryPool> pool_ = std::make_shared<MemoryPool>();
  const TableContext context_;
  std::vector<std::unique_ptr<Table>> tables_;
};

}  // namespace millrace
