#include "operators/table/keyed_lookup_join.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "core/demand_part.h"
#include "core/row_codec.h"
#include "operators/rank/row_list_format.h"
#include "operators/rank/upsert_materializer.h"
#include "state/state_registry.h"

namespace millrace {
namespace {

class KeyedLookupJoin final : public TableJoin {
 public:
  KeyedLookupJoin(TableJoinSpec join, LookupStateSpec state)
      : TableJoin(std::move(join)),
        state_spec_(std::move(state)),
        key_type_(spec_.left.Project(state_spec_.key_fields)),
        right_demand_(
            PartOf(spec_.demand, spec_.left.children.size(), spec_.right.children.size())) {
    const RowShape shape(spec_.right.children.size());
    null_row_.resize(shape.fixed_size);
    for (size_t field = 0; field < spec_.right.children.size(); ++field) {
      RowShape::SetNull(null_row_.data(), field);
    }
  }

  void DeclareState(StateRegistry& state) override {
    TableSchema schema{.name = "unique-value",
                       .key = key_type_,
                       .value = spec_.right,
                       .shape = {.blob_count = 1},
                       .encoding = "row",
                       .ttl = state_spec_.ttl,
                       .mirror = {.value = Serializer::Row(spec_.right)}};
    if (!state_spec_.keeps_one_row) {
      schema.name = "values";
      schema.value = Type::Of(TypeId::kArray);
      schema.value.children = {spec_.right};
      schema.encoding = "packed rows";
      schema.mirror = {.value = Serializer::List(schema.mirror.value),
                       .mapping = std::string(kPackedRowsMapping)};
    }
    state_ = &state;
    table_ = &state.AddValueTable(std::move(schema));
  }

  void Process(int input, const Batch& batch, Output& out) override {
    TableJoin::Process(input, batch, out);
    state_->EndBatch();
  }

 private:
  Selection Begin(const Batch& batch, Selection admitted) override {
    const auto keys = EncodeKeys(key_type_, batch.Project(state_spec_.key_fields, input_arena_),
                                 batch.size, input_arena_);
    entries_ = table_->Probe(keys, {}, input_arena_);
    is_admitted_ = input_arena_.AllocateZeroed<bool>(batch.size);
    auto* called = input_arena_.Allocate<uint32_t>(admitted.size());
    size_t count = 0;
    for (const uint32_t row : admitted) {
      is_admitted_[row] = true;
      if (IsAccumulate(batch.kind(row))) called[count++] = row;
    }
    row_ = 0;
    return {called, count};
  }

  void Join(const Fetched& fetched) override {
    const auto encode = [&](std::span<const Column> columns) {
      return EncodeRows(spec_.right, columns, fetched.rows.size, RowForm::kStored, fetched_arena_);
    };
    const auto stored = encode(fetched.rows.fields());
    const bool are_alike = std::ranges::equal(fetched.rows.fields(), fetched.shown, {},
                                              &Column::nulls, &Column::nulls);
    const auto shown = are_alike ? stored : encode(fetched.shown);
    auto joined = fetched.joined.begin();
    for (uint32_t i = 0; i < fetched.rows.size; ++i) {
      while (row_ < fetched.causes[i]) EndRow();
      Remember(stored[i]);
      if (joined != fetched.joined.end() && *joined == i) {
        Add(shown[i].data());
        ++joined;
      }
    }
    Flush();
  }

  void Complete(uint32_t end) override {
    while (row_ < end) EndRow();
    Flush();
  }

  void Remember(std::string_view row) {
    if (state_spec_.keeps_one_row) {
      found_ = row;
    } else {
      AppendPacked(row, found_);
    }
  }

  void EndRow() {
    KeyEntry* entry = entries_[row_];
    if (is_admitted_[row_] && IsAccumulate(input_.kind(row_))) {
      if (found_.empty()) Remember(null_row_);
      table_->WriteBlob(entry, 0, found_);
      found_.clear();
    } else if (is_admitted_[row_] && table_->Has(entry)) {
      // As in Flink, also the rows that did not meet the condition are retracted.
      for (std::string_view rows = table_->ReadBlob(entry); !rows.empty();) {
        const auto row = state_spec_.keeps_one_row ? std::exchange(rows, {}) : TakePacked(rows);
        if (row != null_row_) Add(row.data());
      }
      table_->Remove(entry);
    }
    if (spec_.pads && !has_joined_) Add(nullptr);
    has_joined_ = false;
    ++row_;
  }

  void Add(const char* right) {
    const RowKind kind = input_.kind(row_);
    causes_.push_back(row_);
    kinds_.push_back(IsAccumulate(kind) ? kind : RowKind::kDelete);
    rights_.push_back(right);
    has_joined_ = true;
    if (causes_.size() < spec_.batch_size) return;
    Flush();
    host().CheckCancelled();
  }

  void Flush() {
    if (causes_.empty()) return;
    Emit(causes_, kinds_.data(), DecodeRows(spec_.right, rights_, right_demand_, output_arena_));
    causes_.clear();
    kinds_.clear();
    rights_.clear();
  }

  const LookupStateSpec state_spec_;
  const Type key_type_;
  const Demand right_demand_;
  std::string null_row_;
  StateRegistry* state_ = nullptr;
  ValueTable* table_ = nullptr;

  // For each row of the input.
  std::span<KeyEntry*> entries_;
  bool* is_admitted_ = nullptr;
  // The first row of the input that has not ended, and what it has given so far.
  uint32_t row_ = 0;
  std::string found_;
  bool has_joined_ = false;
  // The rows that are yet to be emitted.
  std::vector<uint32_t> causes_;
  std::vector<RowKind> kinds_;
  std::vector<const char*> rights_;
};

}  // namespace

std::unique_ptr<Operator> MakeKeyedLookupJoin(TableJoinSpec join, LookupStateSpec state) {
  return std::make_unique<KeyedLookupJoin>(std::move(join), std::move(state));
}

}  // namespace millrace
