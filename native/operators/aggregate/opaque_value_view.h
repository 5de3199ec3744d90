// What a ValueView does for stored groups that are never merged, in a DataView. It serves the nodes
// whose checkpoints have Flink's bytes (KernelOptions::is_serialized).
#pragma once

#include <span>
#include <string>
#include <vector>

#include "functions/aggregate/data_view.h"
#include "functions/aggregate/datum.h"
#include "operators/aggregate/value_view.h"

namespace millrace {

class OpaqueValueView final : public ValueCounts {
 public:
  // `nulls` is where Flink notes a NULL value, or nullptr. It is only ever cleared.
  OpaqueValueView(const ValueView::Options& options, DataView& values, DataView* nulls);

  // As in ValueView.
  void Begin(const GroupedRows& rows, Arena& batch_arena);
  void End() { CatchUp(static_cast<uint32_t>(rows_.groups.size())); }
  void KeepDistinct(std::span<int8_t* const> signs);

  int64_t Add(uint32_t row, int64_t amount) override;
  void ForEach(uint32_t row, const Visitor& visit) override;
  void Merge(uint32_t row, const ChangeVisitor& visit) override;
  std::string_view Keep(std::string_view bytes) override { return batch_arena_->Copy(bytes); }

 private:
  void CatchUp(uint32_t row);
  // Of the row's value, to and from `words_`.
  void ReadWords(uint32_t row);
  void WriteWords(uint32_t row);

  const ValueView::Options options_;
  const aggregate::DatumType type_;
  const aggregate::DatumType word_type_{TypeId::kBigInt};
  DataView& values_;
  DataView* const nulls_;

  GroupedRows rows_;
  Arena* batch_arena_ = nullptr;
  Arena walk_arena_;
  std::string key_;
  std::string bytes_;
  std::vector<Datum> words_;
};

}  // namespace millrace
