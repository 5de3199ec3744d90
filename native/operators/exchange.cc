#include "operators/exchange.h"

#include <string_view>
#include <utility>

#include "core/errors.h"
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

}  // namespace

Exchange::Exchange(const Type& row_type, std::vector<int> keys, uint32_t max_parallelism,
                   uint32_t channels)
    : keys_(std::move(keys)), key_type_(row_type.Project(keys_)), channels_(channels) {
  MILLRACE_CHECK(channels >= 1 && channels <= max_parallelism, "more channels than key groups");
  for (uint32_t key_group = 0; key_group < max_parallelism; ++key_group) {
    channel_of_key_group_.push_back(SubtaskOf(key_group, max_parallelism, channels));
  }
}

std::span<const ExchangePart> Exchange::Split(const Batch& batch) {
  arena_.Reset();
  parts_.clear();
  auto* row_bytes = arena_.AllocateZeroed<size_t>(batch.size);
  AddStringBytes(batch.fields(), batch.size, row_bytes);
  row_bytes_ = row_bytes;
  if (channels_ == 1) {
    AddParts(AllRows(batch.size), 0);
  } else {
    SplitByKey(batch);
  }
  parts_.emplace_back();
  return {parts_.data(), parts_.size() - 1};
}

// A counting sort by channel.
void Exchange::SplitByKey(const Batch& batch) {
  const std::span<const std::string_view> keys =
      EncodeRows(key_type_, batch.Project(keys_, arena_), batch.size, RowForm::kKey, arena_);
  const auto max_parallelism = static_cast<uint32_t>(channel_of_key_group_.size());
  auto* channel_of_row = arena_.Allocate<uint32_t>(keys.size());
  auto* ends = arena_.AllocateZeroed<uint32_t>(channels_ + 1);
  for (size_t row = 0; row < keys.size(); ++row) {
    channel_of_row[row] = channel_of_key_group_[KeyGroupOf(keys[row], max_parallelism)];
    ++ends[channel_of_row[row] + 1];
  }
  for (uint32_t channel = 0; channel < channels_; ++channel) ends[channel + 1] += ends[channel];
  auto* sorted = arena_.Allocate<uint32_t>(keys.size());
  for (uint32_t row = 0; row < keys.size(); ++row) sorted[ends[channel_of_row[row]]++] = row;
  for (uint32_t channel = 0, start = 0; channel < channels_; start = ends[channel++]) {
    AddParts({sorted + start, sorted + ends[channel]}, channel);
  }
}

void Exchange::AddParts(Selection rows, uint32_t channel) {
  while (!rows.empty()) {
    uint32_t size = 1;
    for (size_t bytes = row_bytes_[rows[0]]; size < rows.size(); ++size) {
      bytes += row_bytes_[rows[size]];
      if (bytes > kMaxPartBytes) break;
    }
    parts_.push_back({rows.data(), size, channel});
    rows = rows.subspan(size);
  }
}

}  // namespace millrace
