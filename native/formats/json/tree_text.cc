#include "formats/json/tree_text.h"

#include <cmath>

#include "formats/json/numbers.h"
#include "functions/ascii.h"
#include "functions/json/scalar_text.h"
#include "functions/number/float_text.h"

// NOLINTBEGIN(misc-no-recursion): bounded by kMaxNesting.
namespace millrace::json {
namespace {

// In place of the comma behind the last item, if there was one.
void Close(char bracket, TextBuffer& out) {
  if (out.view().back() == ',') out.Truncate(out.size() - 1);
  out.Append(bracket);
}

}  // namespace

const char* TreeText::Scan(const char* at, std::string_view& text) {
  int64_t integer = 0;
  if (const char* end = ScanInteger(at, integer); end != nullptr && integer != 0) {
    text = {at, end};
    return end;
  }
  objects_.Clear();
  TextBuffer out(scanner_.arena());
  at = Append(at, 0, out);
  text = out.Finish();
  return at;
}

const char* TreeText::Append(const char* at, int nesting, TextBuffer& out) {
  if (nesting > kMaxNesting) return nullptr;
  if (*at == '{') return AppendObject(at, nesting, out);
  if (*at == '-' || IsAsciiDigit(*at)) return AppendNumber(at, out);
  if (*at == '[') {
    out.Append('[');
    at = scanner_.ScanItems<'[', ']'>(at, [&](const char* element) {
      element = Append(element, nesting + 1, out);
      out.Append(',');
      return element;
    });
    Close(']', out);
    return at;
  }
  std::string_view text;
  const char* end = *at == '"' ? scanner_.ScanString(at, text) : scanner_.SkipValue(at, 0);
  if (end == nullptr) return nullptr;
  if (*at == '"' && text.data() != at + 1) {
    AppendQuoted(text, out);
  } else {
    out.Append({at, end});
  }
  return end;
}

const char* TreeText::AppendObject(const char* at, int nesting, TextBuffer& out) {
  out.Append('{');
  at = objects_.Scan(at, scanner_, [&](std::string_view name, const char* value) {
    AppendQuoted(name, out);
    out.Append(':');
    value = Append(value, nesting + 1, out);
    out.Append(',');
    return value;
  });
  Close('}', out);
  return at;
}

const char* TreeText::AppendNumber(const char* at, TextBuffer& out) const {
  const char* end = ScanNumber(at);
  if (end == nullptr) return nullptr;
  const std::string_view number(at, end);
  if (!IsReal(number)) {
    out.Append(number == "-0" ? "0" : number);
  } else if (options_.big_decimals && !OverflowsTree(number, options_)) {
    AppendStrippedDecimal(number, out);
  } else {
    const std::optional<double> value = ParseDouble(number);
    if (!value || !std::isfinite(*value)) return nullptr;
    out.CommitTo(PrintDouble(*value, options_.jvm, out.Reserve(kMaxFloatTextSize)));
  }
  return end;
}

}  // namespace millrace::json
// NOLINTEND(misc-no-recursion)
