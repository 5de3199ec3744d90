#include "operators/match/match_aggregation.h"

#include <algorithm>

#include "core/errors.h"
#include "core/row_codec.h"

namespace millrace {
namespace {

template <typename T>
T* Filled(size_t size, T value, Arena& arena) {
  T* values = arena.Allocate<T>(size);
  std::fill_n(values, size, value);
  return values;
}

// Accumulators point into their arguments, and the JVM's results last only until its next call.
std::span<const Column> Copied(const Type& type, std::span<const Column> columns, uint32_t size,
                               Arena& arena) {
  const auto encoded = EncodeRows(type, columns, size, RowForm::kStored, arena);
  const std::span rows(arena.Allocate<const char*>(size), size);
  std::ranges::transform(encoded, rows.begin(), [](std::string_view row) { return row.data(); });
  const std::span<Column> copies = DecodeRows(type, rows, Demand::Everything(), arena);
  for (size_t i = 0; i < copies.size(); ++i) copies[i].java_objects = columns[i].java_objects;
  return copies;
}

}  // namespace

std::exception_ptr MatchAggregation::Compute(std::span<const MatchedRows>& matches,
                                             std::span<Column> columns, Host& host, Arena& arena) {
  if (parts_.kernels) {
    parts_.kernels->Open(host);
    parts_.kernels->Start(static_cast<uint32_t>(matches.size()), arena);
  }
  rows_.clear();
  groups_.clear();
  std::exception_ptr failure;
  for (uint32_t match = 0; match < matches.size() && !failure; ++match) {
    for (const MatchedRow& matched : matches[match].Of(parts_.variable)) {
      if (rows_.size() == kMaxBatchRows) failure = Accumulate(false, host, arena);
      if (failure) break;
      rows_.push_back(matched.row);
      groups_.push_back(match);
    }
  }
  if (!failure && !rows_.empty()) failure = Accumulate(true, host, arena);
  if (failure) matches = matches.first(groups_.back());
  if (matches.empty()) return failure;
  const Column* results = Results(static_cast<uint32_t>(matches.size()), host, arena);
  for (const int column : parts_.columns) columns[column] = *results++;
  return failure;
}

std::exception_ptr MatchAggregation::Accumulate(bool is_last, Host& host, Arena& arena) {
  const auto fields = DecodeRows(parts_.row_type, rows_, parts_.arguments.input_demand(), arena);
  const Evaluation arguments = parts_.arguments.Evaluate(
      Batch::Of(fields, static_cast<uint32_t>(rows_.size())), host, arena);
  const uint32_t size = arguments.end;
  if (size != 0 && parts_.kernels) {
    const std::span<const Column> kept =
        is_last ? arguments.columns : Copied(parts_.argument_type, arguments.columns, size, arena);
    parts_.kernels->Update({.columns = kept.data(),
                            .groups = {groups_.data(), size},
                            .signs = Filled<int8_t>(size, 1, arena),
                            .host = &host},
                           arena);
  } else if (size != 0) {
    CallJvm(false, arguments.columns, size, host, arena);
  }
  rows_.clear();
  groups_.resize(arguments.failure ? size + 1 : 0);
  return arguments.failure;
}

Batch MatchAggregation::CallJvm(bool is_end, std::span<const Column> arguments, uint32_t size,
                                Host& host, Arena& arena) const {
  const Column flags{.values = Filled<uint8_t>(size, is_end ? 1 : 0, arena)};
  Column* columns = Filled(arguments.size() + 1, flags, arena);
  std::ranges::copy(arguments, columns + 1);
  const Batch results =
      host.CallJvm(parts_.jvm_call, Batch::Of({columns, arguments.size() + 1}, size));
  if (results.size < size) throw HostError();
  return results;
}

const Column* MatchAggregation::Results(uint32_t count, Host& host, Arena& arena) {
  if (!parts_.kernels) {
    return CallJvm(true, Column::Absent(parts_.argument_type, arena).children(), 1, host, arena)
        .columns;
  }
  Column* results = Filled(parts_.columns.size(), Column(), arena);
  parts_.kernels->Results(AllRows(count), results, arena);
  return results;
}

}  // namespace millrace
