// As in Flink, a key's rows are one value or a linked list. A batch unpacks and packs a value once.
#include "operators/rank/upsert_materializer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <utility>

#include "core/pick.h"
#include "core/row_codec.h"
#include "operators/numbering.h"
#include "operators/rank/linked_rows.h"
#include "operators/rank/row_list_format.h"
#include "operators/rank/sort_order.h"
#include "operators/timed/record_timestamps.h"

namespace millrace {
namespace {

using Strategy = MaterializerSpec::Strategy;

int64_t TimestampOrLeast(const Batch& batch, uint32_t row) {
  return TimestampOf(batch, row).value_or(std::numeric_limits<int64_t>::min());
}

class UpsertMaterializer final : public RankingOperator {
 public:
  UpsertMaterializer(RankingSpec ranking, MaterializerSpec options)
      : RankingOperator(std::move(ranking), Updates::kAccept),
        options_(std::move(options)),
        identity_type_(spec().row_type) {
    if (options_.upsert_key.empty()) return;
    identity_type_ = spec().row_type.Project(options_.upsert_key);
    std::vector<SortField> fields;
    fields.reserve(options_.upsert_key.size());
    for (const int field : options_.upsert_key) fields.push_back({field});
    upsert_key_.emplace(spec().row_type, fields);
  }

 private:
  using Rows = std::vector<StampedRow>;

  // Of a key's value.
  struct History {
    Rows rows;
    bool has_changed = false;
  };

  bool packs_timestamps() const { return options_.strategy != Strategy::kLegacy; }

  void DeclareTables(StateRegistry& state) override {
    if (options_.strategy == Strategy::kMap || options_.strategy == Strategy::kAdaptive) {
      linked_ = std::make_unique<LinkedRows>(state, key_type(), spec().row_type, identity_type_);
    }
    if (options_.strategy == Strategy::kMap) return;
    TableSchema schema = RowState(packs_timestamps() ? "list" : "values");
    Type element = spec().row_type;
    Serializer serializer = schema.mirror.value;
    if (packs_timestamps()) {
      element = Type::Row({element, Type::Of(TypeId::kBigInt)});
      serializer = Serializer::Tuple({serializer, Serializer::Scalar(TypeId::kBigInt)});
    }
    schema.value = Type::Of(TypeId::kArray);
    schema.value.children = {element};
    schema.encoding = packs_timestamps() ? "packed rows with timestamps" : "packed rows";
    schema.mirror = {.value = Serializer::List(serializer),
                     .mapping = std::string(kPackedRowsMapping)};
    table_ = &state.AddValueTable(std::move(schema));
  }

  void Apply(const Batch& batch, std::span<const Key> keys) override {
    const auto rows = Encode(batch);
    const auto identities = linked_ ? Identities(batch, rows) : std::span<Key>();
    const auto lists =
        linked_ ? linked_->Probe(keys, identities, arena()) : std::span<LinkedRows::List>();
    const auto change_linked = [&](uint32_t row) {
      ChangeLinked(lists[row], identities[row], batch, {rows[row], TimestampOrLeast(batch, row)},
                   row);
    };
    if (table_ == nullptr) {
      for (uint32_t row = 0; row < batch.size; ++row) change_linked(row);
      return;
    }

    const auto row_entries = table_->Probe(keys, {}, arena());
    const Numbering numbering = Numbering::Of(row_entries, arena());
    const auto entries = Pick(row_entries, numbering.first_rows, arena());
    if (histories_.size() < entries.size()) histories_.resize(entries.size());
    for (size_t key = 0; key < entries.size(); ++key) Unpack(entries[key], histories_[key]);
    for (uint32_t row = 0; row < batch.size; ++row) {
      History& history = histories_[numbering.numbers[row]];
      if (linked_ && history.rows.empty() && linked_->Size(lists[row]) != 0) {
        change_linked(row);
        if (linked_->Size(lists[row]) <= options_.low) {
          history = {linked_->TakeAll(lists[row]), true};
        }
        continue;
      }
      ChangePacked(history, batch, {rows[row], TimestampOrLeast(batch, row)}, row);
      if (history.rows.size() >= kLongHistory) host().CheckCancelled();
      if (linked_ && std::ssize(history.rows) >= options_.high) Link(history, lists[row]);
    }
    for (size_t key = 0; key < entries.size(); ++key) Pack(histories_[key], entries[key]);
  }

  void ChangePacked(History& history, const Batch& batch, StampedRow row, uint32_t cause) {
    Rows& rows = history.rows;
    if (IsAccumulate(batch.kind(cause))) {
      EmitAddition(rows.empty(), row.row, cause);
      const auto replaced = upsert_key_ ? Find(rows, row.row) : rows.end();
      if (replaced == rows.end()) {
        rows.push_back(row);
      } else {
        *replaced = row;
      }
    } else {
      const auto found = Find(rows, row.row);
      if (found == rows.end()) return;
      Removal removal{.has_emptied = rows.size() == 1};
      if (found + 1 == rows.end() && !removal.has_emptied) removal.newest = found[-1].row;
      rows.erase(found);
      EmitRemoval(removal, row.row, cause);
    }
    history.has_changed = true;
  }

