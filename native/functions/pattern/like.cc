// LIKE. Flink counterparts: LikeCallGen, SqlLikeChainChecker and SqlLikeUtils.
// Flink compares bytes if the pattern is a literal with neither a wildcard `_` nor an escaped `%`.
// Otherwise it decodes the text for a regex, in which `_` matches no line terminator.
#include <cstring>
#include <memory>
#include <string>
#include <vector>

#include "core/unaligned.h"
#include "functions/pattern/families.h"
#include "functions/pattern/operands.h"
#include "functions/text.h"
#include "functions/text/byte_search.h"

namespace millrace {
namespace {

constexpr size_t kNone = std::string_view::npos;
// Java's matcher recurses for each wildcard, and may overflow its stack.
constexpr size_t kMaxWildcards = 1000;
// The product of a text's size and a pattern's bounds the work.
constexpr uint64_t kMaxWork = uint64_t{1} << 32;

template <typename Word>
bool SameEnds(const char* left, const char* right, size_t size) {
  const size_t last = size - sizeof(Word);
  return ((Load<Word>(left) ^ Load<Word>(right)) |
          (Load<Word>(left + last) ^ Load<Word>(right + last))) == 0;
}

// Only the size of `wanted` decides the branches, unless it is long.
inline bool BytesAre(const char* bytes, std::string_view wanted) {
  const size_t size = wanted.size();
  if (size > 16) return std::memcmp(bytes, wanted.data(), size) == 0;
  if (size >= 8) return SameEnds<uint64_t>(bytes, wanted.data(), size);
  if (size >= 4) return SameEnds<uint32_t>(bytes, wanted.data(), size);
  if (size >= 2) return SameEnds<uint16_t>(bytes, wanted.data(), size);
  return size == 0 || bytes[0] == wanted[0];
}

bool BeginsWithLineTerminator(std::string_view text) {
  if (static_cast<uint8_t>(text[0]) < 0x80) return text[0] == '\n' || text[0] == '\r';
  return text.starts_with("\u0085") || text.starts_with("\u2028") || text.starts_with("\u2029");
}

class LikePattern {
 public:
  // False if Flink throws, or might. Requires: valid UTF-8; `escape` is one character or none.
  bool Parse(std::string_view pattern, std::string_view escape) {
    bytes_.clear();
    pieces_.assign(1, {});
    compares_bytes_ = true;
    size_t wildcards = 0;
    for (size_t at = 0; at < pattern.size();) {
      if (!escape.empty() && pattern.substr(at).starts_with(escape)) {
        at += escape.size();
        const std::string_view rest = pattern.substr(at);
        if (!rest.starts_with('%') && !rest.starts_with('_') && !rest.starts_with(escape)) {
          return false;
        }
        compares_bytes_ = compares_bytes_ && rest[0] != '%';
      } else if (pattern[at] == '%' || pattern[at] == '_') {
        if (++wildcards > kMaxWildcards) return false;
        AddWildcard(pattern[at++]);
        continue;
      }
      do {
        bytes_.push_back(pattern[at++]);
      } while (at < pattern.size() && IsContinuation(pattern[at]));
      pieces_.back().end = bytes_.size();
      ++pieces_.back().length;
    }
    return true;
  }

  bool compares_bytes() const { return compares_bytes_; }
  size_t size() const { return bytes_.size(); }
  // What `%` separates.
  size_t piece_count() const { return pieces_.size(); }
  std::string_view piece(size_t index) const { return BytesOf(pieces_[index]); }

  // Requires: valid UTF-8, or compares_bytes().
  bool Matches(std::string_view text) const {
    if (text.size() < bytes_.size()) return false;
    const size_t head = MatchStart(pieces_.front(), text);
    if (head == kNone || pieces_.size() == 1) return head == text.size();
    text.remove_prefix(head);
    const size_t tail = MatchEnd(pieces_.back(), text);
    if (tail == kNone) return false;
    text = text.substr(0, tail);
    for (size_t i = 1; i + 1 < pieces_.size(); ++i) {
      const size_t end = FindEnd(pieces_[i], text);
      if (end == kNone) return false;
      text.remove_prefix(end);
    }
    return true;
  }

