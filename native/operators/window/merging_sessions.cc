#include <algorithm>
#include <utility>
#include <vector>

#include "core/errors.h"
#include "core/pick.h"
#include "functions/wrapping.h"
#include "operators/numbering.h"
#include "operators/window/session_format.h"
#include "operators/window/sessions.h"

namespace millrace {
namespace {

// Where TimeWindow.hashCode puts a window in a small java.util.HashSet.
uint32_t JavaBucket(int64_t start, int64_t end) {
  const uint32_t odd = static_cast<uint32_t>(end) * 2 + 1;
  uint32_t inverse = odd * odd * odd;
  for (int step = 0; step < 3; ++step) inverse *= 2 - odd * inverse;
  const uint32_t hash = static_cast<uint32_t>(start) + inverse;
  return (hash ^ (hash >> 16)) % 16;
}

std::string_view ViewOf(const uint64_t& map_key) {
  return {reinterpret_cast<const char*>(&map_key), sizeof(map_key)};
}

class MergingSessions final : public Sessions {
 public:
  explicit MergingSessions(SessionSpec spec) : Sessions(std::move(spec)) {}

  PlacedRows Place(const Batch& batch, std::span<const Key> keys, int64_t watermark, Host& host,
                   Arena& arena) override {
    const int64_t now = spec().windows.is_event_time() ? 0 : host.Now();
    const std::span<int64_t> times = spec().windows.WallTimes(batch, now, arena);
    progress_ = spec().heeds_watermark ? watermark : now;
    const std::span<KeyEntry*> maps = table_->Probe(keys, {}, arena);
    const Numbering numbering = Numbering::Of(maps, arena);
    cursors_.clear();
    for (const uint32_t row : numbering.first_rows) cursors_.push_back({keys[row], maps[row]});

    auto* rows = arena.Allocate<uint32_t>(batch.size);
    auto* homes = arena.Allocate<int64_t>(batch.size);
    auto* absorbed = arena.Allocate<int64_t>(batch.size);
    auto* merge_counts = arena.Allocate<uint32_t>(batch.size);
    size_t count = 0;
    bool has_merges = false;
    for (uint32_t row = 0; row < batch.size; ++row) {
      Cursor& cursor = cursors_[numbering.numbers[row]];
      const auto joined = Add(cursor, {times[row], WrappingAdd(times[row], spec().windows.size)});
      if (!joined) continue;
      if (joined->absorbed != joined->home) {
        ++cursor.merge_count;
        has_merges = true;
      }
      rows[count] = row;
      homes[count] = joined->home;
      absorbed[count] = joined->absorbed;
      merge_counts[count++] = cursor.merge_count;
    }
    for (const Cursor& cursor : cursors_) {
      if (cursor.untimed) SetTimer(cursor.key, *cursor.untimed);
    }
    const Selection kept(rows, count);
    return {kept,
            {Pick(keys, kept, arena), {homes, count}},
            {absorbed, count},
            {merge_counts, has_merges ? count : 0}};
  }

 private:
  // One key of the batch.
  struct Cursor {
    Key key;
    KeyEntry* map;
    // The session that changed last. It gets its timer when it has stopped growing.
    std::optional<Window> untimed = std::nullopt;
    uint32_t merge_count = 0;
  };
  struct Session {
    Member* member;
    Window window;
    int64_t home;
  };
  struct Joined {
    int64_t home;
    int64_t absorbed;
  };

  NamespaceForm DeclareWindows(StateRegistry& state, const Type& key) override {
    const Type time = Type::Of(TypeId::kBigInt);
    table_ =
        &state.AddSortedMapTable({.name = std::string(kStateName),
                                  .kind = FlinkStateKind::kMap,
                                  .key = key,
                                  .map_key = time,
                                  .value = Type::Row({time, time}),
                                  .shape = {.fixed_size = sizeof(SessionValue)},
                                  .encoding = "descending start -> end, home",
                                  .mirror = {.map_key = Serializer::TimeWindow(),
                                             .value = Serializer::TimeWindow(),
                                             .mapping = std::string(kSessionsMapping),
                                             .arguments = std::to_string(spec().windows.size)}});
    return {NamespaceForm::Kind::kTimeWindow, spec().windows.size};
  }

