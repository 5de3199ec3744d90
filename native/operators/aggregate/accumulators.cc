#include "operators/aggregate/accumulators.h"

#include <utility>

#include "core/errors.h"
#include "core/pick.h"
#include "core/row_codec.h"
#include "operators/aggregate/kernel_accumulators.h"

namespace millrace {
namespace {

Selection Present(std::span<const char* const> rows, Arena& arena) {
  auto* groups = arena.Allocate<uint32_t>(rows.size());
  size_t count = 0;
  for (uint32_t group = 0; group < rows.size(); ++group) {
    groups[count] = group;
    count += rows[group] != nullptr;
  }
  return {groups, count};
}

}  // namespace

Accumulators::Accumulators(AccumulatorLayout layout, std::unique_ptr<AccumulatorSet> set)
    : layout_(std::move(layout)), set_(std::move(set)) {}

Accumulators::Accumulators(const Type& input, std::vector<AggregateCall> calls, bool count_rows)
    : Accumulators(MakeKernelAccumulators(input, std::move(calls), {.count_rows = count_rows})) {}

void Accumulators::Load(std::span<const char* const> rows, Arena& scratch) {
  const Selection groups = Present(rows, scratch);
  if (!groups.empty()) set_->Load(Pick(rows, groups, scratch), groups, scratch);
}

void Accumulators::Merge(std::span<const char* const> rows, Arena& scratch) {
  const Selection groups = Present(rows, scratch);
  if (!groups.empty()) Merge({Merging::Kind::kHeld, Pick(rows, groups, scratch), groups}, scratch);
}

void Accumulators::MergeStored(std::span<const char* const> rows, Places places, Arena& scratch) {
  const Selection groups = Present(rows, scratch);
  if (groups.empty()) return;
  if (has_views()) {
    places.keys = Pick(places.keys, groups, scratch);
    if (!places.namespaces.empty()) places.namespaces = Pick(places.namespaces, groups, scratch);
  }
  Merge({Merging::Kind::kStored, Pick(rows, groups, scratch), groups, places}, scratch);
}

Selection Accumulators::NotEmpty(Selection groups, Arena& arena) const {
  if (!layout_.row_count_field) return groups;
  const int64_t* counts = set_->RowCounts(groups, arena);
  auto* kept = arena.Allocate<uint32_t>(groups.size());
  size_t size = 0;
  for (size_t i = 0; i < groups.size(); ++i) {
    kept[size] = groups[i];
    size += counts[i] != 0;
  }
  return {kept, size};
}

int64_t Accumulators::RowCount(const char* row) const {
  MILLRACE_CHECK(layout_.row_count_field.has_value(), "rows are not counted");
  const RowShape shape(layout_.row.children.size());
  return millrace::Load<int64_t>(row + shape.slot(*layout_.row_count_field));
}

}  // namespace millrace
