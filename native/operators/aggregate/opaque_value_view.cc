#include "operators/aggregate/opaque_value_view.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"

namespace millrace {

OpaqueValueView::OpaqueValueView(const ValueView::Options& options, DataView& values,
                                 DataView* nulls)
    : options_(options), type_(options.type), values_(values), nulls_(nulls) {}

void OpaqueValueView::Begin(const GroupedRows& rows, Arena& batch_arena) {
  rows_ = rows;
  batch_arena_ = &batch_arena;
}

void OpaqueValueView::CatchUp(uint32_t row) {
  for (Selection& last = rows_.last_rows; !last.empty() && last[0] < row; last = last.subspan(1)) {
    values_.Clear(rows_.groups[last[0]]);
    if (nulls_ != nullptr) nulls_->Clear(rows_.groups[last[0]]);
  }
}

void OpaqueValueView::ReadWords(uint32_t row) {
  CatchUp(row);
  key_.clear();
  type_.Serialize(type_.Get(rows_.columns[options_.field], row), key_);
  words_.assign(options_.word_count(), Datum::Of(int64_t{0}));
  std::optional<std::string_view> stored = values_.Get(rows_.groups[row], key_);
  if (!stored) return;
  if (words_.size() == 1) {
    words_[0] = word_type_.Deserialize(*stored);
  } else {
    word_type_.DeserializeArray(*stored, words_);
    MILLRACE_CHECK(words_.size() == options_.word_count(), "a view's entry is corrupt");
  }
}

void OpaqueValueView::WriteWords(uint32_t row) {
  if (std::ranges::all_of(words_, [](const Datum& word) { return word.bits[0] == 0; })) {
    return values_.Remove(rows_.groups[row], key_);
  }
  bytes_.clear();
  if (words_.size() == 1) {
    word_type_.Serialize(words_[0], bytes_);
  } else {
    word_type_.SerializeArray(words_, bytes_);
  }
  values_.Put(rows_.groups[row], key_, bytes_);
}

void OpaqueValueView::KeepDistinct(std::span<int8_t* const> signs) {
  for (uint32_t row = 0; row < rows_.groups.size(); ++row) {
    if (std::ranges::all_of(signs, [row](const int8_t* user) { return user[row] == 0; })) continue;
    ReadWords(row);
    bool writes = options_.counts;
    for (size_t user = 0; user < signs.size(); ++user) {
      int8_t& sign = signs[user][row];
      if (options_.counts) {
        if ((words_[user].bits[0] += sign) != (sign > 0 ? 1U : 0U)) sign = 0;
      } else if (sign != 0) {
        uint64_t& seen = words_[user / 64].bits[0];
        const uint64_t bit = uint64_t{1} << (user % 64);
        sign = (seen & bit) == 0 ? 1 : 0;
        writes |= sign != 0;
        seen |= bit;
      }
    }
    if (writes) WriteWords(row);
  }
}

int64_t OpaqueValueView::Add(uint32_t row, int64_t amount) {
  ReadWords(row);
  words_[0].bits[0] += amount;
  WriteWords(row);
  return words_[0].as<int64_t>();
}

void OpaqueValueView::ForEach(uint32_t row, const Visitor& visit) {
  constexpr uint32_t kPageSize = 64;
  Column page;
  uint32_t size = 0;
  values_.ForEach(rows_.groups[row], [&](std::string_view key, std::string_view /*count*/) {
    if (size == 0) {
      walk_arena_.Reset();
      page = type_.Allocate(kPageSize, walk_arena_);
    }
    type_.Set(page, size++, type_.Copy(type_.Deserialize(key), walk_arena_));
    if (size == kPageSize) visit(page, std::exchange(size, 0));
    return true;
  });
  if (size != 0) visit(page, size);
}

void OpaqueValueView::Merge(uint32_t /*row*/, const ChangeVisitor& /*visit*/) {
  throw InternalError("a serialized view cannot be merged");
}

}  // namespace millrace
