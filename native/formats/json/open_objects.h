// Scans objects, which may lie within one another, and refuses one in which a name repeats.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "formats/column_builder.h"
#include "formats/json/members.h"
#include "formats/json/scanner.h"

namespace millrace::json {

class OpenObjects {
 public:
  // By the conventions of scanner.h. `scan_value` takes a member's name and the position of its
  // value, and may call Scan in turn.
  // NOLINTBEGIN(misc-no-recursion): the caller bounds the depth.
  template <typename ScanValue>
  const char* Scan(const char* at, Scanner& scanner, ScanValue scan_value) {
    const size_t first = names_.size();
    at = scanner.ScanItems<'{', '}'>(at, [&](const char* member) -> const char* {
      std::string_view name;
      member = scanner.ScanName(member, name);
      if (member == nullptr || names_.size() == ColumnBuilder::kMaxElements) return nullptr;
      names_.push_back(name);
      return scan_value(name, scanner.SkipSpace(member));
    });
    if (HasRepeatedName(std::span(names_).subspan(first))) at = nullptr;
    names_.resize(first);
    return at;
  }
  // NOLINTEND(misc-no-recursion)

  void Clear() { names_.clear(); }

 private:
  std::vector<std::string_view> names_;  // Of all objects that are open.
};

}  // namespace millrace::json
