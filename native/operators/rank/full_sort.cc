#include "operators/rank/full_sort.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

#include "core/errors.h"
#include "core/key_group.h"
#include "core/row_codec.h"
#include "state/hash_index.h"
#include "state/key.h"

namespace millrace {
namespace {

constexpr int kRestoredInput = 1;

// The row's bytes follow it.
struct CountedRow {
  std::string_view bytes() const { return {reinterpret_cast<const char*>(this + 1), size}; }

  int64_t copies;
  uint64_t arrival;
  size_t size;
};

// Rows with different prefixes are in the order of those.
struct Placed {
  uint64_t prefix;
  const CountedRow* row;
};

class FullSort final : public Operator {
 public:
  FullSort(RankingSpec spec, const std::vector<SortField>& order)
      : spec_(std::move(spec)), order_(spec_.row_type, order) {}

  void Process(int input, const Batch& batch, Output& /*out*/) override {
    arena_.Reset();
    const bool restores = input == kRestoredInput;
    const std::span<std::string_view> rows =
        restores ? std::span(batch.columns[0].data<std::string_view>(), batch.size)
                 : EncodeRows(spec_.row_type, batch.fields(), batch.size, RowForm::kStored, arena_);
    Key* keys = arena_.Allocate<Key>(batch.size);
    for (uint32_t row = 0; row < batch.size; ++row) {
      keys[row] = Key::Of(rows[row]);
      index_.PrefetchSlot(keys[row].hash);
    }
    for (uint32_t row = 0; row < batch.size; ++row) {
      if (IsAccumulate(batch.kind(row))) {
        Add(keys[row], restores ? batch.columns[1].data<int64_t>()[row] : 1);
      } else {
        Retract(keys[row]);
      }
    }
    if (!account_ && BudgetOfThisThread()) {
      account_.emplace(BudgetOfThisThread(), MemoryAccount::Use::kFixed);
    }
    if (account_) account_->Set(pool_.touched_bytes());
  }

  // In the order of their arrival, which a restore thus keeps.
  void PrepareSnapshot(Output& out) override {
    const std::vector<Placed> rows =
        Sorted([](const CountedRow& row) { return row.arrival; },
               [](const CountedRow&, const CountedRow&) { return false; }, out.host());
    for (size_t first = 0; first < rows.size(); first += spec_.batch_size) {
      const auto size =
          static_cast<uint32_t>(std::min<size_t>(spec_.batch_size, rows.size() - first));
      arena_.Reset();
      const std::array columns = {Column::Allocate(Type::Of(TypeId::kVarbinary), size, arena_),
                                  Column::Allocate(Type::Of(TypeId::kBigInt), size, arena_)};
      for (uint32_t i = 0; i < size; ++i) {
        columns[0].data<std::string_view>()[i] = rows[first + i].row->bytes();
        columns[1].data<int64_t>()[i] = rows[first + i].row->copies;
      }
      out.Emit(Batch::Of(columns, size));
      out.host().CheckCancelled();
    }
  }

  void Finish(Output& out) override {
    const std::vector<Placed> sorted = Sorted(
        [&](const CountedRow& row) { return PrefixOf(row); },
        [&](const CountedRow& a, const CountedRow& b) { return Precedes(a, b); }, out.host());
    std::vector<const char*> rows;
    for (const Placed& placed : sorted) {
      for (int64_t copy = 0; copy < placed.row->copies; ++copy) {
        rows.push_back(placed.row->bytes().data());
        if (rows.size() == spec_.batch_size) Emit(rows, out);
      }
    }
    if (!rows.empty()) Emit(rows, out);
  }

 private:
  CountedRow* Find(const Key& key) const {
    return index_.Find<CountedRow>(
        key.hash, [&](const CountedRow* row) { return SameBytes(row->bytes(), key.bytes()); });
  }

  void Add(const Key& key, int64_t copies) {
    if (CountedRow* row = Find(key); row != nullptr) {
      row->copies += copies;
      return;
    }
    char* block = pool_.Allocate(sizeof(CountedRow) + key.size);
    std::memcpy(block + sizeof(CountedRow), key.data, key.size);
    index_.Insert(key.hash, new (block) CountedRow{copies, arrivals_++, key.size}, pool_);
    if (index_.size() > bucket_count_ / 4 * 3) bucket_count_ *= 2;
  }

  void Retract(const Key& key) {
    CountedRow* row = Find(key);
    if (row == nullptr) {
      throw UserError("java.lang.RuntimeException",
                      "ORDER BY received the retraction of a row that it does not hold.");
    }
    if (--row->copies != 0) return;
    index_.Erase(key.hash, row, pool_);
    pool_.Free(row, sizeof(CountedRow) + key.size);
  }

  // With a stable sort, as that stays within bounds where NaN makes the order inconsistent.
  template <typename Prefix, typename Less>
  std::vector<Placed> Sorted(Prefix prefix, Less less, Host& host) const {
    uint16_t steps = 0;
    std::vector<Placed> rows;
    rows.reserve(index_.size());
    for (size_t slot = 0; slot < index_.slot_count(); ++slot) {
      if (++steps == 0) host.CheckCancelled();
      const auto* row = static_cast<const CountedRow*>(index_.entry_at(slot));
      if (row != nullptr) rows.push_back({prefix(*row), row});
    }
    std::stable_sort(rows.begin(), rows.end(), [&](const Placed& a, const Placed& b) {
      if (++steps == 0) host.CheckCancelled();
      return a.prefix != b.prefix ? a.prefix < b.prefix : less(*a.row, *b.row);
    });
    return rows;
  }

  uint64_t PrefixOf(const CountedRow& row) {
    ordinal_.clear();
    order_.AppendOrdinal(row.bytes().data(), ordinal_);
    ordinal_.resize(sizeof(uint64_t));
    return __builtin_bswap64(Load<uint64_t>(ordinal_.data()));
  }

  bool Precedes(const CountedRow& a, const CountedRow& b) const {
    const int order = order_.Compare(a.bytes().data(), b.bytes().data());
    if (order != 0) return order < 0;
    return std::pair(BucketOf(a), a.arrival) < std::pair(BucketOf(b), b.arrival);
  }

  uint64_t BucketOf(const CountedRow& row) const {
    const auto hash = static_cast<uint32_t>(RowHashCode(row.bytes()));
    return (hash ^ hash >> 16) & (bucket_count_ - 1);
  }

  void Emit(std::vector<const char*>& rows, Output& out) {
    arena_.Reset();
    out.Emit(Batch::Of(DecodeRows(spec_.row_type, rows, spec_.demand, arena_),
                       static_cast<uint32_t>(rows.size())));
    rows.clear();
    out.host().CheckCancelled();
  }

  const RankingSpec spec_;
  const SortOrder order_;
  MemoryPool pool_;
  std::optional<MemoryAccount> account_;
  HashIndex index_;
  uint64_t arrivals_ = 0;
  uint64_t bucket_count_ = 16;  // Of Flink's HashMap, which never shrinks.
  Arena arena_;
  std::string ordinal_;
};

}  // namespace

std::unique_ptr<Operator> MakeFullSort(RankingSpec spec, const std::vector<SortField>& order) {
  return std::make_unique<FullSort>(std::move(spec), order);
}

}  // namespace millrace