  Session Read(Member* member) const {
    const auto value = Load<SessionValue>(table_->Read(member));
    return {member, {SessionStart(member->key()), value.end}, value.home};
  }

  // Leaves in `near_` the sessions that touch `own`, the later first. As none is shorter than it,
  // there are at most two.
  void FindTouching(KeyEntry* map, Window own) {
    near_.clear();
    Member* latest = table_->First(map);
    if (latest == nullptr) return;
    if (SessionStart(latest->key()) <= own.start) {
      near_.push_back(latest);
    } else {
      table_->ReadFrom(map, std::string(ViewOf(SessionKey(own.end))), 2, near_);
    }
    while (!near_.empty() && Read(near_.back()).window.end < own.start) near_.pop_back();
  }

  // Gives nothing for a late row.
  std::optional<Joined> Add(Cursor& cursor, Window own) {
    FindTouching(cursor.map, own);
    if (near_.empty()) {
      if (spec().heeds_watermark && spec().windows.HasFired(own.end, progress_)) {
        return std::nullopt;
      }
      Write(cursor, {nullptr, own, own.end});
      return Joined{own.end, own.end};
    }
    const Session later = Read(near_.front());
    const Session earlier = Read(near_.back());
    const Window window{std::min(own.start, earlier.window.start),
                        std::max(own.end, later.window.end)};
    if (window == later.window) return Joined{later.home, later.home};
    if (spec().windows.HasFired(window.end, progress_)) {
      throw UserError("java.lang.UnsupportedOperationException",
                      "A session cannot grow after its time has passed.");
    }

    Joined joined{earlier.home, later.home};
    if (near_.size() == 2) {
      if (spec().merge_order_shows && JavaBucket(later.window.start, later.window.end) <=
                                          JavaBucket(earlier.window.start, earlier.window.end)) {
        std::swap(joined.home, joined.absorbed);
      }
      Untime(cursor, later.window);
      table_->Remove(cursor.map, later.member);
    }
    Untime(cursor, earlier.window);
    const bool keeps_start = window.start == earlier.window.start;
    if (!keeps_start) table_->Remove(cursor.map, earlier.member);
    Write(cursor, {keeps_start ? earlier.member : nullptr, window, joined.home});
    return joined;
  }

  void Untime(Cursor& cursor, Window window) {
    if (cursor.untimed == window) {
      cursor.untimed.reset();
    } else {
      DeleteTimer(cursor.key, window);
    }
  }

  // A session without a member gets one.
  void Write(Cursor& cursor, Session session) {
    if (session.member == nullptr) {
      session.member =
          table_->AddToReplace(cursor.map, Key::Of(ViewOf(SessionKey(session.window.start))));
    }
    Store(table_->Write(cursor.map, session.member),
          SessionValue{session.window.end, session.home});
    if (cursor.untimed) SetTimer(cursor.key, *cursor.untimed);
    cursor.untimed = session.window;
  }

  ClosedSessions Close(std::span<const Key> /*timer_keys*/, std::span<const Key> keys,
                       std::span<const int64_t> starts, std::span<const int64_t> ends,
                       Arena& arena) override {
    const size_t count = keys.size();
    auto* words = arena.Allocate<uint64_t>(count);
    auto* map_keys = arena.Allocate<Key>(count);
    for (size_t i = 0; i < count; ++i) {
      words[i] = SessionKey(starts[i]);
      map_keys[i] = Key::Of(ViewOf(words[i]));
    }
    const std::span<KeyEntry*> maps = table_->Probe(keys, {}, arena);
    table_->Prefetch(maps, {map_keys, count});
    auto* homes = arena.Allocate<int64_t>(count);
    for (size_t i = 0; i < count; ++i) {
      Member* member = table_->Get(maps[i], map_keys[i]);
      MILLRACE_CHECK(member != nullptr, "a timer has no session");
      homes[i] = Read(member).home;
      table_->Remove(maps[i], member);
    }
    return {{keys, {homes, count}}, starts, ends};
  }

  SortedMapTable* table_ = nullptr;
  int64_t progress_ = 0;  // The watermark or the clock.
  std::vector<Cursor> cursors_;
  std::vector<Member*> near_;
};

}  // namespace

std::unique_ptr<Sessions> MakeMergingSessions(SessionSpec spec) {
  return std::make_unique<MergingSessions>(std::move(spec));
}

}  // namespace millrace
