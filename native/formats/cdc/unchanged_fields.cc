#include "formats/cdc/unchanged_fields.h"

#include <span>

namespace millrace::cdc {

bool UnchangedFields::Fill(const char* old, Images before, Images after) {
  changed_.assign(fields_.size(), false);
  if (before.count == 0 || before.count != after.count || MarkNames(old) == nullptr) return false;
  for (size_t field = 0; field < changed_.size(); ++field) {
    if (changed_[field]) continue;
    for (uint32_t i = 0; i < before.count; ++i) {
      root_.parts()[field].Copy(after.first + i, before.first + i);
    }
  }
  return true;
}

// Refuses a repeated name, which hides the names within its earlier value.
// NOLINTBEGIN(misc-no-recursion): decoding has bounded the depth.
const char* UnchangedFields::MarkNames(const char* at) {
  if (*at == '[') {
    return scanner_.ScanItems<'[', ']'>(at, [&](const char* item) { return MarkNames(item); });
  }
  if (*at != '{') return scanner_.SkipValue(at, 0);
  const size_t first = names_.size();
  at = scanner_.ScanItems<'{', '}'>(at, [&](const char* member) -> const char* {
    std::string_view name;
    member = scanner_.ScanName(member, name);
    if (member == nullptr || names_.size() == ColumnBuilder::kMaxElements) return nullptr;
    names_.push_back(name);
    if (const auto field = fields_.Find(name)) changed_[*field] = true;
    return MarkNames(scanner_.SkipSpace(member));
  });
  if (json::HasRepeatedName(std::span(names_).subspan(first))) at = nullptr;
  names_.resize(first);
  return at;
}
// NOLINTEND(misc-no-recursion)

}  // namespace millrace::cdc