 private:
  // Stands for `_`. No valid text has this byte.
  static constexpr char kAnyCharacter = '\xFF';

  struct Piece {
    size_t begin = 0;
    size_t end = 0;
    size_t length = 0;  // In characters.
    bool has_wildcard = false;
  };

  std::string_view BytesOf(const Piece& piece) const {
    return {bytes_.data() + piece.begin, piece.end - piece.begin};
  }

  void AddWildcard(char wildcard) {
    if (wildcard == '%') return pieces_.push_back({bytes_.size(), bytes_.size()});
    bytes_.push_back(kAnyCharacter);
    Piece& piece = pieces_.back();
    piece = {piece.begin, bytes_.size(), piece.length + 1, true};
    compares_bytes_ = false;
  }

  // Where the piece ends, if the text starts with it.
  size_t MatchStart(const Piece& piece, std::string_view text) const {
    const std::string_view wanted = BytesOf(piece);
    if (!piece.has_wildcard) {
      return text.size() >= wanted.size() && BytesAre(text.data(), wanted) ? wanted.size() : kNone;
    }
    size_t at = 0;
    for (const char byte : wanted) {
      if (at == text.size()) return kNone;
      if (byte != kAnyCharacter) {
        if (text[at++] != byte) return kNone;
      } else if (BeginsWithLineTerminator(text.substr(at))) {
        return kNone;
      } else {
        at += CharSize(text[at]);
      }
    }
    return at;
  }

  // Where the piece starts, if the text ends with it.
  size_t MatchEnd(const Piece& piece, std::string_view text) const {
    if (text.size() < piece.end - piece.begin) return kNone;
    size_t start = text.size() - (piece.has_wildcard ? 0 : piece.end - piece.begin);
    for (size_t left = piece.has_wildcard ? piece.length : 0; left > 0;) {
      if (start == 0) return kNone;
      left -= IsContinuation(text[--start]) ? 0 : 1;
    }
    return MatchStart(piece, text.substr(start)) == kNone ? kNone : start;
  }

  // Where the piece's first occurrence ends.
  size_t FindEnd(const Piece& piece, std::string_view text) const {
    const std::string_view wanted = BytesOf(piece);
    if (!piece.has_wildcard) {
      const size_t start = FindText(text, wanted);
      return start == kNone ? kNone : start + wanted.size();
    }
    const std::string_view lead = wanted.substr(0, wanted.find(kAnyCharacter));
    for (size_t start = 0; start < text.size(); start += CharSize(text[start])) {
      const size_t skipped = FindText(text.substr(start), lead);
      if (skipped == kNone) break;
      start += skipped;
      if (const size_t size = MatchStart(piece, text.substr(start)); size != kNone) {
        return start + size;
      }
    }
    return kNone;
  }

  std::string bytes_;
  std::vector<Piece> pieces_;
  bool compares_bytes_ = true;
};

// The state of one call.
class Like {
 public:
  explicit Like(bool negated) : negated_(negated) {}

  Partial<bool> Test(KernelCall& call, const LikePattern& pattern, std::string_view text,
                     bool decodes) {
    const uint64_t work = uint64_t{text.size()} * pattern.size();
    if (work > kMaxWork) return kLeaveToJvm;
    if ((work_ += work) > kMaxWork / 16) {
      work_ = 0;
      call.host.CheckCancelled();
    }
    if (decodes && !IsAscii(text)) text = RepairUtf8(text, call.arena);
    return pattern.Matches(text) != negated_;
  }

  // `escape` is null if there is no ESCAPE.
  Partial<bool> Test(KernelCall& call, std::string_view text, std::string_view pattern,
                     const std::string_view* escape) {
    const std::string_view character = escape == nullptr ? "" : RepairUtf8(*escape, call.arena);
    if (escape != nullptr && !IsEscapeCharacter(character)) return kLeaveToJvm;
    if (!IsAscii(pattern)) pattern = RepairUtf8(pattern, call.arena);
    if (!row_pattern_.Parse(pattern, character)) return kLeaveToJvm;
    return Test(call, row_pattern_, text, true);
  }

