// The stored rows of one input of a regular join, by join key.
// Flink counterparts: JoinRecordStateViews and OuterJoinRecordStateViews, with their three layouts.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/batch.h"
#include "state/state_registry.h"

namespace millrace {

struct JoinSideSpec {
  bool KeyContains(std::span<const int> fields) const;

  Type row_type;
  std::vector<int> key_fields;
  // If there is one, a row replaces the stored row with the same values in these fields.
  std::optional<std::vector<int>> unique_key;
  // Each row is stored with its number of matches: Flink's numOfAssociations.
  bool counts_matches = false;
  int64_t ttl = 0;
};

// Pairs of a row of the input batch and a stored row of the other side.
struct Candidates {
  explicit Candidates(uint32_t capacity)
      : input_rows(capacity), stored_rows(capacity), handles(capacity) {}

  bool full() const { return size == input_rows.size(); }
  void Add(uint32_t input_row, const char* stored_row, void* handle) {
    input_rows[size] = input_row;
    stored_rows[size] = stored_row;
    handles[size++] = handle;
  }

  std::vector<uint32_t> input_rows;
  std::vector<const char*> stored_rows;
  std::vector<void*> handles;  // Copies of a row whose matches are counted share one.
  uint32_t size = 0;
};

class JoinSide {
 public:
  // A batch of this side's input.
  struct Changes {
    const Batch& batch;
    std::span<const Key> keys;
    std::span<const std::string_view> rows;
    const int32_t* matches;  // For each row, if the side counts them.
  };

  // How far the pairing of a batch has come.
  struct Cursor {
    uint32_t input_row = 0;
    MapWalk walk;                   // Over the rows that are stored for it.
    std::span<Member* const> page;  // What is left of the walk's page.
    uint32_t copy = 0;              // Of that page's first row.
  };

  static std::unique_ptr<JoinSide> Declare(const JoinSideSpec& spec, int input,
                                           StateRegistry& state);
  virtual ~JoinSide() = default;

  virtual void Apply(const Changes& changes, Arena& arena) = 0;

  // What is stored for each of the other input's keys, or nullptr.
  virtual std::span<KeyEntry*> Find(std::span<const Key> keys, Arena& arena) = 0;
  // Adds pairs in the order of the input rows, until there are no more or `pairs` is full. It also
  // stops, and returns true, where Shed is due.
  virtual bool Pair(std::span<KeyEntry* const> found, Cursor& cursor, Candidates& pairs) = 0;
  // Ends the life of the stored rows that were paired so far, to make room for more from disk.
  virtual void Shed() {}

  // Requires: the side counts matches.
  virtual int32_t Matches(const void* handle) const = 0;
  // `found` is the entry of the row's key.
  virtual void SetMatches(KeyEntry* found, void* handle, int32_t matches) = 0;
};

}  // namespace millrace
