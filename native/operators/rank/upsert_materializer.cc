// A key's rows are one value, as in Flink. A batch unpacks and packs it once.
#include "operators/rank/upsert_materializer.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "operators/aggregate/grouped_rows.h"
#include "operators/rank/row_list_format.h"

namespace millrace {
namespace {

class UpsertMaterializer final : public RankingOperator {
 public:
  UpsertMaterializer(RankingSpec spec, std::optional<SortOrder> upsert_key)
      : RankingOperator(std::move(spec), Updates::kAccept), upsert_key_(std::move(upsert_key)) {}

 private:
  using Rows = std::vector<std::string_view>;

  struct History {
    Rows rows;
    bool has_changed = false;
  };

  void DeclareTables(StateRegistry& state) override {
    TableSchema schema = RowState("values");
    schema.value = Type::Of(TypeId::kArray);
    schema.value.children = {spec().row_type};
    schema.encoding = "packed rows";
    schema.mirror = {.value = Serializer::List(schema.mirror.value),
                     .mapping = std::string(kPackedRowsMapping)};
    table_ = &state.AddValueTable(std::move(schema));
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    const auto rows = Encode(batch);
    const auto row_entries = table_->Probe(keys, {}, arena());
    const Numbering numbering = Numbering::Of(row_entries, arena());
    const auto entries = Pick(row_entries, numbering.first_rows, arena());
    if (histories_.size() < entries.size()) histories_.resize(entries.size());
    for (size_t key = 0; key < entries.size(); ++key) Unpack(entries[key], histories_[key]);
    for (uint32_t row = 0; row < batch.size; ++row) {
      History& history = histories_[numbering.numbers[row]];
      if (IsAccumulate(batch.kind(row))) {
        Add(history, rows[row], row);
      } else {
        Retract(history, rows[row], row);
      }
      if (history.rows.size() >= kLongHistory) host().CheckCancelled();
    }
    for (size_t key = 0; key < entries.size(); ++key) Pack(histories_[key], entries[key]);
  }

  void Add(History& history, std::string_view row, uint32_t cause) {
    Emit(history.rows.empty() ? RowKind::kInsert : RowKind::kUpdateAfter, row, cause);
    const auto replaced = upsert_key_ ? Find(history.rows, row) : history.rows.end();
    if (replaced == history.rows.end()) {
      history.rows.push_back(row);
    } else {
      *replaced = row;
    }
    history.has_changed = true;
  }

  void Retract(History& history, std::string_view row, uint32_t cause) {
    const auto found = Find(history.rows, row);
    if (found == history.rows.end()) return;
    const bool was_newest = found + 1 == history.rows.end();
    history.rows.erase(found);
    history.has_changed = true;
    if (history.rows.empty()) {
      Emit(RowKind::kDelete, row, cause);
    } else if (was_newest) {
      Emit(RowKind::kUpdateAfter, history.rows.back(), cause);
    }
  }

  Rows::iterator Find(Rows& rows, std::string_view row) const {
    return std::ranges::find_if(rows, [&](std::string_view other) {
      return upsert_key_ ? upsert_key_->Compare(row.data(), other.data()) == 0 : row == other;
    });
  }

  void Unpack(const KeyEntry* entry, History& history) const {
    history.has_changed = false;
    for (std::string_view packed = table_->ReadBlob(entry); !packed.empty();) {
      history.rows.push_back(TakePacked(packed));
    }
  }

  // Leaves `history` empty.
  void Pack(History& history, KeyEntry* entry) {
    if (history.has_changed && !history.rows.empty()) {
      packed_.clear();
      for (const std::string_view row : history.rows) AppendPacked(row, packed_);
      table_->WriteBlob(entry, 0, packed_);
    } else if (history.has_changed && table_->Has(entry)) {
      table_->Remove(entry);
    }
    history.rows.clear();
    if (history.rows.capacity() > kKeptCapacity) history.rows.shrink_to_fit();
  }

  static constexpr size_t kKeptCapacity = 16;
  static constexpr size_t kLongHistory = size_t{1} << 16;

  const std::optional<SortOrder> upsert_key_;
  ValueTable* table_ = nullptr;
  std::vector<History> histories_;  // Of the batch's keys.
  std::string packed_;
};

}  // namespace

std::unique_ptr<Operator> MakeUpsertMaterializer(RankingSpec spec,
                                                 std::optional<SortOrder> upsert_key) {
  return std::make_unique<UpsertMaterializer>(std::move(spec), std::move(upsert_key));
}

}  // namespace millrace
