#include "functions/text/byte_search.h"

#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

namespace millrace {
namespace {

TEST(ByteSearch, AgreesWithTheLibrary) {
  std::mt19937 random(1);
  const auto letters = [&](size_t size, unsigned alphabet) {
    std::vector<char> text(size);  // Of the exact size, so that a sanitizer sees any overrun.
    for (char& c : text) c = static_cast<char>(0x7E + random() % alphabet);
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    const unsigned alphabet = 2 + random() % 40;
    const std::vector<char> haystack = letters(random() % 200, alphabet);
    const std::vector<char> needle = letters(1 + random() % 3, alphabet);
    const std::string_view text(haystack.data(), haystack.size());
    const std::string_view wanted(needle.data(), needle.size());
    ASSERT_EQ(FindText(text, wanted), text.find(wanted)) << round;

    size_t index = 0;
    for (size_t start = 0, cut = 0; cut != text.npos; start = cut + wanted.size(), ++index) {
      cut = text.find(wanted, start);
      ASSERT_EQ(FindPiece(text, wanted, index), text.substr(start, cut - start)) << round;
    }
    ASSERT_EQ(FindPiece(text, wanted, index), std::nullopt) << round;
  }
}

TEST(ByteSearch, FindsALongTextAmongNearMisses) {
  const std::string half(500'000, 'a');
  const std::string wanted = half + 'b' + half;
  EXPECT_EQ(FindText(half + half + wanted, wanted), 2 * half.size());
  EXPECT_EQ(FindText(half + half + half, wanted), std::string_view::npos);
}

}  // namespace
}  // namespace millrace
