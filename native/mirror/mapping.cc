#include "mirror/mapping.h"

#include "core/errors.h"
#include "mirror/entry_mapping.h"
#include "mirror/opaque_list_mapping.h"
#include "mirror/ordered_ids_mapping.h"
#include "mirror/packed_rows_mapping.h"
#include "mirror/ranked_rows_mapping.h"
#include "mirror/row_lists_mapping.h"
#include "mirror/sessions_mapping.h"
#include "mirror/sort_key_counts_mapping.h"
#include "mirror/timed_rows_mapping.h"
#include "operators/aggregate/opaque_states.h"
#include "operators/over/ordered_ids.h"
#include "operators/rank/rank_mirrors.h"
#include "operators/rank/upsert_materializer.h"
#include "operators/timed/timed_row_format.h"
#include "operators/window/session_format.h"

namespace millrace {

std::unique_ptr<Mapping> Mapping::For(const MirroredTable& table) {
  if (!table.is_declared()) {
    throw UserError("java.io.IOException",
                    "Millrace cannot exchange the state '" + table.name() + "' with stock Flink.");
  }
  if (table.mapping.empty()) return MakeEntryMapping(table);
  if (table.mapping == kOpaqueListMapping) return MakeOpaqueListMapping();
  if (table.mapping == kOrderedIdsMapping) return MakeOrderedIdsMapping(table);
  if (table.mapping == kPackedRowsMapping) return MakePackedRowsMapping(table);
  if (table.mapping == kRankedRowsMapping) return MakeRankedRowsMapping(table);
  if (table.mapping == kRowListsMapping) return MakeRowListsMapping(table);
  if (table.mapping == kSessionsMapping) return MakeSessionsMapping(table);
  if (table.mapping == kSortKeyCountsMapping) return MakeSortKeyCountsMapping(table);
  if (table.mapping == kTimedRowsMapping) return MakeTimedRowsMapping(table);
  throw UserError("java.io.IOException", "This jar does not know the mapping '" + table.mapping +
                                             "' of a snapshot. Use the jar that wrote it.");
}

}  // namespace millrace
