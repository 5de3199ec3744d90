#include "operators/aggregate/jvm_group_aggregate.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/errors.h"
#include "core/row_codec.h"

namespace millrace {
namespace {

class JvmGroupAggregate final : public Operator {
 public:
  JvmGroupAggregate(GroupAggregateOptions options, std::vector<OpaqueStateSpec> specs)
      : options_(std::move(options)),
        key_type_(options_.input.Project(options_.grouping)),
        specs_(std::move(specs)) {}

  void DeclareState(StateRegistry& state) override {
    state_ = &state;
    states_.Declare(state, specs_, key_type_, options_.ttl);
  }

  // The JVM stops early when a call's results or writes grow large, as a hot key's COLLECT does.
  void Process(int /*input*/, const Batch& batch, Output& out) override {
    arena_.Reset();
    const std::span<Key> keys =
        EncodeKeys(key_type_, batch.Project(options_.grouping, arena_), batch.size, arena_);
    const std::span<std::string_view> rows =
        EncodeRows(options_.input, batch.fields(), batch.size, RowForm::kStored, arena_);
    for (uint32_t first = 0; first < batch.size;) {
      if (first != 0) out.host().CheckCancelled();
      call_arena_.Reset();
      const Batch rest = batch.Slice(first, batch.size - first, call_arena_);
      const std::span<uint32_t> groups = states_.Begin(keys.subspan(first), call_arena_);
      const std::array columns = {Column{.values = groups.data(), .layout = Layout::kBits32},
                                  Column{.values = &rows[first], .layout = Layout::kBytes}};
      Batch arguments = Batch::Of(columns, rest.size);
      arguments.kinds = rest.kinds;

      const AggregatedRows done = out.host().CallAggregates(arguments, states_);
      // One row's changes may overflow a batch. Calls without rows fetch the others.
      for (Batch changes = done.changes; changes.size != 0;
           changes = out.host().CallAggregates(Batch::Of(columns, 0), states_).changes) {
        Emit(rest, changes, out);
        out.host().CheckCancelled();
      }
      if (done.row_count == 0) throw HostError();
      state_->EndBatch();
      first += done.row_count;
    }
  }

 private:
  void Emit(const Batch& input, const Batch& changes, Output& out) {
    const size_t key_size = options_.grouping.size();
    const size_t arity = options_.output.children.size();
    for (uint32_t first = 0; first < changes.size; first += options_.batch_size) {
      output_arena_.Reset();
      Batch part =
          changes.Slice(first, std::min(options_.batch_size, changes.size - first), output_arena_);
      const Selection causes(part.columns[0].data<uint32_t>(), part.size);
      auto* columns = output_arena_.Allocate<Column>(arity);
      for (size_t i = 0; i < arity; ++i) {
        if (options_.demand.field(i).is_nothing()) {
          columns[i] = Column::Absent(options_.output.children[i], output_arena_);
        } else if (i < key_size) {
          columns[i] = input.columns[options_.grouping[i]].Gather(causes, output_arena_);
        } else {
          columns[i] = part.columns[1 + i - key_size];
        }
      }
      part.columns = columns;
      part.column_count = static_cast<uint32_t>(arity);
      part.timestamps = GatherTimestamps(input, causes, output_arena_);
      out.Emit(part);
    }
  }

  const GroupAggregateOptions options_;
  const Type key_type_;
  const std::vector<OpaqueStateSpec> specs_;
  StateRegistry* state_ = nullptr;
  OpaqueStates states_;
  Arena arena_;
  Arena call_arena_;
  Arena output_arena_;
};

}  // namespace

std::unique_ptr<Operator> MakeJvmGroupAggregate(GroupAggregateOptions options,
                                                std::vector<OpaqueStateSpec> states) {
  return std::make_unique<JvmGroupAggregate>(std::move(options), std::move(states));
}

}  // namespace millrace
