// Each call becomes a list of commands, which go to the JVM as the rows of a batch. Between calls
// the groups and the held accumulators are Java objects.
#include "operators/aggregate/jvm_accumulators.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "core/errors.h"
#include "core/row_codec.h"
#include "operators/aggregate/trace_limit.h"

namespace millrace {
namespace {

// In the order of AccumulatorCommands.Verb, which says what each does.
enum class Verb : uint8_t {
  kStartHeld,
  kStartStored,
  kLoadHeld,
  kLoadStored,
  kAccumulate,
  kRetract,
  kMergeHeld,
  kMergeStored,
  kMergePartial,
  kMergeIncrement,
  kClearViews,
  kRelease,
  kHold,
  kStore,
  kResult,
  kRowCount,
  kPartial,
};

struct Answers {
  std::span<int64_t> numbers;
  std::span<std::string_view> rows;
};

// A held row is only the number that the JVM knows its accumulator by.
uint32_t HeldNumber(const char* row) { return Load<uint32_t>(row); }

class JvmAccumulators final : public AccumulatorSet {
 public:
  JvmAccumulators(Type row, JvmAccumulatorTypes types, std::vector<OpaqueStateSpec> views)
      : row_(std::move(row)), types_(std::move(types)), views_(std::move(views)) {}

  void DeclareViews(StateRegistry& state, const Type& key, bool has_namespace,
                    int64_t ttl) override {
    states_.Declare(state, views_, key, ttl, has_namespace);
  }

  void Open(Host& host) override { host_ = &host; }

  void Start(uint32_t group_count, const Places* places, Arena& arena) override {
    arena_ = &arena;
    is_stored_ = places != nullptr;
    place_count_ = is_stored_ ? group_count : 0;
    states_.SetPlaces(0, is_stored_ ? *places : Places());
    Add(is_stored_ ? Verb::kStartStored : Verb::kStartHeld, group_count);
  }

  void Load(std::span<const char* const> rows, Selection groups, Arena& scratch) override {
    if (!is_stored_) {
      for (size_t i = 0; i < rows.size(); ++i) Add(Verb::kLoadHeld, groups[i], HeldNumber(rows[i]));
      return;
    }
    const std::span<std::string_view> sized = WithSizes(rows, scratch);
    for (size_t i = 0; i < rows.size(); ++i) Add(Verb::kLoadStored, groups[i], 0, sized[i]);
    Run(scratch);
  }

  void Merge(const Merging& merging, Arena& scratch) override {
    using Kind = Merging::Kind;
    if (merging.kind != Kind::kHeld && !views_.empty()) {
      states_.SetPlaces(place_count_, merging.places);
    }
    const auto stored = merging.kind == Kind::kStored ? WithSizes(merging.rows, scratch)
                                                      : std::span<std::string_view>();
    for (uint32_t i = 0; i < merging.rows.size(); ++i) {
      const uint32_t group = merging.groups[i];
      if (merging.kind == Kind::kStored) {
        Add(Verb::kMergeStored, group, place_count_ + i, stored[i]);
      } else if (merging.kind == Kind::kHeld) {
        Add(Verb::kMergeHeld, group, HeldNumber(merging.rows[i]));
      } else {
        Add(Verb::kMergeIncrement, group, place_count_ + i, {merging.rows[i], 4});
      }
    }
    Run(scratch);
  }

  void MergePartials(const Column* fields, Selection groups) override {
    const auto rows = EncodeInput(types_.partial, fields, groups.size(), *arena_);
    for (size_t i = 0; i < groups.size(); ++i) Add(Verb::kMergePartial, groups[i], 0, rows[i]);
    Run(*arena_);
  }

