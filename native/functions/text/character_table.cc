#include "functions/text/character_table.h"

#include "core/errors.h"

namespace millrace {

size_t CharacterTable::Map(std::string_view text, size_t offset, Host& host, TextBuffer& out) {
  while (offset < text.size()) {
    size_t next = offset;
    const Entry entry = At(NextCodePoint(text, next), host);
    if (entry.size() == 0) break;
    entry.AppendTo(out);
    offset = next;
  }
  return offset;
}

void CharacterTable::Fetch(size_t page, Host& host) {
  constexpr size_t kMostPages = 512;  // 1 MiB, and twice what the basic plane needs.
  host.CheckCancelled();
  if (page_count_ == kMostPages) {
    pages_.clear();
    page_count_ = 0;
  }
  std::string entries = host.AskJvm(topic_, std::to_string(page));
  MILLRACE_CHECK(entries.size() == kPageSize * sizeof(Entry), "a page of characters is cut short");
  if (page >= pages_.size()) pages_.resize(page + 1);
  pages_[page] = std::move(entries);
  ++page_count_;
}

}  // namespace millrace
