#include "functions/json/path.h"

#include <algorithm>
#include <utility>

#include "core/unicode.h"
#include "functions/json/document.h"
#include "functions/parse_number.h"
#include "functions/text.h"

namespace millrace::json {
namespace {

using enum Path::Status;
using enum Step::Kind;

constexpr size_t kMissing = std::string_view::npos;
// Jayway recurses at each step, so the JVM's stack decides about a long path.
constexpr size_t kMaxSteps = 200;

std::string_view WithoutLeading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

std::string_view WithoutTrailingSpaces(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

// What follows the mode, if the text has it.
std::optional<std::string_view> AfterMode(std::string_view text, std::string_view mode) {
  constexpr std::string_view kWhitespace = " \t\n\v\f\r";
  text = WithoutLeading(text, kWhitespace);
  const auto same = [](char c, char lower) { return (c | 0x20) == lower; };
  if (text.size() < mode.size() + 2 || kWhitespace.find(text[mode.size()]) == kMissing ||
      !std::ranges::equal(text.substr(0, mode.size()), mode, same)) {
    return std::nullopt;
  }
  const std::string_view rest = WithoutLeading(text.substr(mode.size()), kWhitespace);
  return rest.empty() ? text.substr(text.size() - 1) : rest;
}

// Removes the text before the first separator, and the separator.
std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

// Each Read function consumes the start of the rest, and adds steps.
class PathParser {
 public:
  PathParser(std::string_view text, std::vector<Step>& steps) : rest_(text), steps_(steps) {}

  Path::Status Parse() {
    rest_ = WithoutTrailingSpaces(rest_).substr(1);
    if (rest_.empty()) return kValid;
    if (rest_.ends_with('.') || (rest_[0] != '.' && rest_[0] != '[')) return kInvalid;
    do {
      if (steps_.size() > kMaxSteps) return kUnsupported;
      if (const Path::Status status = ReadStep(); status != kValid) return status;
    } while (rest_.size() > 3 || Utf16Length(rest_) > 1);  // One last character is ignored.
    const size_t size = steps_.size();
    const bool has_memory = size >= 3 && steps_[size - 3].kind == kScan &&
                            steps_[size - 2].kind == kWildcard && steps_.back().picks_members();
    return has_memory ? kUnsupported : kValid;
  }

 private:
  bool Take(char expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void SkipSpaces() { rest_ = WithoutLeading(rest_, " "); }

  Path::Status ReadStep() {
    if (Take('.')) {
      if (Take('.')) steps_.push_back({kScan});
      if (rest_.starts_with('.')) return kInvalid;
    }
    if (Take('[')) return ReadBrackets();
    if (!Take('*')) return ReadBareName();
    steps_.push_back({kWildcard});
    return kValid;
  }

  Path::Status ReadBareName() {
    const std::string_view name = rest_.substr(0, rest_.find_first_of(".[("));
    if (name.find(' ') != kMissing) return kInvalid;
    rest_.remove_prefix(name.size());
    if (!rest_.starts_with('(')) {
      steps_.push_back({.kind = kNames, .names = {std::string(name)}});
      return kValid;
    }
    if (rest_ != "()" || (name != "length" && name != "size") ||
        std::ranges::count(steps_, kScan, &Step::kind) > 0) {
      return kUnsupported;
    }
    rest_ = "";
    steps_.push_back({kLength});
    return kValid;
  }

  Path::Status ReadBrackets() {
    SkipSpaces();
    if (rest_.starts_with('\'') || rest_.starts_with('"')) return ReadQuotedNames(rest_[0]);
    if (rest_.starts_with('?')) return kUnsupported;
    if (Take('*')) {
      SkipSpaces();
      steps_.push_back({kWildcard});
      return Take(']') ? kValid : kInvalid;
    }
    if (rest_.find(']') == kMissing) return kInvalid;
    std::string_view inside = TakeUntil(rest_, ']');
    if (!IsAscii(inside)) return kUnsupported;  // Java has more digits.
    while (!inside.empty() && inside.back() <= ' ') inside.remove_suffix(1);
    return inside.find(':') != kMissing ? ReadSlice(inside) : ReadIndexes(inside);
  }

  Path::Status ReadQuotedNames(char quote) {
    Step step{kNames};
    do {
      SkipSpaces();
      if (!Take(quote)) return kUnsupported;
      std::string& name = step.names.emplace_back();
      while (!Take(quote)) {
        if (rest_.size() < 2) return kInvalid;
        if (!ReadCharacter(name)) return kUnsupported;
      }
      SkipSpaces();
    } while (Take(','));
    steps_.push_back(std::move(step));
    return Take(']') ? kValid : kInvalid;
  }

  // Requires: two bytes are left.
  bool ReadCharacter(std::string& name) {
    const Escape escape = rest_[0] == '\\' ? ReadEscape(rest_) : Escape{};
    if (escape.size == 0) {
      if (Take('\\') && rest_[0] == 'u') return false;
      name += rest_[0];
      rest_.remove_prefix(1);
      return true;
    }
    char bytes[4];
    name.append(bytes, PutCodePoint(escape.code, bytes));
    rest_.remove_prefix(escape.size);
    return !IsSurrogate(escape.code);
  }

  // A third part is ignored.
  Path::Status ReadSlice(std::string_view text) {
    if (text.find_first_not_of("0123456789-:") != kMissing) return kInvalid;
    Step step{kSlice};
    for (std::optional<int32_t>* bound : {&step.from, &step.to}) {
      const std::string_view part = TakeUntil(text, ':');
      *bound = ParseNumber<int32_t>(part);
      if (!*bound && !part.empty()) return kInvalid;
    }
    if (!step.from && !step.to) return kInvalid;
    steps_.push_back(std::move(step));
    return kValid;
  }

  Path::Status ReadIndexes(std::string_view text) {
    if (text.ends_with(',')) return kInvalid;
    Step step{kIndexes};
    do {
      const std::optional<int32_t> index =
          ParseNumber<int32_t>(WithoutTrailingSpaces(WithoutLeading(TakeUntil(text, ','), " ")));
      if (!index) return kInvalid;
      step.indexes.push_back(*index);
    } while (!text.empty());
    steps_.push_back(std::move(step));
    return kValid;
  }

  std::string_view rest_;
  std::vector<Step>& steps_;
};

}  // namespace

Path Path::Parse(std::string_view specification) {
  Path path;
  const std::optional<std::string_view> after_lax = AfterMode(specification, "lax");
  path.lax = after_lax.has_value();
  std::string text(after_lax.value_or(AfterMode(specification, "strict").value_or(specification)));
  if (!text.starts_with('$') && !text.starts_with('@')) text.insert(0, "$.");
  path.status = IsValidUtf8(text) ? PathParser(text, path.steps).Parse() : kUnsupported;
  return path;
}

}  // namespace millrace::json
