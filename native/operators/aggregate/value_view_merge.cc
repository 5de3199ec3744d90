// How a ValueView takes in other views. Their entries are copied to a page first, so that a page
// can span many small views, and so that reading one map never disturbs the changes to another.
#include <algorithm>
#include <bit>

#include "core/pick.h"
#include "functions/wrapping.h"
#include "operators/aggregate/serialized_view.h"
#include "operators/aggregate/value_view.h"

namespace millrace {

void ValueView::BeginMerge(const ViewSources& sources, const ViewHomes& homes, Selection groups,
                           bool is_distinct, Arena& batch_arena, Arena& scratch) {
  table_ = TableOf(homes);
  last_rows_ = {};
  batch_arena_ = &batch_arena;
  sources_ = sources;
  // Within one table, a source may be an earlier row's home, and so fill up on the way.
  if (is_distinct && (sources.serialized != nullptr || TableOf(sources.homes) != table_)) {
    FindSourceMaps(scratch);
    maps_ = ProbeMaps(homes.places, groups, FilledSources(groups.size(), scratch), scratch);
  } else {
    maps_ = ProbeMaps(homes.places, groups, nullptr, scratch);
    FindSourceMaps(scratch);
  }
}

void ValueView::FindSourceMaps(Arena& arena) {
  if (sources_.serialized != nullptr) return;
  const Places& from = sources_.homes.places;
  source_maps_ = TableOf(sources_.homes)->Find(from.keys, from.namespaces, arena);
}

const int8_t* ValueView::FilledSources(size_t size, Arena& arena) const {
  auto* is_filled = arena.Allocate<int8_t>(size);
  for (size_t row = 0; row < size; ++row) {
    const bool is_empty = sources_.serialized == nullptr
                              ? source_maps_[row] == nullptr
                              : SerializedView(sources_.serialized->data<std::string_view>()[row],
                                               options_.type, word_count())
                                        .size() == 0;
    is_filled[row] = is_empty ? 0 : 1;
  }
  return is_filled;
}

void ValueView::ReadSource(uint32_t row, const std::function<void()>& take) {
  if (sources_.serialized != nullptr) {
    const SerializedView view(sources_.serialized->data<std::string_view>()[row], options_.type,
                              word_count());
    for (uint32_t entry = 0; entry < view.size(); ++entry) {
      if (view.IsNull(entry)) continue;
      AddToPage(view.CopyKey(entry, page_.arena), view.Words(entry), row, take);
    }
  } else if (source_maps_[row] != nullptr) {
    MapTable& table = *TableOf(sources_.homes);
    Walk(table, source_maps_[row], [&](std::span<Member* const> members) {
      for (const Member* member : members) {
        const std::string_view value = member->key();
        auto* copy = reinterpret_cast<char*>(page_.arena.Allocate<uint64_t>(value.size() / 8));
        CopyBytes(copy, value.data(), value.size());
        AddToPage({copy, value.size()}, table.Read(member), row, take);
      }
    });
  }
}

void ValueView::AddToPage(std::string_view value, const char* words, uint32_t row,
                          const std::function<void()>& take) {
  page_.values.push_back(Key::Of(value));
  page_.rows.push_back(row);
  for (size_t i = 0; i < word_count(); ++i) page_.words.push_back(Load<int64_t>(words + 8 * i));
  if (page_.rows.size() < kMaxBatchRows) return;
  take();
  if (host_ != nullptr) host_->CheckCancelled();
}

void ValueView::ClearPage() {
  page_.values.clear();
  page_.words.clear();
  page_.rows.clear();
  page_.arena.Reset();
}

bool ValueView::MergeBits(size_t entry, int8_t* const* signs) {
  KeyEntry* map = maps_[page_.rows[entry]];
  Member* member = table_->GetOrAdd(map, page_.values[entry]);
  bool is_new = false;
  for (size_t word = 0; word < word_count(); ++word) {
    const auto seen = Load<uint64_t>(table_->Read(member) + 8 * word);
    uint64_t sighted = static_cast<uint64_t>(page_.words[entry * word_count() + word]) & ~seen;
    if (sighted == 0) continue;
    is_new = true;
    Store(table_->Write(map, member) + 8 * word, seen | sighted);
    for (; sighted != 0; sighted &= sighted - 1) {
      signs[64 * word + std::countr_zero(sighted)][entry] = 1;
    }
  }
  return is_new;
}

bool ValueView::MergeCounts(size_t entry, int8_t* const* signs) {
  KeyEntry* map = maps_[page_.rows[entry]];
  Member* member = table_->GetOrAdd(map, page_.values[entry]);
  auto* counts = reinterpret_cast<int64_t*>(table_->Write(map, member));
  bool is_empty = true;
  bool has_crossed = false;
  for (size_t user = 0; user < options_.users; ++user) {
    const bool was_there = counts[user] > 0;
    counts[user] = WrappingAdd(counts[user], page_.words[entry * options_.users + user]);
    is_empty &= counts[user] == 0;
    if (was_there == (counts[user] > 0)) continue;
    signs[user][entry] = was_there ? -1 : 1;
    has_crossed = true;
  }
  if (is_empty) table_->Remove(map, member);
  return has_crossed;
}

void ValueView::MergeDistinct(const DistinctVisitor& visit) {
  const std::function<void()> take = [&] {
    const size_t size = page_.rows.size();
    Arena& arena = page_.arena;
    table_->Prefetch(Pick(maps_, page_.rows, arena), page_.values);
    auto* signs = arena.Allocate<int8_t*>(options_.users);
    std::generate_n(signs, options_.users, [&] { return arena.AllocateZeroed<int8_t>(size); });
    const std::span values(arena.Allocate<const char*>(size), size);
    const bool has_strings = options_.type.layout() == Layout::kBytes;
    for (size_t entry = 0; entry < size; ++entry) {
      const bool is_used = options_.counts ? MergeCounts(entry, signs) : MergeBits(entry, signs);
      const std::string_view value = page_.values[entry].bytes();
      values[entry] = is_used && has_strings ? Keep(value).data() : value.data();
    }
    visit(DecodeValues(values, arena), page_.rows, signs, arena);
    ClearPage();
  };
  for (uint32_t row = 0; row < maps_.size(); ++row) ReadSource(row, take);
  if (!page_.rows.empty()) take();
}

void ValueView::Merge(uint32_t row, const ChangeVisitor& visit) {
  const std::function<void()> take = [&] {
    const auto size = static_cast<uint32_t>(page_.rows.size());
    Arena& arena = page_.arena;
    table_->Prefetch(Pick(maps_, page_.rows, arena), page_.values);
    auto* before = arena.Allocate<int64_t>(size);
    auto* after = arena.Allocate<int64_t>(size);
    const std::span values(arena.Allocate<const char*>(size), size);
    for (uint32_t entry = 0; entry < size; ++entry) {
      after[entry] = AddCount(maps_[row], page_.values[entry], page_.words[entry]);
      before[entry] = WrappingSubtract(after[entry], page_.words[entry]);
      values[entry] = page_.values[entry].data;
    }
    visit(DecodeValues(values, arena), before, after, size);
    ClearPage();
  };
  ReadSource(row, take);
  if (!page_.rows.empty()) take();
}

}  // namespace millrace
