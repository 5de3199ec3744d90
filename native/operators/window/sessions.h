// Each key's open SESSION windows, and their timers.
// Flink counterparts: MergingWindowSet and MergingWindowProcessFunction.
// What a session has gathered is stored at its home: the window of one of its rows, which stays
// while the session grows.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "operators/aggregate/accumulator_set.h"
#include "operators/timed/firing.h"
#include "operators/window/slicing.h"

namespace millrace {

struct SessionSpec {
  Slicing windows;      // Their size is the gap.
  int start_field = 0;  // If the rows name their windows.
  // Flink's WindowAggregate compares a session with the watermark even if the clock has cut it.
  bool heeds_watermark = true;
  // Whether it shows which of two sessions is merged into the other.
  bool merge_order_shows = true;
  std::string timer_service = "window-timers";
  uint32_t batch_size = 1024;
};

// The rows of a batch that are not late. All other members are of those.
struct PlacedRows {
  Selection rows;
  Places homes;
  // The home that is merged into the row's just before it arrives, or the row's own.
  std::span<const int64_t> absorbed;
  // How many merges the row's key has had in this batch by then. Empty if no key has had any.
  std::span<const uint32_t> merge_counts = {};
};

struct ClosedSessions {
  Places homes;  // Each key starts with the key's row.
  std::span<const int64_t> starts;
  std::span<const int64_t> ends;
};

class Sessions {
 public:
  virtual ~Sessions() = default;

  // The namespaces of the tables that are declared after this are homes.
  void Declare(StateRegistry& state, const Type& key);

  // Puts each row into its session.
  virtual PlacedRows Place(const Batch& batch, std::span<const Key> keys, int64_t watermark,
                           Host& host, Arena& arena) = 0;

  std::optional<int64_t> NextClockTime() const {
    return spec_.windows.is_event_time() ? std::nullopt : timers_->NextTime();
  }
  // Ends the sessions that are due at `time`, and shows them some at a time. Before each call it
  // resets `arena`, and after it ends the state's batch.
  void CloseUpTo(int64_t time, Host& host, Arena& arena,
                 const std::function<void(const ClosedSessions&)>& take);

 protected:
  struct Window {
    bool operator==(const Window&) const = default;

    int64_t start;
    int64_t end;
  };

  static constexpr std::string_view kStateName = "session-window-mapping";

  explicit Sessions(SessionSpec spec) : spec_(std::move(spec)) {}

  const SessionSpec& spec() const { return spec_; }
  // The key of a timer. It is valid until the next call.
  Key WithStart(const Key& key, int64_t start);
  void SetTimer(const Key& key, Window window);
  void DeleteTimer(const Key& key, Window window);

 private:
  // Returns the form of homes.
  virtual NamespaceForm DeclareWindows(StateRegistry& state, const Type& key) = 0;
  // Removes the windows of these timers.
  virtual ClosedSessions Close(std::span<const Key> timer_keys, std::span<const Key> keys,
                               std::span<const int64_t> starts, std::span<const int64_t> ends,
                               Arena& arena) = 0;

  const SessionSpec spec_;
  StateRegistry* state_ = nullptr;
  TimerTable* timers_ = nullptr;
  std::string timer_key_;
};

// Rows of one key that lie within the gap of each other share a session.
std::unique_ptr<Sessions> MakeMergingSessions(SessionSpec spec);
// A table function has put each row's session into its fields.
std::unique_ptr<Sessions> MakeNamedSessions(SessionSpec spec);

}  // namespace millrace
