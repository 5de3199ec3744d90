#include "operators/table/table_function.h"

#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

class ReplicateRows final : public TableFunction {
 public:
  ReplicateRows(int count_field, std::vector<int> fields, uint32_t batch_size)
      : count_field_(count_field), fields_(std::move(fields)), batch_size_(batch_size) {}

  Progress Apply(const Batch& arguments, Host& /*host*/, RowCollector& collector) override {
    const Column& counts = arguments.columns[count_field_];
    const auto flush = [&] {
      arena_.Reset();
      const Batch rows = Batch::Of(arguments.Project(fields_, arena_), arguments.size);
      collector.Collect(rows.Gather(causes_, arena_), causes_);
      causes_.clear();
    };
    uint32_t row = 0;
    for (; row < arguments.size && !counts.IsNull(row); ++row) {
      for (int64_t left = counts.data<int64_t>()[row]; left > 0; --left) {
        causes_.push_back(row);
        if (causes_.size() == batch_size_) flush();
      }
    }
    flush();
    if (row == arguments.size) return {row};
    return {row, std::make_exception_ptr(UserError("java.lang.NullPointerException",
                                                   "The number of a row's copies is NULL."))};
  }

 private:
  const int count_field_;
  const std::vector<int> fields_;
  const uint32_t batch_size_;
  std::vector<uint32_t> causes_;
  Arena arena_;
};

class JvmTableFunction final : public TableFunction {
 public:
  Progress Apply(const Batch& arguments, Host& host, RowCollector& collector) override {
    const uint32_t end = host.CallTableFunction(&arguments, collector);
    return {end, end == arguments.size ? nullptr : std::make_exception_ptr(HostError())};
  }

  void Finish(Host& host, RowCollector& collector) override {
    if (host.CallTableFunction(nullptr, collector) == 0) throw HostError();
  }
};

}  // namespace

std::unique_ptr<TableFunction> MakeReplicateRows(int count_field, std::vector<int> fields,
                                                 uint32_t batch_size) {
  return std::make_unique<ReplicateRows>(count_field, std::move(fields), batch_size);
}

std::unique_ptr<TableFunction> MakeJvmTableFunction() {
  return std::make_unique<JvmTableFunction>();
}

}  // namespace millrace