 private:
  bool negated_;
  uint64_t work_ = 0;  // Since the last look for a cancel.
  LikePattern row_pattern_;
};

// For the commonest patterns, whose loops are worth a copy each.
template <typename Predicate>
Binding BindOnePiece(std::string_view piece, bool negated, Predicate predicate) {
  return {[bytes = std::string(piece), negated, predicate](KernelCall& call) {
    ApplyToRows(call, [wanted = std::string_view(bytes), negated, predicate](
                          std::string_view text) { return predicate(text, wanted) != negated; });
  }};
}

MaybeBinding BindSimpleLike(const LikePattern& pattern, bool negated) {
  using View = std::string_view;
  constexpr size_t kMaxSearchedSize = 64;
  const size_t count = pattern.piece_count();
  if (!pattern.compares_bytes()) return std::nullopt;
  if (count == 1) {
    return BindOnePiece(pattern.piece(0), negated, [](View text, View wanted) {
      return text.size() == wanted.size() && BytesAre(text.data(), wanted);
    });
  }
  if (count == 2 && pattern.piece(1).empty()) {
    return BindOnePiece(pattern.piece(0), negated, [](View text, View wanted) {
      return text.size() >= wanted.size() && BytesAre(text.data(), wanted);
    });
  }
  if (count == 2 && pattern.piece(0).empty()) {
    return BindOnePiece(pattern.piece(1), negated, [](View text, View wanted) {
      return text.size() >= wanted.size() &&
             BytesAre(text.data() + (text.size() - wanted.size()), wanted);
    });
  }
  if (count == 3 && pattern.piece(1).size() == pattern.size() &&
      pattern.size() <= kMaxSearchedSize) {
    return BindOnePiece(pattern.piece(1), negated,
                        [](View text, View wanted) { return FindText(text, wanted) != kNone; });
  }
  return std::nullopt;
}

MaybeBinding BindLiteralLike(std::string_view text, const Literal* escape, bool negated) {
  const std::string_view character = escape == nullptr ? std::string_view() : escape->text();
  if (!IsValidUtf8(text) || !IsValidUtf8(character)) return std::nullopt;
  if (!character.empty() && !IsEscapeCharacter(character)) return std::nullopt;
  LikePattern pattern;
  if (!pattern.Parse(text, character)) return std::nullopt;
  // Flink's regex rejects ESCAPE '', which its quick paths ignore.
  if (escape != nullptr && character.empty() && !pattern.compares_bytes()) return std::nullopt;
  if (MaybeBinding simple = BindSimpleLike(pattern, negated)) return simple;
  const bool decodes = !pattern.compares_bytes();
  return BindRows([like = std::make_shared<Like>(negated), pattern, decodes](
                      KernelCall& call,
                      std::string_view row) { return like->Test(call, pattern, row, decodes); },
                  {.can_defer = true});
}

MaybeBinding BindLike(const CallSite& site, bool negated) {
  if (!HasTextOperands(site, 3)) return std::nullopt;
  const bool has_escape = site.operands.size() == 3;
  const Literal* escape = has_escape ? site.literal(2) : nullptr;
  if (site.literal(1) != nullptr && has_escape == (escape != nullptr)) {
    return BindLiteralLike(site.literal(1)->text(), escape, negated);
  }
  using View = std::string_view;
  constexpr KernelTraits kTraits{.can_fail = true, .can_defer = true};
  auto like = std::make_shared<Like>(negated);
  if (has_escape) {
    return BindRows([like](KernelCall& call, View text, View pattern,
                           View character) { return like->Test(call, text, pattern, &character); },
                    kTraits);
  }
  return BindRows([like](KernelCall& call, View text,
                         View pattern) { return like->Test(call, text, pattern, nullptr); },
                  kTraits);
}

}  // namespace

void RegisterLike(FunctionRegistry& registry) {
  registry.Add("LIKE", 2, 3, [](const CallSite& site) { return BindLike(site, false); });
  registry.Add("NOT LIKE", 2, 3, [](const CallSite& site) { return BindLike(site, true); });
}

}  // namespace millrace