  std::span<Column> Update(const GroupedRows& rows, const ResultTrace* trace,
                           Arena& arena) override {
    MILLRACE_CHECK(trace == nullptr || trace->previous == nullptr, "the JVM traces no changes");
    const auto size = static_cast<uint32_t>(rows.groups.size());
    const auto inputs = EncodeInput(types_.input, rows.columns, size, arena);
    const Selection traced = trace != nullptr ? trace->wanted.value_or(AllRows(size)) : Selection();
    auto wanted = traced.begin();
    auto last = rows.last_rows.begin();
    for (uint32_t row = 0; row < size; ++row) {
      const uint32_t group = rows.groups[row];
      if (rows.signs[row] != 0) {
        Add(rows.signs[row] > 0 ? Verb::kAccumulate : Verb::kRetract, group, 0, inputs[row]);
      }
      for (; wanted != traced.end() && *wanted == row; ++wanted) Add(Verb::kResult, group);
      for (; last != rows.last_rows.end() && *last == row; ++last) Add(Verb::kClearViews, group);
    }
    const Answers answers = Run(arena);
    if (trace == nullptr) return {};

    const std::span results(arena.AllocateZeroed<const char*>(size), size);
    size_t longest = 1;
    for (size_t i = 0; i < traced.size(); ++i) {
      results[traced[i]] = answers.rows[i].data();
      longest = std::max(longest, answers.rows[i].size());
    }
    trace_limit_.Adapt(longest);
    return DecodeRows(types_.results, results, Demand::Everything(), arena);
  }

  size_t most_traced_rows() const override { return trace_limit_.rows(); }

  std::span<std::string_view> Encode(Selection groups, Arena& arena) override {
    const Answers answers = Ask(is_stored_ ? Verb::kStore : Verb::kHold, groups, arena);
    if (is_stored_) return answers.rows;
    for (size_t i = 0; i < groups.size(); ++i) {
      answers.rows[i] = {reinterpret_cast<const char*>(&answers.numbers[i]), 8};
    }
    return answers.rows;
  }

  void Results(Selection groups, Column* results, Arena& arena) override {
    const Answers answers = Ask(Verb::kResult, groups, arena);
    std::ranges::copy(Decode(types_.results, answers, arena), results);
    changes_ = answers.numbers.data();
  }

  const int64_t* ResultChanges() const override { return changes_; }

  const int64_t* RowCounts(Selection groups, Arena& arena) override {
    return Ask(Verb::kRowCount, groups, arena).numbers.data();
  }

  std::span<Column> Partials(std::span<const char* const> held, Arena& arena) override {
    for (const char* row : held) Add(Verb::kPartial, 0, HeldNumber(row));
    return Decode(types_.partial, Run(arena), arena);
  }

  std::span<Column> Increments(Selection groups, Arena& arena) override {
    return Decode(row_, Ask(Verb::kStore, groups, arena), arena);
  }

  void ClearViews(Places places, Arena& /*arena*/) override {
    if (views_.empty()) return;
    states_.SetPlaces(place_count_, places);
    for (uint32_t i = 0; i < places.keys.size(); ++i) states_.ClearAll(place_count_ + i);
  }

  size_t held_bytes() const override { return held_bytes_; }

  void ReleaseHeld() override {
    if (std::exchange(held_bytes_, 0) != 0) Add(Verb::kRelease, 0);
  }

 private:
  // Only the commands without bytes may wait for a later call.
  void Add(Verb verb, uint32_t group, uint32_t other = 0, std::string_view bytes = {}) {
    verbs_.push_back(static_cast<uint32_t>(verb));
    groups_.push_back(group);
    others_.push_back(other);
    bytes_.push_back(bytes);
    answer_count_ += verb >= Verb::kHold;
  }

  Answers Ask(Verb verb, Selection groups, Arena& arena) {
    for (const uint32_t group : groups) Add(verb, group);
    if (verb == Verb::kHold) ++held_bytes_;
    return Run(arena);
  }

