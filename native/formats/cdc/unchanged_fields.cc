#include "formats/cdc/unchanged_fields.h"

#include <string_view>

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
  return objects_.Scan(at, scanner_, [&](std::string_view name, const char* value) {
    if (const auto field = fields_.Find(name)) changed_[*field] = true;
    return MarkNames(value);
  });
}
// NOLINTEND(misc-no-recursion)

}  // namespace millrace::cdc
