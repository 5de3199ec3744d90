// Binary rows that Flink wrote. Operators follow a row's offsets unchecked, and compare rows by
// their bytes, so each is checked and written anew.
#pragma once

#include <string>
#include <string_view>

#include "core/row_codec.h"

namespace millrace {

// Throws UnreadableEntry if anything in `row`, at any depth, points outside what holds it.
void CheckRow(const Type& type, std::string_view row);

// The same values and row kind in `form`, after that check.
std::string RewriteRow(const Type& type, std::string_view row, RowForm form, Arena& scratch);

}  // namespace millrace
