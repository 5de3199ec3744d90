#include "operators/rank/ranked_rows_mirror.h"

#include <string>

namespace millrace {

Mirror RankedRowsMirror(const Type& row_type, const std::vector<SortField>& order) {
  std::vector<int> fields;
  std::string arguments;
  for (const SortField& field : order) {
    arguments += (fields.empty() ? "[" : ",[") + std::to_string(field.index) +
                 (field.ascending ? ",true" : ",false") + (field.nulls_last ? ",true]" : ",false]");
    fields.push_back(field.index);
  }
  return {.map_key = Serializer::KeyRow(row_type.Project(fields)),
          .value = Serializer::List(Serializer::Row(row_type)),
          .mapping = std::string(kRankedRowsMapping),
          .arguments = "[" + arguments + "]"};
}

}  // namespace millrace
