#include "functions/json/document_printer.h"

#include "functions/json/scalar_text.h"

namespace millrace::json {

using enum Token::Kind;

std::optional<std::string_view> DocumentPrinter::Print(Node node) {
  if (Append(node, 0)) return out_.Finish();
  out_.Truncate(0);
  members_.Resize(0);
  return std::nullopt;
}

std::string_view DocumentPrinter::PrintScalar(Node node) {
  AppendScalar(document_[node]);
  return out_.Finish();
}

bool DocumentPrinter::Append(Node node, int depth) {
  if (out_.size() > size_limit()) return false;
  const Token& token = document_[node];
  if (!token.is_container()) {
    token.kind == kString ? AppendString(token) : AppendScalar(token);
    return true;
  }
  if (depth == kMaxDepth) return false;
  if (token.kind == kArray) {
    out_.Append('[');
    for (Node at = node + 1; at != node + token.size; at = document_.After(at)) {
      if (at != node + 1) out_.Append(',');
      if (!Append(document_.Resolve(at), depth + 1)) return false;
    }
    out_.Append(']');
    return true;
  }
  const size_t first = members_.size();
  document_.ListMembers(node, members_);
  out_.Append('{');
  for (size_t i = first; i < members_.size(); ++i) {
    if (i != first) out_.Append(',');
    AppendString(document_[members_[i].first_name]);
    out_.Append(':');
    if (!Append(members_[i].value, depth + 1)) return false;
  }
  out_.Append('}');
  members_.Resize(first);
  return true;
}

void DocumentPrinter::AppendScalar(const Token& token) {
  if (token.kind == kReal) return AppendBigDecimal(token.text(), out_);
  out_.Append(token.kind == kInteger && token.text() == "-0" ? "0" : token.text());
}

void DocumentPrinter::AppendString(const Token& token) {
  if (token.had_escapes) return AppendQuoted(token.text(), out_);
  out_.Append({token.data - 1, token.size + size_t{2}});  // It still stands between its quotes.
}

}  // namespace millrace::json
