// The ids of one partition's rows, in the order of their sort keys and then of their arrival. Rows
// whose sort keys tie are peers. Flink counterpart: the value of "sortedListState".
//
// Stored, each run of peers is: key_size:u32 count:u32, the sort key, and `count` ids of 8 bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "operators/rank/sort_order.h"

namespace millrace {

inline constexpr std::string_view kOrderedIdsMapping = "ordered ids";

// It points to the sort keys that it is given.
class OrderedIds {
 public:
  void Unpack(std::string_view packed);
  void Pack(std::string& to) const;

  size_t size() const { return entries_.size(); }
  int64_t id(size_t position) const { return entries_[position].id; }
  std::string_view sort_key(size_t position) const { return entries_[position].sort_key; }

  // The first position whose sort key does not come before this one.
  size_t Find(std::string_view sort_key, const SortOrder& order) const;
  // The position after the last peer of the row at `position`.
  size_t EndOfPeers(size_t position) const;

  // Adds a row at `end`. Those from `first` to there become its peers, and take its sort key.
  void Insert(size_t first, size_t end, int64_t id, std::string_view sort_key);
  void Append(int64_t id, std::string_view sort_key) { entries_.push_back({id, sort_key}); }
  void Erase(size_t position) { entries_.erase(entries_.begin() + position); }

 private:
  // Peers, and only they, have their sort key at one address.
  struct Entry {
    int64_t id;
    std::string_view sort_key;
  };

  std::vector<Entry> entries_;
};

}  // namespace millrace
