// A set of Unicode code points, surrogates included, as sorted ranges that do not touch.
#pragma once

#include <cstddef>
#include <vector>

namespace millrace {

class CharSet {
 public:
  static constexpr char32_t kLast = 0x10FFFF;

  struct Range {
    char32_t first;
    char32_t last;
  };

  CharSet() = default;
  CharSet(char32_t first, char32_t last) : ranges_{{first, last}} {}

  void Add(char32_t first, char32_t last);
  void Add(char32_t code) { Add(code, code); }
  void Add(const CharSet& other);

  CharSet Complement() const;
  CharSet Intersection(const CharSet& other) const;

  bool HasAll(char32_t first, char32_t last) const;
  bool HasAny(char32_t first, char32_t last) const;
  bool Has(char32_t code) const { return HasAny(code, code); }
  bool is_single() const { return ranges_.size() == 1 && ranges_[0].first == ranges_[0].last; }
  const std::vector<Range>& ranges() const { return ranges_; }

 private:
  // The index of the first range that does not end before `code`.
  size_t Seek(char32_t code) const;

  std::vector<Range> ranges_;
};

}  // namespace millrace
