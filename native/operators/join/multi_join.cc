// Flink descends through the inputs once for each row. Here each input is a level that gathers a
// batch of paths, which have a row of each earlier input, and extends them all by its own rows.
// Paths keep their order, so the results are in the order of that descent.
#include "operators/join/multi_join.h"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

#include "core/pick.h"
#include "operators/join/multi_join_side.h"

namespace millrace {
namespace {

// For each input, its row in each path. nullptr is a row of NULLs.
using PathRows = std::vector<std::vector<const char*>>;

class PathDecoder {
 public:
  // `demand` is on the row of all their fields.
  PathDecoder(std::span<const MultiJoinInput> inputs, const Demand& demand) {
    for (const MultiJoinInput& input : inputs) {
      Part& part = parts_.emplace_back(Part{&input.side.row_type, Demand::Nothing()});
      for (size_t field = 0; field < part.type->children.size(); ++field) {
        part.demand.Add(Demand::OfField(field, demand.field(width_++)));
      }
    }
  }

  Batch Decode(const PathRows& rows, uint32_t size, Arena& arena) const {
    const std::span columns(arena.Allocate<Column>(width_), width_);
    auto next = columns.begin();
    for (size_t i = 0; i < parts_.size(); ++i) {
      const auto fields =
          DecodeRows(*parts_[i].type, {rows[i].data(), size}, parts_[i].demand, arena);
      next = std::ranges::copy(fields, next).out;
    }
    return Batch::Of(columns, size);
  }

 private:
  struct Part {
    const Type* type;
    Demand demand;
  };

  std::vector<Part> parts_;
  size_t width_ = 0;
};

struct Paths {
  Paths(size_t length, uint32_t capacity)
      : rows(length, std::vector<const char*>(capacity)), causes(capacity), kinds(capacity) {}

  bool full() const { return size == causes.size(); }

  PathRows rows;
  std::vector<uint32_t> causes;  // Rows of the input batch.
  std::vector<RowKind> kinds;
  uint32_t size = 0;
};

Demand DemandOfFields(std::span<const int> fields) {
  Demand demand = Demand::Nothing();
  for (const int field : fields) demand.Add(Demand::OfField(field));
  return demand;
}

Demand DemandOfCondition(const MultiJoinInput& input) {
  return input.condition ? input.condition->input_demand() : Demand::Nothing();
}

struct Level {
  Level(std::span<const MultiJoinInput> inputs, size_t depth, uint32_t capacity)
      : key_type(inputs[depth].side.row_type.Project(inputs[depth].common_key)),
        key_decoder(inputs.first(depth), DemandOfFields(inputs[depth].earlier_key)),
        pair_decoder(inputs.first(depth + 1), DemandOfCondition(inputs[depth])),
        matches(capacity),
        pair_rows(depth + 1, std::vector<const char*>(capacity)),
        pair_paths(capacity) {}

  const Type key_type;
  const PathDecoder key_decoder;
  const PathDecoder pair_decoder;
  std::unique_ptr<MultiJoinSide> side;
  std::span<KeyEntry*> maps;  // For each row of the input batch.

  std::vector<uint32_t> matches;  // Of each path, among the stored rows.
  uint32_t settled = 0;           // The paths before this one have been extended in full.
  Arena arena;

  // Paths with a row of this level each, whose condition is yet to be tested.
  PathRows pair_rows;
  std::vector<uint32_t> pair_paths;
  uint32_t pair_count = 0;
  Arena pair_arena;
};

class MultiJoin final : public Operator {
 public:
  MultiJoin(std::vector<MultiJoinInput> inputs, const Demand& demand, uint32_t batch_size)
      : inputs_(std::move(inputs)), result_decoder_(inputs_, demand) {
    for (size_t depth = 0; depth <= inputs_.size(); ++depth) {
      paths_.emplace_back(depth, batch_size);
      if (depth == inputs_.size()) break;
      levels_.push_back(std::make_unique<Level>(inputs_, depth, batch_size));
    }
  }

  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    for (size_t i = 0; i < inputs_.size(); ++i) {
      levels_[i]->side = std::make_unique<MultiJoinSide>(inputs_[i].side, levels_[0]->key_type,
                                                         static_cast<int>(i), state);
    }
  }

