// Sorts as java.util.Arrays sorts objects. Flink's comparator never reports a tie, so the algorithm
// shows: in where it leaves the two zeros and NaNs, and in that a merge may give up on equal
// values.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "functions/collection/datums.h"

namespace millrace::collection {

// From this size on, runs are merged. Then the values must have an order, ties aside.
inline constexpr size_t kLeastMerged = 32;

// `compare` gives a negative number, zero or a positive one.
template <typename Compare>
class TimSort {
 public:
  TimSort(Compare compare, Arena& arena) : compare_(compare), spare_(arena) {}

  // False where Java throws because the comparator violates its contract.
  bool Sort(std::span<Datum> rest) {
    size_t shortest = rest.size();
    size_t odd = 0;
    for (; shortest >= kLeastMerged; shortest /= 2) odd |= shortest % 2;
    run_count_ = 0;
    patience_ = kWorthwhileStreak;
    while (!rest.empty()) {
      const Run run = runs_[run_count_++] = TakeRun(rest, shortest + odd);
      rest = rest.subspan(run.size());
      while (run_count_ > 1 && IsUnbalanced()) {
        if (!MergeAt(IsEarlierPairShorter() && IsTooFlat() ? 3 : 2)) return false;
      }
    }
    while (run_count_ > 1) {
      if (!MergeAt(IsEarlierPairShorter() ? 3 : 2)) return false;
    }
    return true;
  }

 private:
  using Run = std::span<Datum>;
  static constexpr ptrdiff_t kWorthwhileStreak = 7;

  // What remains of a run, in the direction of a merge.
  struct Source {
    const Datum* next;
    ptrdiff_t left;
    ptrdiff_t reserved;  // The merge ends when no more than this many are left.
  };

  bool Less(const Datum& a, const Datum& b) { return compare_(a, b) < 0; }

  // What ascends or descends at the start, extended to `shortest` by binary insertion.
  Run TakeRun(Run values, size_t shortest) {
    if (values.size() < 2) return values;
    const bool descends = Less(values[1], values[0]);
    size_t size = 2;
    while (size < values.size() && Less(values[size], values[size - 1]) == descends) ++size;
    if (descends) std::ranges::reverse(values.first(size));
    for (; size < std::min(shortest, values.size()); ++size) {
      const Datum value = values[size];
      size_t low = 0;
      for (size_t high = size; low < high;) {
        const size_t middle = (low + high) / 2;
        const bool before = Less(value, values[middle]);
        high = before ? middle : high;
        low = before ? low : middle + 1;
      }
      for (size_t at = size; at > low; --at) values[at] = values[at - 1];
      values[low] = value;
    }
    return values.first(size);
  }

  // Of the run at this place from the last, which is 1.
  size_t Length(size_t depth) const { return runs_[run_count_ - depth].size(); }
  bool IsTooFlat() const {
    return (run_count_ > 2 && Length(3) <= Length(2) + Length(1)) ||
           (run_count_ > 3 && Length(4) <= Length(3) + Length(2));
  }
  bool IsUnbalanced() const { return IsTooFlat() || Length(2) <= Length(1); }
  bool IsEarlierPairShorter() const { return run_count_ > 2 && Length(3) < Length(1); }

  bool MergeAt(size_t depth) {
    Run first = runs_[run_count_ - depth];
    Run second = runs_[run_count_ - depth + 1];
    runs_[run_count_ - depth] = {first.data(), first.size() + second.size()};
    if (depth == 3) runs_[run_count_ - 2] = runs_[run_count_ - 1];
    --run_count_;

    first = {std::ranges::partition_point(
                 first, [&](const Datum& value) { return !Less(second.front(), value); }),
             first.end()};
    if (first.empty()) return true;
    second = {second.begin(), std::ranges::partition_point(second, [&](const Datum& value) {
                return compare_(first.back(), value) > 0;
              })};
    return second.empty() || Merge(first, second);
  }

  // Goes backward if the first run is the longer. The shorter run's far end is taken to belong at
  // the far end of both, so the merge fails if a streak takes it sooner.
  bool Merge(Run first, Run second) {
    const bool backward = first.size() > second.size();
    const ptrdiff_t step = backward ? -1 : 1;
    const ptrdiff_t size = std::ssize(first) + std::ssize(second);
    spare_.Clear();
    // With a margin, as a pointer may move one step past either end.
    Datum* merged = spare_.Extend(size + 2) + 1;
    Datum* out = backward ? merged + size - 1 : merged;
    Source a{backward ? &first.back() : first.data(), std::ssize(first), backward ? 0 : 1};
    Source b{backward ? &second.back() : second.data(), std::ssize(second), backward ? 1 : 0};

    // Returns whether the merge goes on.
    const auto take = [&](Source& from, ptrdiff_t count) {
      for (; count > 0; --count, out += step) {
        *out = *from.next;
        if (--from.left > 0) from.next += step;
      }
      return a.left > a.reserved && b.left > b.reserved;
    };
    const auto leads_a = [&](const Datum& value) { return Less(*b.next, value) == backward; };
    const auto leads_b = [&](const Datum& value) {
      return (compare_(*a.next, value) > 0) != backward;
    };
    const auto streak = [step](const Source& from, const auto& leads) {
      ptrdiff_t count = 0;
      while (count < from.left && leads(from.next[count * step])) ++count;
      return count;
    };

    bool goes_on = take(backward ? a : b, 1);
    while (goes_on) {
      ptrdiff_t of_a = 0;
      ptrdiff_t of_b = 0;
      do {
        const bool from_a = leads_a(*a.next);
        of_a = from_a ? of_a + 1 : 0;
        of_b = from_a ? 0 : of_b + 1;
        goes_on = take(from_a ? a : b, 1);
      } while (goes_on && of_a + of_b < patience_);
      while (goes_on) {
        of_a = streak(a, leads_a);
        goes_on = take(a, of_a) && take(b, 1);
        if (!goes_on) break;
        of_b = streak(b, leads_b);
        goes_on = take(b, of_b) && take(a, 1);
        if (!goes_on) break;
        --patience_;
        if (std::max(of_a, of_b) >= kWorthwhileStreak) continue;
        patience_ = std::max<ptrdiff_t>(patience_, 0) + 2;
        break;
      }
    }
    patience_ = std::max<ptrdiff_t>(patience_, 1);

    Source& shorter = backward ? b : a;
    Source& longer = backward ? a : b;
    if (shorter.left == 0) return false;
    take(longer, longer.left);
    take(shorter, shorter.left);
    std::copy_n(merged, size, first.data());
    return true;
  }

  Compare compare_;
  DatumList spare_;
  // Their lengths grow at least as Fibonacci's numbers do.
  std::array<Run, 64> runs_;
  size_t run_count_ = 0;
  // A run that wins this often in a row makes the merge take whole streaks.
  ptrdiff_t patience_ = kWorthwhileStreak;
};

}  // namespace millrace::collection
