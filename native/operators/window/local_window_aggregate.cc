// The local phase drops no late row and holds no state: it emits all that it has gathered before a
// watermark that closes one of its slices, before a barrier, and when it is full.
#include <algorithm>
#include <utility>

#include "operators/window/slice_buffer.h"
#include "operators/window/window_aggregate.h"

namespace millrace {
namespace {

class LocalWindowAggregate final : public Operator {
 public:
  LocalWindowAggregate(WindowAggregateOptions options, Accumulators accumulators)
      : options_(std::move(options)),
        key_type_(options_.input.Project(options_.grouping)),
        accumulators_(std::move(accumulators)),
        schedule_(options_.slicing, 0) {}

  void Open(Output& out) override { accumulators_.Open(out.host()); }

  void Process(int /*input*/, const Batch& batch, Output& out) override {
    if (!options_.retracts) RejectRetractions(batch);
    arena_.Reset();
    const std::span<int64_t> slices = options_.slicing.Assign(batch, out.host(), arena_);
    const std::span<Key> keys =
        EncodeKeys(key_type_, batch.Project(options_.grouping, arena_), batch.size, arena_);
    buffer_.Update(keys, slices, accumulators_, arena_, [&](Selection groups) {
      accumulators_.Update({batch.columns, groups, SignsOf(batch, arena_)}, arena_);
    });
    schedule_.NoteBuffered(slices);
    if (buffer_.is_full(accumulators_)) Flush(out);
  }

  void AdvanceWatermark(int64_t time, Output& out) override {
    if (schedule_.Advance(time)) Flush(out);
    out.EmitWatermark(time);
  }

  void PrepareSnapshot(Output& out) override { Flush(out); }

 private:
  void Flush(Output& out) {
    buffer_.Drain(options_.batch_size, accumulators_, arena_,
                  [&](const SliceBuffer::Contents& contents) {
                    const std::span<Column> key = DecodeKeys(key_type_, contents.keys, arena_);
                    const std::span<Column> fields = accumulators_.Partials(contents.rows, arena_);
                    const size_t arity = key.size() + fields.size() + 1;
                    const std::span columns(arena_.Allocate<Column>(arity), arity);
                    std::ranges::copy(fields, std::ranges::copy(key, columns.begin()).out);
                    columns.back() = {.values = contents.slices.data(), .layout = Layout::kBits64};
                    out.Emit(Batch::Of(columns, static_cast<uint32_t>(contents.keys.size())));
                  });
    schedule_.NoteFlushed();
  }

  const WindowAggregateOptions options_;
  const Type key_type_;
  Accumulators accumulators_;
  FlushSchedule schedule_;
  SliceBuffer buffer_;
  Arena arena_;
};

}  // namespace

std::unique_ptr<Operator> MakeLocalWindowAggregate(WindowAggregateOptions options,
                                                   Accumulators accumulators) {
  return std::make_unique<LocalWindowAggregate>(std::move(options), std::move(accumulators));
}

}  // namespace millrace