  void Process(int input, const Batch& batch, Output& out) override {
    arena_.Reset();
    const MultiJoinInput& spec = inputs_[input];
    Level& own = *levels_[input];
    const auto keys =
        EncodeKeys(own.key_type, batch.Project(spec.common_key, arena_), batch.size, arena_);
    const auto rows =
        EncodeRows(spec.side.row_type, batch.fields(), batch.size, RowForm::kStored, arena_);
    Pass pass{out, static_cast<size_t>(input), own.side->Prepare(batch, keys, rows, arena_)};
    for (const auto& level : levels_) {
      level->maps =
          level.get() == &own ? pass.changes.stored.maps : level->side->Find(keys, arena_);
    }
    for (uint32_t row = 0; row < batch.size; ++row) Add(0, row, batch.kind(row), pass);
    Drain(0, pass);
    own.side->ApplyBefore(batch.size, pass.changes);
    state_->EndBatch();
  }

 private:
  // The work on one input batch.
  struct Pass {
    Output& out;
    const size_t input;
    MultiJoinSide::Changes changes;
  };

  static constexpr uint32_t kFirstCountedRows = 8;

  // Completes a path whose rows are in place.
  void Add(size_t depth, uint32_t cause, RowKind kind, Pass& pass) {
    Paths& paths = paths_[depth];
    paths.causes[paths.size] = cause;
    paths.kinds[paths.size++] = kind;
    if (paths.full()) Advance(depth, pass);
  }

  void Extend(size_t depth, uint32_t path, const char* row, RowKind kind, Pass& pass) {
    const Paths& from = paths_[depth];
    Paths& to = paths_[depth + 1];
    for (size_t i = 0; i < depth; ++i) to.rows[i][to.size] = from.rows[i][path];
    to.rows[depth][to.size] = row;
    Add(depth + 1, from.causes[path], kind, pass);
  }

  // Leaves no path at this depth or below.
  void Drain(size_t depth, Pass& pass) {
    for (; depth < paths_.size(); ++depth) Advance(depth, pass);
  }

  void Advance(size_t depth, Pass& pass) {
    Paths& paths = paths_[depth];
    if (paths.size == 0) return;
    if (++rounds_ == 0) pass.out.host().CheckCancelled();
    if (depth < levels_.size()) {
      Join(depth, pass);
    } else {
      result_arena_.Reset();
      Batch results = result_decoder_.Decode(paths.rows, paths.size, result_arena_);
      const auto inserts =
          std::count(paths.kinds.data(), paths.kinds.data() + paths.size, RowKind::kInsert);
      if (inserts != paths.size) results.kinds = paths.kinds.data();
      pass.out.Emit(results);
    }
    paths.size = 0;
  }

  void Join(size_t depth, Pass& pass) {
    Level& level = *levels_[depth];
    const Paths& paths = paths_[depth];
    const bool is_own = depth == pass.input;
    const bool reads_state = !is_own || inputs_[depth].is_left_join;
    const std::span<const Key> keys = reads_state ? JoinKeys(depth) : std::span<Key>();
    std::fill_n(level.matches.begin(), paths.size, 0);
    level.settled = 0;
    for (uint32_t path = 0; path < paths.size; ++path) {
      const uint32_t cause = paths.causes[path];
      if (!is_own) {
        ForEachStored(depth, cause, keys[path], pass, [&](const char* row) {
          Pair(depth, path, row, pass);
          return true;
        });
        continue;
      }
      if (reads_state) CountMatches(depth, path, keys[path], pass);
      Pair(depth, path, pass.changes.rows[cause].data(), pass);
    }
    TestPairs(depth, pass);
    SettleBefore(depth, paths.size, pass);
  }

  std::span<const Key> JoinKeys(size_t depth) {
    Level& level = *levels_[depth];
    const Paths& paths = paths_[depth];
    level.arena.Reset();
    const Batch earlier = level.key_decoder.Decode(paths.rows, paths.size, level.arena);
    const auto keys = level.side->EncodeJoinKeys(
        earlier.Project(inputs_[depth].earlier_key, level.arena), paths.size, level.arena);
    level.side->Prefetch(Pick(level.maps, {paths.causes.data(), paths.size}, level.arena), keys);
    return keys;
  }

