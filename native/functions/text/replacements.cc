// REPLACE and TRANSLATE. Flink counterparts: String.replace and TranslateFunction.
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "functions/text.h"
#include "functions/text/byte_search.h"
#include "functions/text/families.h"
#include "functions/text/java_string.h"
#include "functions/text_buffer.h"

namespace millrace {
namespace {

// Java finds an empty text around each UTF-16 unit, and so between the halves of a pair too.
Text Interleave(KernelCall& call, const JavaString& string, Text insert) {
  if (insert.empty()) return string.text;
  char* const begin = call.AllocateLarge(string.text.size() + (string.length + 1) * insert.size());
  char* end = PutText(insert, begin);
  for (Text rest = string.text; !rest.empty();) {
    const size_t size = CharSize(rest[0]);
    if (size == 4) end = PutText(insert, PutText("?", end));
    end = PutText(insert, PutText(size == 4 ? "?" : rest.substr(0, size), end));
    rest.remove_prefix(size);
  }
  return {begin, end};
}

// `hits` is scratch space.
Text ReplaceAll(KernelCall& call, Text text, Text old, Text insert, std::vector<uint32_t>& hits) {
  hits.clear();
  for (size_t from = 0, hit = 0; (hit = FindText(text.substr(from), old)) != Text::npos;) {
    hits.push_back(static_cast<uint32_t>(from + hit));
    from += hit + old.size();
  }
  if (hits.empty()) return text;
  char* const begin =
      call.AllocateLarge(text.size() - hits.size() * old.size() + hits.size() * insert.size());
  char* end = begin;
  size_t from = 0;
  for (const size_t hit : hits) {
    end = PutText(insert, PutText(text.substr(from, hit - from), end));
    from = hit + old.size();
  }
  return {begin, PutText(text.substr(from), end)};
}

void Replace(KernelCall& call) {
  std::vector<uint32_t> hits;
  const auto repair = [&](Text text) {
    return IsAscii(text) ? text : RepairUtf8(text, call.arena);
  };
  ApplyToRows(call, [&](Text text, Text old, Text insert) {
    if (old.empty()) return Interleave(call, JavaString(text, call.arena), repair(insert));
    return ReplaceAll(call, repair(text), repair(old), repair(insert), hits);
  });
}

// What becomes of each character under the last pair of alphabets.
class Dictionary {
 public:
  void Learn(Text from, Text to, Arena& arena) {
    if (from == from_ && to == to_) return;
    from_ = from;
    to_ = to;
    from = RepairUtf8(from, arena);
    to = RepairUtf8(to, arena);
    ascii_ = kUnchangedAscii;
    others_.clear();
    std::array<bool, kAscii> seen{};
    for (size_t i = 0, j = 0; i < from.size();) {
      const char32_t code = NextCodePoint(from, i);
      const char32_t image = j < to.size() ? NextCodePoint(to, j) : kDropped;
      if (code >= kAscii) {
        others_.emplace_back(code, image);
      } else if (!std::exchange(seen[code], true)) {
        ascii_[code] = image;
      }
    }
    std::ranges::stable_sort(others_, {}, &Pair::first);
  }

  // Requires: valid UTF-8.
  Text Translate(Text text, TextBuffer& out) const {
    constexpr size_t kStride = 1024;
    for (size_t i = 0; i < text.size();) {
      const size_t stop = std::min(text.size(), i + kStride);
      char* end = out.Reserve(4 * (stop - i));
      while (i < stop) {
        const char32_t image = ImageOf(NextCodePoint(text, i));
        if (image != kDropped) end = PutCodePoint(image, end);
      }
      out.CommitTo(end);
    }
    return out.Finish();
  }

 private:
  using Pair = std::pair<char32_t, char32_t>;
  static constexpr char32_t kAscii = 0x80;
  static constexpr char32_t kDropped = 0xFFFFFFFF;
  static constexpr auto kUnchangedAscii = [] {
    std::array<char32_t, kAscii> codes{};
    for (char32_t code = 0; code < kAscii; ++code) codes[code] = code;
    return codes;
  }();

  char32_t ImageOf(char32_t code) const {
    if (code < kAscii) return ascii_[code];
    const auto found = std::ranges::lower_bound(others_, code, {}, &Pair::first);
    return found != others_.end() && found->first == code ? found->second : code;
  }

  Text from_;
  Text to_;
  std::array<char32_t, kAscii> ascii_ = kUnchangedAscii;
  std::vector<Pair> others_;  // The first of a character's pairs counts.
};

// Without characters to look for, Flink returns the operand itself.
void Translate(KernelCall& call) {
  Dictionary dictionary;
  TextBuffer out(call.arena);
  bool translated = false;
  ApplyToRows(call, [&](Text text, std::optional<Text> from, std::optional<Text> to) {
    if (!from || from->empty()) return text;
    translated = true;
    dictionary.Learn(*from, to.value_or(""), call.arena);
    return dictionary.Translate(RepairUtf8(text, call.arena), out);
  });
  call.result.java_objects = translated || call.operands[0].column.java_objects;
}

}  // namespace

void RegisterReplacements(FunctionRegistry& registry) {
  registry.Add("REPLACE", 3, BindTexts<Replace, kGivesString>);
  registry.Add("TRANSLATE3", 3, BindTexts<Translate, KernelTraits{.mixes_forms = true}>);
}

}  // namespace millrace