  void ChangeLinked(const LinkedRows::List& list, const Key& identity, const Batch& batch,
                    StampedRow row, uint32_t cause) {
    if (!IsAccumulate(batch.kind(cause))) {
      return EmitRemoval(linked_->Remove(list, identity), row.row, cause);
    }
    EmitAddition(linked_->Size(list) == 0, row.row, cause);
    if (!upsert_key_ || !linked_->Replace(list, identity, row)) {
      linked_->Append(list, identity, row);
    }
  }

  void EmitAddition(bool is_first, std::string_view row, uint32_t cause) {
    Emit(is_first ? RowKind::kInsert : RowKind::kUpdateAfter, row, cause);
  }

  void EmitRemoval(const Removal& removal, std::string_view row, uint32_t cause) {
    if (removal.has_emptied) Emit(RowKind::kDelete, row, cause);
    if (removal.newest) Emit(RowKind::kUpdateAfter, *removal.newest, cause);
  }

  Rows::iterator Find(Rows& rows, std::string_view row) const {
    return std::ranges::find_if(rows, [&](const StampedRow& other) {
      if (!upsert_key_) return row == other.row;
      return HaveEqualKeys(*upsert_key_, row.data(), other.row.data());
    });
  }

  // To a sort order a NaN ties with everything, and to Flink's equaliser it equals nothing.
  bool HaveEqualKeys(const SortOrder& key, const char* a, const char* b) const {
    return key.Compare(a, b) == 0 && (!key.has_floats() || (!HasNanInKey(a) && !HasNanInKey(b)));
  }

  bool HasNanInKey(const char* row) const {
    const std::vector<Type>& types = spec().row_type.children;
    return std::ranges::any_of(options_.upsert_key, [&](int field) {
      const char* slot = row + RowShape(types.size()).slot(field);
      return (types[field].id == TypeId::kDouble && std::isnan(Load<double>(slot))) ||
             (types[field].id == TypeId::kFloat && std::isnan(Load<float>(slot)));
    });
  }

  // What a linked list finds each row by. `rows` are the batch's.
  std::span<Key> Identities(const Batch& batch, std::span<const std::string_view> rows) {
    if (upsert_key_) {
      rows = EncodeRows(identity_type_, batch.Project(options_.upsert_key, arena()), batch.size,
                        RowForm::kStored, arena());
    }
    const std::span identities(arena().Allocate<Key>(rows.size()), rows.size());
    std::ranges::transform(rows, identities.begin(), Key::Of);
    return identities;
  }

  // Moves the rows from `history` to the empty `list`.
  void Link(History& history, const LinkedRows::List& list) {
    for (const StampedRow& row : history.rows) {
      const char* start = row.row.data();
      const Batch one =
          Batch::Of(DecodeRows(spec().row_type, {&start, 1}, Demand::Everything(), arena()), 1);
      linked_->Append(list, Identities(one, {&row.row, 1})[0], row);
    }
    history.rows.clear();
    history.has_changed = true;
  }

  void Unpack(const KeyEntry* entry, History& history) const {
    history.has_changed = false;
    for (std::string_view packed = table_->ReadBlob(entry); !packed.empty();) {
      StampedRow& row = history.rows.emplace_back(StampedRow{TakePacked(packed)});
      if (!packs_timestamps()) continue;
      row.timestamp = Load<int64_t>(packed.data());
      packed.remove_prefix(sizeof(int64_t));
    }
  }

  // Leaves `history` empty.
  void Pack(History& history, KeyEntry* entry) {
    if (history.has_changed && !history.rows.empty()) {
      packed_.clear();
      for (const StampedRow& row : history.rows) {
        AppendPacked(row.row, packed_);
        if (packs_timestamps()) AppendWord(row.timestamp, packed_);
      }
      table_->WriteBlob(entry, 0, packed_);
    } else if (history.has_changed && table_->Has(entry)) {
      table_->Remove(entry);
    }
    history.rows.clear();
    if (history.rows.capacity() > kKeptCapacity) history.rows.shrink_to_fit();
  }

  static constexpr size_t kKeptCapacity = 16;
  static constexpr size_t kLongHistory = size_t{1} << 16;

  const MaterializerSpec options_;
  Type identity_type_;
  std::optional<SortOrder> upsert_key_;
  // The strategy says which of these two there are.
  ValueTable* table_ = nullptr;
  std::unique_ptr<LinkedRows> linked_;
  std::vector<History> histories_;  // Of the batch's keys.
  std::string packed_;
};

}  // namespace

std::unique_ptr<Operator> MakeUpsertMaterializer(RankingSpec ranking, MaterializerSpec spec) {
  return std::make_unique<UpsertMaterializer>(std::move(ranking), std::move(spec));
}

}  // namespace millrace