  // The JVM stops early when its answers grow large.
  Answers Run(Arena& arena) {
    MILLRACE_CHECK(host_ != nullptr, "the accumulators are not open");
    const size_t count = std::exchange(answer_count_, 0);
    const Answers answers{{arena.Allocate<int64_t>(count), count},
                          {arena.Allocate<std::string_view>(count), count}};
    size_t answered = 0;
    for (size_t first = 0; first < verbs_.size();) {
      if (first != 0) host_->CheckCancelled();
      const std::array columns = {Column{.values = &verbs_[first], .layout = Layout::kBits32},
                                  Column{.values = &groups_[first], .layout = Layout::kBits32},
                                  Column{.values = &others_[first], .layout = Layout::kBits32},
                                  Column{.values = &bytes_[first], .layout = Layout::kBytes}};
      const auto size =
          static_cast<uint32_t>(std::min<size_t>(kMaxBatchRows, verbs_.size() - first));
      const AggregatedRows done = host_->CallAggregates(Batch::Of(columns, size), states_);
      if (done.row_count == 0) throw HostError();
      MILLRACE_CHECK(answered + done.changes.size <= count, "the JVM gave too many answers");
      for (uint32_t i = 0; i < done.changes.size; ++i, ++answered) {
        const std::string_view row = done.changes.columns[1].data<std::string_view>()[i];
        char* copy = arena.AllocateAligned(row.size());
        CopyBytes(copy, row.data(), row.size());
        answers.numbers[answered] = done.changes.columns[0].data<int64_t>()[i];
        answers.rows[answered] = {copy, row.size()};
      }
      first += done.row_count;
    }
    MILLRACE_CHECK(answered == count, "the JVM gave too few answers");
    const auto clear = [](auto&... lists) { (lists.clear(), ...); };
    clear(verbs_, groups_, others_, bytes_);
    return answers;
  }

  // What a held accumulator takes in is the best guess at its size.
  std::span<std::string_view> EncodeInput(const Type& type, const Column* columns, size_t size,
                                          Arena& arena) {
    const auto rows = EncodeRows(type, {columns, type.children.size()}, static_cast<uint32_t>(size),
                                 RowForm::kStored, arena);
    if (!is_stored_) {
      for (const std::string_view row : rows) held_bytes_ += row.size();
    }
    return rows;
  }

  std::span<std::string_view> WithSizes(std::span<const char* const> stored, Arena& arena) const {
    return EncodeRows(row_, DecodeRows(row_, stored, Demand::Everything(), arena),
                      static_cast<uint32_t>(stored.size()), RowForm::kStored, arena);
  }

  static std::span<Column> Decode(const Type& type, const Answers& answers, Arena& arena) {
    const std::span rows(arena.Allocate<const char*>(answers.rows.size()), answers.rows.size());
    for (size_t i = 0; i < rows.size(); ++i) rows[i] = answers.rows[i].data();
    return DecodeRows(type, rows, Demand::Everything(), arena);
  }

  const Type row_;
  const JvmAccumulatorTypes types_;
  const std::vector<OpaqueStateSpec> views_;
  OpaqueStates states_;
  Host* host_ = nullptr;

  Arena* arena_ = nullptr;
  bool is_stored_ = false;
  uint32_t place_count_ = 0;  // Of the groups. Other places follow theirs.
  size_t held_bytes_ = 0;     // Not 0 while the JVM holds any.
  TraceLimit trace_limit_;
  const int64_t* changes_ = nullptr;

  std::vector<uint32_t> verbs_;
  std::vector<uint32_t> groups_;
  std::vector<uint32_t> others_;
  std::vector<std::string_view> bytes_;
  size_t answer_count_ = 0;
};

}  // namespace

Accumulators MakeJvmAccumulators(AccumulatorLayout layout, JvmAccumulatorTypes types,
                                 std::vector<OpaqueStateSpec> views) {
  layout.result_count = types.results.children.size();
  layout.has_views = !views.empty();
  layout.is_in_jvm = true;
  for (Type& field : layout.row.children) {
    if (field.id == TypeId::kRaw) field.precision = std::numeric_limits<int>::max();
  }
  auto set = std::make_unique<JvmAccumulators>(layout.row, std::move(types), std::move(views));
  return {std::move(layout), std::move(set)};
}

}  // namespace millrace
