// SPLIT and SPLIT_INDEX. To both, an empty text has no pieces at all.
// Flink counterparts: SplitFunction and SqlFunctionUtils.splitIndex.
#include <array>
#include <vector>

#include "core/binary_collections.h"
#include "functions/room.h"
#include "functions/text.h"
#include "functions/text/byte_search.h"
#include "functions/text/families.h"

namespace millrace {
namespace {

// Character.isWhitespace, which leaves out the spaces that do not break.
bool IsWhitespace(char32_t code) {
  if (code <= ' ') return (code >= '\t' && code <= '\r') || code >= 0x1C;
  if (code >= 0x2000 && code <= 0x200A) return code != 0x2007;
  return code == 0x1680 || code == 0x2028 || code == 0x2029 || code == 0x205F || code == 0x3000;
}

// Requires: valid UTF-8.
std::optional<Text> PieceBetweenWhitespace(Text text, int32_t index) {
  size_t start = 0;
  for (size_t next = 0; next < text.size();) {
    const size_t end = next;
    if (!IsWhitespace(NextCodePoint(text, next))) continue;
    if (index-- == 0) return text.substr(start, end - start);
    start = next;
  }
  return index == 0 ? std::optional(text.substr(start)) : std::nullopt;
}

// Flink splits a Java string, in which invalid UTF-8 has been replaced. That moves no ASCII.
std::optional<Text> SplitIndex(KernelCall& call, Text text, Text separator, int32_t index) {
  if (index < 0 || text.empty()) return std::nullopt;
  if (separator.empty()) return PieceBetweenWhitespace(RepairUtf8(text, call.arena), index);
  if (!IsAscii(separator)) {
    return FindPiece(RepairUtf8(text, call.arena), RepairUtf8(separator, call.arena), index);
  }
  const std::optional<Text> piece = FindPiece(text, separator, index);
  return !piece || IsAscii(*piece) ? piece : RepairUtf8(*piece, call.arena);
}

std::optional<Text> SplitIndexByCode(KernelCall& call, Text text, int32_t code, int32_t index) {
  if (code < 1 || code > 255) return std::nullopt;
  std::array<char, 4> separator{};
  return SplitIndex(call, text, {separator.data(), PutCodePoint(code, separator.data())}, index);
}

// An empty piece takes 16 bytes here and 8 in the array.
void AddPiece(KernelCall& call, Text piece, std::vector<Text>& pieces) {
  constexpr size_t kStride = 256;
  pieces.push_back(piece);
  if (pieces.size() % kStride == 0) SpendRoom(call, kStride * (sizeof(Text) + 8));
}

// A piece for each UTF-16 unit. Requires: valid UTF-8.
void ListUnits(KernelCall& call, Text text, std::vector<Text>& pieces) {
  while (!text.empty()) {
    const size_t size = CharSize(text[0]);
    if (size == 4) AddPiece(call, "?", pieces);
    AddPiece(call, size == 4 ? "?" : text.substr(0, size), pieces);
    text.remove_prefix(size);
  }
}

void ListPieces(KernelCall& call, Text text, Text separator, std::vector<Text>& pieces) {
  for (size_t cut = 0; (cut = FindText(text, separator)) != Text::npos;) {
    AddPiece(call, text.substr(0, cut), pieces);
    text.remove_prefix(cut + separator.size());
  }
  pieces.push_back(text);
}

void Split(KernelCall& call) {
  std::vector<Text> pieces;
  ApplyToRows(call, [&](Text text, Text separator) {
    pieces.clear();
    if (separator.empty()) {
      ListUnits(call, RepairUtf8(text, call.arena), pieces);
    } else if (!text.empty()) {
      ListPieces(call, text, separator, pieces);
    }
    return EncodeArray(pieces, call.arena);
  });
}

}  // namespace

void RegisterSplits(FunctionRegistry& registry) {
  constexpr KernelTraits kSplits{.java_objects = true};
  registry.AddScalar<SplitIndex, kSplits>("SPLIT_INDEX");
  registry.AddScalar<SplitIndexByCode, kSplits>("SPLIT_INDEX");
  registry.Add("SPLIT", 2, BindTexts<Split, kSplits>);
}

}  // namespace millrace