  template <typename Visit>
  void ForEachStored(size_t depth, uint32_t cause, const Key& key, Pass& pass, Visit visit) {
    Level& level = *levels_[depth];
    level.side->ForEach(level.maps[cause], key, pass.out.host(), visit, [&] {
      TestPairs(depth, pass);
      Drain(depth + 1, pass);
    });
  }

  // On the right of a left join, a row needs to know whether it is a path's first match or its
  // last.
  void CountMatches(size_t depth, uint32_t path, const Key& key, Pass& pass) {
    Level& level = *levels_[depth];
    const uint32_t cause = paths_[depth].causes[path];
    const uint32_t enough = IsAccumulate(paths_[depth].kinds[path]) ? 1 : 2;
    level.side->ApplyBefore(cause, pass.changes);
    uint64_t paired = 0;
    uint64_t next_test = kFirstCountedRows;
    ForEachStored(depth, cause, key, pass, [&](const char* row) {
      Pair(depth, path, row, pass);
      if (++paired == next_test) {
        TestPairs(depth, pass);
        next_test *= 2;
      }
      return level.matches[path] < enough;
    });
  }

  void Pair(size_t depth, uint32_t path, const char* row, Pass& pass) {
    Level& level = *levels_[depth];
    const uint32_t pair = level.pair_count++;
    for (size_t i = 0; i < depth; ++i) level.pair_rows[i][pair] = paths_[depth].rows[i][path];
    level.pair_rows[depth][pair] = row;
    level.pair_paths[pair] = path;
    if (level.pair_count == level.pair_paths.size()) TestPairs(depth, pass);
  }

  void TestPairs(size_t depth, Pass& pass) {
    Level& level = *levels_[depth];
    const uint32_t count = std::exchange(level.pair_count, 0);
    if (count == 0) return;
    if (++rounds_ == 0) pass.out.host().CheckCancelled();
    Evaluation tested{AllRows(count), {}, count, nullptr};
    if (std::optional<Evaluator>& condition = inputs_[depth].condition) {
      level.pair_arena.Reset();
      tested =
          condition->Evaluate(level.pair_decoder.Decode(level.pair_rows, count, level.pair_arena),
                              pass.out.host(), level.pair_arena);
    }
    for (const uint32_t pair : tested.rows) {
      Match(depth, level.pair_paths[pair], level.pair_rows[depth][pair], pass);
    }
    if (!tested.failure) return;
    SettleBefore(depth, level.pair_paths[tested.end], pass);
    Drain(depth + 1, pass);
    tested.RethrowFailure();
  }

  void Match(size_t depth, uint32_t path, const char* row, Pass& pass) {
    uint32_t& matches = levels_[depth]->matches[path];
    const RowKind kind = paths_[depth].kinds[path];
    if (depth != pass.input) {
      SettleBefore(depth, path, pass);
      matches = 1;
      Extend(depth, path, row, kind, pass);
    } else if (row != pass.changes.rows[paths_[depth].causes[path]].data()) {
      ++matches;
    } else {
      const bool adds = IsAccumulate(kind);
      const bool flips = inputs_[depth].is_left_join && matches == (adds ? 0 : 1);
      if (flips && adds) Extend(depth, path, nullptr, RowKind::kDelete, pass);
      Extend(depth, path, row, kind, pass);
      if (flips && !adds) Extend(depth, path, nullptr, RowKind::kInsert, pass);
    }
  }

  // Pads the paths that turned out to have no match.
  void SettleBefore(size_t depth, uint32_t end, Pass& pass) {
    if (depth == pass.input || !inputs_[depth].is_left_join) return;
    Level& level = *levels_[depth];
    for (uint32_t& path = level.settled; path < end; ++path) {
      if (level.matches[path] == 0) Extend(depth, path, nullptr, paths_[depth].kinds[path], pass);
    }
  }

  std::vector<MultiJoinInput> inputs_;
  const PathDecoder result_decoder_;
  std::vector<std::unique_ptr<Level>> levels_;
  std::vector<Paths> paths_;  // Those that wait at each level, and then the results.
  StateRegistry* state_ = nullptr;
  Arena arena_;
  Arena result_arena_;
  uint8_t rounds_ = 0;
};

}  // namespace

std::unique_ptr<Operator> MakeMultiJoin(std::vector<MultiJoinInput> inputs, const Demand& demand,
                                        uint32_t batch_size) {
  return std::make_unique<MultiJoin>(std::move(inputs), demand, batch_size);
}

}  // namespace millrace
