#include "plan/testing/top_n_model.h"

#include <algorithm>
#include <utility>

namespace millrace {
namespace {

int64_t CountedBefore(const std::map<int, int64_t>& counts, int value) {
  int64_t rows = 0;
  for (const auto& [other, count] : counts) rows += other < value ? count : 0;
  return rows;
}

}  // namespace

std::string ScoreRow::ToString() const {
  return std::to_string(key) + ", " + std::to_string(value) + ", " + std::to_string(tag);
}

void TopNModel::ForgetCaches() {
  for (auto& [key, partition] : partitions_) partition.written = INT32_MIN;
}

std::vector<std::string> TopNModel::Take() { return std::exchange(lines_, {}); }

void TopNModel::Emit(const std::string& kind, ScoreRow& row, int64_t rank) {
  if (rank < options_.start || rank > options_.end) return;
  if (kind == "-U" && !options_.update_before) return;
  lines_.push_back(kind + " " + row.ToString());
  if (options_.numbered) {
    lines_.back() += ", " + std::to_string(rank);
  } else if (shifts()) {
    row.is_insertion = kind == "+I";
  }
}

TopNModel::Partition& TopNModel::Touch(int key) {
  Partition& partition = partitions_[key];
  if (IsExpired(std::exchange(partition.written, now_))) partition.counts.clear();
  std::erase_if(partition.lists, [&](const auto& list) { return IsExpired(list.second.written); });
  return partition;
}

TopNModel::List* TopNModel::Visit(Partition& partition, int value) {
  if (partition.lists.contains(value)) return &partition.lists[value];
  partition.counts.erase(value);
  return nullptr;
}

void TopNModel::Gather(Partition& partition, int value, int64_t wanted,
                       std::vector<ScoreRow*>& rows) {
  for (const auto& [other, count] : std::map(partition.counts)) {
    if (other <= value || std::ssize(rows) >= wanted) continue;
    if (List* list = Visit(partition, other)) {
      for (ScoreRow& row : list->rows) rows.push_back(&row);
    }
  }
}

ScoreRow* TopNModel::Skip(Partition& partition, int value, int64_t skip, bool visits_all) {
  for (const auto& [other, count] : std::map(partition.counts)) {
    if (other <= value) continue;
    if ((visits_all || skip < count) && Visit(partition, other) == nullptr) continue;
    if (skip < count) return &partition.lists[other].rows.at(skip);
    skip -= count;
  }
  return nullptr;
}

void TopNModel::Accumulate(ScoreRow row) {
  Partition& partition = Touch(row.key);
  const int64_t rank = CountedBefore(partition.counts, row.value) + ++partition.counts[row.value];
  if (shifts()) {
    std::vector<ScoreRow*> rows = {&row};
    Gather(partition, row.value, options_.end - rank + 2, rows);
    for (int64_t i = 1; i < std::ssize(rows); ++i) {
      Emit("-U", *rows[i], rank + i - 1);
      Emit("+U", *rows[i - 1], rank + i - 1);
    }
    Emit("+I", *rows.back(), rank + std::ssize(rows) - 1);
  } else if (rank <= options_.end) {
    if (ScoreRow* out = Skip(partition, row.value, options_.end - rank, true)) Emit("-D", *out, 1);
    Emit("+I", row, 1);
  }
  partition.lists[row.value].rows.push_back(row);
  partition.lists[row.value].written = now_;
}

void TopNModel::Retract(const ScoreRow& row) {
  Partition& partition = Touch(row.key);
  const int64_t before = CountedBefore(partition.counts, row.value);
  const auto list = partition.lists.find(row.value);
  const bool has_list = list != partition.lists.end();
  const auto index =
      has_list ? std::ranges::find(list->second.rows, row) - list->second.rows.begin() : 0;
  if (partition.counts.contains(row.value) && before < options_.end + (shifts() ? 1 : 0) &&
      Visit(partition, row.value) != nullptr) {
    EmitRemoval(partition, row, before);
  }
  if (partition.counts.contains(row.value) && --partition.counts[row.value] == 0) {
    partition.counts.erase(row.value);
  }
  if (!has_list) return;
  std::vector<ScoreRow>& rows = list->second.rows;
  if (index < std::ssize(rows)) rows.erase(rows.begin() + index);
  list->second.written = now_;
  if (rows.empty()) partition.lists.erase(list);
}

void TopNModel::EmitRemoval(Partition& partition, const ScoreRow& row, int64_t before) {
  std::vector<ScoreRow*> rows;
  int64_t rank = before + 1;
  for (ScoreRow& stored : partition.lists[row.value].rows) {
    if (!rows.empty() || stored == row) {
      rows.push_back(&stored);
    } else {
      ++rank;
    }
  }
  if (rows.empty() || rank > options_.end) return;
  const int64_t entering = options_.end - rank + 1;
  if (!shifts()) {
    Emit("-D", *rows[0], 1);
    ScoreRow* in = entering < std::ssize(rows)
                       ? rows[entering]
                       : Skip(partition, row.value, entering - std::ssize(rows), false);
    if (in != nullptr) Emit("+I", *in, 1);
    return;
  }
  Gather(partition, row.value, entering + 1, rows);
  for (int64_t i = 1; i < std::ssize(rows); ++i) {
    Emit("-U", *rows[i - 1], rank + i - 1);
    Emit("+U", *rows[i], rank + i - 1);
  }
  Emit("-D", *rows.back(), rank + std::ssize(rows) - 1);
}

std::vector<ScoreRow> TopNModel::Flatten(const Partition& partition) {
  std::vector<ScoreRow> rows;
  for (const auto& [value, list] : partition.lists) {
    rows.insert(rows.end(), list.rows.begin(), list.rows.end());
  }
  return rows;
}

bool TopNModel::Admits(const Partition& partition, const ScoreRow& row) const {
  const std::vector<ScoreRow> rows = Flatten(partition);
  return std::ssize(rows) < options_.end || row.value < rows.back().value;
}

int64_t TopNModel::Put(Partition& partition, const ScoreRow& row) {
  partition.lists[row.value].rows.push_back(row);
  partition.lists[row.value].written = now_;
  return std::ranges::count_if(Flatten(partition),
                               [&](const ScoreRow& other) { return other.value <= row.value; });
}

void TopNModel::Trim(Partition& partition) const {
  const std::vector<ScoreRow> rows = Flatten(partition);
  if (std::ssize(rows) <= options_.end) return;
  partition.lists.erase(partition.lists.upper_bound(rows[options_.end].value),
                        partition.lists.end());
}

void TopNModel::Admit(Partition& partition, ScoreRow row, bool skips_itself) {
  if (!Admits(partition, row)) return;
  int64_t rank = Put(partition, row);
  std::vector<ScoreRow> rows = Flatten(partition);
  if (shifts()) {
    for (; rank < std::ssize(rows); ++rank) {
      Emit("-U", rows[rank], rank);
      Emit("+U", rows[rank - 1], rank);
    }
    Emit("+I", rows.back(), rank);
    return Trim(partition);
  }
  if (std::ssize(rows) > options_.end) {
    List& last = partition.lists[rows.back().value];
    last.rows.pop_back();
    last.written = now_;
    if (last.rows.empty()) partition.lists.erase(rows.back().value);
    if (skips_itself && rows.back() == row) return;
    Emit("-D", rows.back(), 1);
  }
  Emit("+I", row, 1);
}

void TopNModel::Append(ScoreRow row) {
  if (IsExpired(partitions_[row.key].written)) Touch(row.key);
  Admit(partitions_[row.key], row, true);
}

void TopNModel::Upsert(ScoreRow row) {
  Partition& partition = partitions_[row.key];
  std::vector<ScoreRow> before = Flatten(partition);
  const auto found = std::ranges::find(before, row.tag, &ScoreRow::tag);
  if (found == before.end()) return Admit(partition, row, false);

  ScoreRow old = *found;
  const int64_t old_rank = found - before.begin() + 1;
  int64_t rank = old_rank;
  if (old.value != row.value) {
    std::erase(partition.lists[old.value].rows, old);
    if (partition.lists[old.value].rows.empty()) partition.lists.erase(old.value);
    rank = Put(partition, row);
  }
  if (!shifts() || old.value == row.value) {
    Emit("-U", old, shifts() ? rank : 1);
    Emit("+U", row, shifts() ? rank : 1);
    return;
  }
  std::vector<ScoreRow> after = Flatten(partition);
  if (row.value > old.value) {
    Emit("-U", old, old_rank);
    for (int64_t i = old_rank; i < rank; ++i) {
      Emit("-U", before[i], i + 1);
      Emit("+U", after[i - 1], i);
    }
    return Emit("+U", row, rank);
  }
  for (int64_t i = rank; i <= old_rank; ++i) {
    if (i < old_rank) Emit("-U", before[i - 1], i);
    if (i == rank) Emit("-U", old, old_rank);
    Emit("+U", after[i - 1], i);
  }
  if (old_rank > options_.end) Trim(partition);
}

}  // namespace millrace
