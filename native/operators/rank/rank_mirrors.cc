#include "operators/rank/rank_mirrors.h"

#include <string>
#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

// The arguments have an [index, ascending, nulls last] for each sort field.
Mirror BySortKey(const Type& row_type, const std::vector<SortField>& order, Serializer value,
                 std::string_view mapping) {
  std::string arguments;
  for (const SortField& field : order) {
    arguments += (arguments.empty() ? "[" : ",[") + std::to_string(field.index) +
                 (field.ascending ? ",true" : ",false") + (field.nulls_last ? ",true]" : ",false]");
  }
  return {.map_key = Serializer::KeyRow(row_type.Project(IndexesOf(order))),
          .value = std::move(value),
          .mapping = std::string(mapping),
          .arguments = "[" + arguments + "]"};
}

}  // namespace

Mirror RankedRowsMirror(const Type& row_type, const std::vector<SortField>& order) {
  return BySortKey(row_type, order, Serializer::List(Serializer::Row(row_type)),
                   kRankedRowsMapping);
}

Mirror RowListsMirror(const Type& row_type, const std::vector<SortField>& order) {
  return BySortKey(row_type, order, Serializer::List(Serializer::Row(row_type)), kRowListsMapping);
}

Mirror SortKeyCountsMirror(const Type& row_type, const std::vector<SortField>& order) {
  return BySortKey(row_type, order, Serializer::Opaque(), kSortKeyCountsMapping);
}

std::vector<SortField> ParseSortFields(const Json& arguments) {
  std::vector<SortField> order;
  for (const Json& field : arguments.items()) {
    MILLRACE_CHECK(field.items().size() == 3, "a sort field is malformed");
    order.push_back(
        {field.items()[0].AsInt(), field.items()[1].AsBool(), field.items()[2].AsBool()});
  }
  return order;
}

}  // namespace millrace
