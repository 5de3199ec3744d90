#include "operators/rank/ranking_operator.h"

#include <algorithm>
#include <memory>
#include <new>
#include <utility>

#include "core/errors.h"
#include "core/row_codec.h"

namespace millrace {
namespace {

uint32_t LeadingInsertions(const RowKind* kinds, uint32_t size) {
  if (kinds == nullptr) return size;
  const auto is_insertion = [](RowKind kind) { return kind == RowKind::kInsert; };
  return static_cast<uint32_t>(std::find_if_not(kinds, kinds + size, is_insertion) - kinds);
}

}  // namespace

RankingOperator::RankingOperator(RankingSpec spec, Updates updates)
    : spec_(std::move(spec)),
      updates_(updates),
      key_type_(spec_.row_type.Project(spec_.partition)),
      kinds_(spec_.batch_size),
      rows_(spec_.batch_size),
      causes_(spec_.batch_size),
      ranks_(spec_.batch_size) {}

void RankingOperator::DeclareState(StateRegistry& state) {
  state_ = &state;
  DeclareTables(state);
}

void RankingOperator::Process(int /*input*/, const Batch& batch, Output& out) {
  Batch accepted = batch;
  if (updates_ == Updates::kFail) accepted.size = LeadingInsertions(batch.kinds, batch.size);
  BeginChanges(batch.timestamps, out);
  Apply(accepted,
        EncodeKeys(key_type_, batch.Project(spec_.partition, arena_), accepted.size, arena_));
  Flush();
  state_->EndBatch();
  arena_.Reset();
  if (accepted.size != batch.size) {
    throw UserError("java.lang.IllegalArgumentException",
                    "An update or deletion reached an operator that takes only insertions.");
  }
}

TableSchema RankingOperator::RowState(const std::string& name) const {
  return {.name = name,
          .key = key_type_,
          .value = spec_.row_type,
          .shape = {.blob_count = 1},
          .encoding = "row",
          .ttl = spec_.ttl,
          .mirror = {.value = Serializer::Row(spec_.row_type)}};
}

TableSchema RankingOperator::PrimitiveState(const std::string& name, TypeId type) const {
  const Type value = Type::Of(type);
  return {.name = name,
          .key = key_type_,
          .value = value,
          .shape = {.fixed_size = static_cast<uint32_t>(ValueWidth(value.layout()))},
          .encoding = "value",
          .ttl = spec_.ttl,
          .mirror = {.value = Serializer::Scalar(value)}};
}

std::span<std::string_view> RankingOperator::Encode(const Batch& batch) {
  return EncodeRows(spec_.row_type, batch.fields(), batch.size, RowForm::kStored, arena_);
}

void RankingOperator::BeginChanges(const Column* timestamps, Output& out) {
  timestamps_ = spec_.stamps_records ? timestamps : nullptr;
  out_ = &out;
}

void RankingOperator::Flush() {
  const uint32_t size = std::exchange(size_, 0);
  if (size == 0) return;
  output_arena_.Reset();
  std::span<Column> columns =
      DecodeRows(spec_.row_type, {rows_.data(), size}, spec_.demand, output_arena_);
  if (spec_.emits_rank) {
    auto* with_rank = output_arena_.Allocate<Column>(columns.size() + 1);
    new (std::uninitialized_copy(columns.begin(), columns.end(), with_rank))
        Column{.values = ranks_.data(), .layout = Layout::kBits64};
    columns = {with_rank, columns.size() + 1};
  }
  Batch batch = Batch::Of(columns, size);
  if (LeadingInsertions(kinds_.data(), size) != size) batch.kinds = kinds_.data();
  Column timestamps;
  if (timestamps_ != nullptr) {
    timestamps = timestamps_->Gather({causes_.data(), size}, output_arena_);
    batch.timestamps = &timestamps;
  }
  out_->Emit(batch);
}

}  // namespace millrace
