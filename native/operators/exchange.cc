#include "operators/exchange.h"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>

#include "core/concatenation.h"
#include "core/errors.h"
#include "core/frame.h"
#include "core/key_group.h"
#include "core/row_codec.h"

namespace millrace {
namespace {

void AddStringBytes(std::span<const Column> columns, uint32_t size, size_t* __restrict row_bytes) {
  for (const Column& column : columns) {
    if (column.is_absent()) continue;
    AddStringBytes(column.children(), size, row_bytes);
    if (column.layout != Layout::kBytes) continue;
    const auto* values = column.data<std::string_view>();
    for (uint32_t row = 0; row < size; ++row) {
      if (!column.IsNull(row)) row_bytes[row] += values[row].size();
    }
  }
}

size_t CountStringColumns(std::span<const Column> columns) {
  size_t count = 0;
  for (const Column& column : columns) {
    if (column.is_absent()) continue;
    count += column.layout == Layout::kBytes ? 1 : CountStringColumns(column.children());
  }
  return count;
}

}  // namespace

Exchange::Exchange(const Type& row_type, std::vector<int> keys, uint32_t max_parallelism,
                   uint32_t channels, uint32_t part_rows)
    : keys_(std::move(keys)),
      key_type_(row_type.Project(keys_)),
      channels_(channels),
      part_rows_(part_rows) {
  MILLRACE_CHECK(channels >= 1 && channels <= max_parallelism, "more channels than key groups");
  for (uint32_t key_group = 0; key_group < max_parallelism; ++key_group) {
    channel_of_key_group_.push_back(SubtaskOf(key_group, max_parallelism, channels));
  }
}

std::span<const ExchangePart> Exchange::Split(const Batch& batch) {
  MILLRACE_CHECK(held_.empty(), "a batch would overtake held rows");
  Route(batch);
  return Divide(batch);
}

bool Exchange::Hold(const Batch& batch) {
  if (held_.empty()) held_arena_.Reset();
  Route(batch);
  const size_t text_bytes = std::reduce(row_bytes_.end() - batch.size, row_bytes_.end());
  if (row_bytes_.size() >= size_t{channels_} * part_rows_ ||
      held_bytes_ + text_bytes >= kMaxHeldBytes) {
    held_.push_back(batch);
    return true;
  }
  const std::span<const char> copy = EncodeFrame(batch, AllRows(batch.size), held_arena_);
  held_.push_back(DecodeFrame({const_cast<char*>(copy.data()), copy.size()}, held_arena_));
  const size_t per_row =
      sizeof(uint32_t) + sizeof(size_t) +
      CountStringColumns(batch.fields()) * (sizeof(uint32_t) + sizeof(std::string_view));
  held_bytes_ +=
      copy.size() + sizeof(Batch) + batch.column_count * sizeof(Column) + batch.size * per_row;
  return false;
}

std::span<const ExchangePart> Exchange::Release() {
  MILLRACE_CHECK(!held_.empty(), "no rows are held");
  released_ = held_.size() == 1 ? held_[0] : Concatenate(held_, held_arena_);
  held_.clear();
  held_bytes_ = 0;
  return Divide(released_);
}

void Exchange::Route(const Batch& batch) {
  const size_t first = row_bytes_.size();
  row_bytes_.resize(first + batch.size);
  channel_of_row_.resize(first + batch.size);
  AddStringBytes(batch.fields(), batch.size, row_bytes_.data() + first);
  if (channels_ == 1) return;
  arena_.Reset();
  const auto max_parallelism = static_cast<uint32_t>(channel_of_key_group_.size());
  uint32_t* channel = channel_of_row_.data() + first;
  for (const std::string_view key :
       EncodeRows(key_type_, batch.Project(keys_, arena_), batch.size, RowForm::kKey, arena_)) {
    *channel++ = channel_of_key_group_[KeyGroupOf(key, max_parallelism)];
  }
}

// A counting sort by channel.
std::span<const ExchangePart> Exchange::Divide(const Batch& batch) {
  MILLRACE_CHECK(row_bytes_.size() == batch.size, "an earlier batch failed in this exchange");
  arena_.Reset();
  auto* ends = arena_.AllocateZeroed<uint32_t>(channels_ + 1);
  for (const uint32_t channel : channel_of_row_) ++ends[channel + 1];
  for (uint32_t channel = 0; channel < channels_; ++channel) ends[channel + 1] += ends[channel];
  auto* sorted = arena_.Allocate<uint32_t>(batch.size);
  for (uint32_t row = 0; row < batch.size; ++row) sorted[ends[channel_of_row_[row]]++] = row;
  parts_.clear();
  for (uint32_t channel = 0, start = 0; channel < channels_; start = ends[channel++]) {
    AddParts(batch, {sorted + start, sorted + ends[channel]}, channel);
  }
  channel_of_row_.clear();
  row_bytes_.clear();
  parts_.emplace_back();
  return {parts_.data(), parts_.size() - 1};
}

void Exchange::AddParts(const Batch& batch, Selection rows, uint32_t channel) {
  while (!rows.empty()) {
    const size_t most = std::min<size_t>(rows.size(), part_rows_);
    uint32_t size = 1;
    for (size_t bytes = row_bytes_[rows[0]]; size < most; ++size) {
      bytes += row_bytes_[rows[size]];
      if (bytes > kMaxPartBytes) break;
    }
    parts_.push_back({&batch, rows.data(), size, channel});
    rows = rows.subspan(size);
  }
}

}  // namespace millrace
