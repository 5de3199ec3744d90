// Naive models of Flink's Top-N functions, over rows (key, value, tag) that are ordered by value.
// They hold every partition in plain containers, and search those from the start.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace millrace {

struct ScoreRow {
  bool operator==(const ScoreRow&) const = default;
  std::string ToString() const;

  int key = 0;
  int value = 0;
  int tag = 0;
  bool is_insertion = true;  // Of the object that Flink's state holds.
};

class TopNModel {
 public:
  struct Options {
    int64_t start = 1;
    int64_t end = 1;
    bool numbered = false;
    bool update_before = true;
    int64_t ttl = 0;
  };

  explicit TopNModel(Options options) : options_(options) {}

  void set_time(int64_t now) { now_ = now; }
  // A restore, which empties Flink's caches.
  void ForgetCaches();
  // What was emitted since the last call, as in text_rows.h.
  std::vector<std::string> Take();

  // RetractableTopNFunction. These throw std::out_of_range where it fails.
  void Accumulate(ScoreRow row);
  void Retract(const ScoreRow& row);
  // AppendOnlyTopNFunction.
  void Append(ScoreRow row);
  // UpdatableTopNFunction, with the tag as the row key. Requires: no TTL.
  void Upsert(ScoreRow row);

 private:
  struct List {
    std::vector<ScoreRow> rows;
    int64_t written = 0;
  };
  struct Partition {
    std::map<int, int64_t> counts;
    std::map<int, List> lists;
    int64_t written = INT32_MIN;  // Or when it was cached.
  };

  bool shifts() const { return options_.numbered || options_.start > 1; }
  bool IsExpired(int64_t written) const {
    return options_.ttl != 0 && written + options_.ttl <= now_;
  }
  void Emit(const std::string& kind, ScoreRow& row, int64_t rank);

  Partition& Touch(int key);
  // The list for a count. If it is gone, so is the count.
  List* Visit(Partition& partition, int value);
  // Appends to `rows` those after `value`, while they are fewer than `wanted`.
  void Gather(Partition& partition, int value, int64_t wanted, std::vector<ScoreRow*>& rows);
  ScoreRow* Skip(Partition& partition, int value, int64_t skip, bool visits_all);
  void EmitRemoval(Partition& partition, const ScoreRow& row, int64_t before);

  static std::vector<ScoreRow> Flatten(const Partition& partition);
  bool Admits(const Partition& partition, const ScoreRow& row) const;
  // Returns the row's rank.
  int64_t Put(Partition& partition, const ScoreRow& row);
  void Admit(Partition& partition, ScoreRow row, bool skips_itself);
  void Trim(Partition& partition) const;

  const Options options_;
  int64_t now_ = 0;
  std::map<int, Partition> partitions_;
  std::vector<std::string> lines_;
};

}  // namespace millrace
