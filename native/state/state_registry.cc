#include "state/state_registry.h"

#include <string>
#include <utility>

#include "core/errors.h"

namespace millrace {

template <typename T>
T& StateRegistry::Add(TableSchema schema) {
  for (const auto& table : tables_) {
    MILLRACE_CHECK(table->schema().name != schema.name, "two tables are named " + schema.name);
  }
  if (schema.has_namespace) schema.namespace_form = namespace_form_;
  T* table = new T(std::move(schema), context_);
  tables_.push_back(std::unique_ptr<Table>(table));
  return *table;
}

ValueTable& StateRegistry::AddValueTable(TableSchema schema) {
  return Add<ValueTable>(std::move(schema));
}

MapTable& StateRegistry::AddMapTable(TableSchema schema) {
  return Add<MapTable>(std::move(schema));
}

SortedMapTable& StateRegistry::AddSortedMapTable(TableSchema schema) {
  return Add<SortedMapTable>(std::move(schema));
}

MultisetTable& StateRegistry::AddMultisetTable(TableSchema schema) {
  return Add<MultisetTable>(std::move(schema));
}

ListTable& StateRegistry::AddListTable(TableSchema schema) {
  return Add<ListTable>(std::move(schema));
}

TimerTable& StateRegistry::AddTimers(std::string_view service, TimeDomain domain, Type key,
                                     bool has_namespace) {
  const std::string queue = domain == TimeDomain::kEventTime ? "event_" : "processing_";
  return Add<TimerTable>({.name = "_timer_state/" + queue + std::string(service),
                          .kind = FlinkStateKind::kTimers,
                          .key = std::move(key),
                          .has_namespace = has_namespace});
}

void StateRegistry::EndBatch() {
  for (const auto& table : tables_) table->EndBatch();
  context_.pool->FreeRetired();
  Tend();
}

}  // namespace millrace
