#include "functions/text.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "functions/text_buffer.h"

namespace millrace {
namespace {

TEST(Utf8, FindsAHighByteAnywhere) {
  for (size_t size = 0; size < 40; ++size) {
    EXPECT_TRUE(IsAscii(std::string(size, '\x7F')));
    for (size_t at = 0; at < size; ++at) {
      EXPECT_FALSE(IsAscii(std::string(size, 'a').replace(at, 1, "\x80"))) << size << ' ' << at;
    }
  }
}

TEST(Utf8, IsValidOnlyIfAJavaStringKeepsIt) {
  EXPECT_TRUE(IsValidUtf8("aé\u0800\uD7FF\uE000\U00010000\U0010FFFF"));
  for (const char* text : {"\x80", "\xC0\x80", "\xC3", "\xC3!", "\xE0\x9F\xBF", "\xED\xA0\x80",
                           "\xF0\x8F\xBF\xBF", "\xF4\x90\x80\x80", "\xF8"}) {
    EXPECT_FALSE(IsValidUtf8(text)) << text;
  }
}

TEST(Utf8, IsRepairedAsJavaDoes) {
  Arena arena;
  EXPECT_EQ(RepairUtf8("\xF0\x9F\x98!\xC0\x80", arena), "\uFFFD!\uFFFD\uFFFD");
  EXPECT_EQ(RepairUtf8("\xED\xA0\x80é\xE0\x80", arena), "\uFFFDé\uFFFD\uFFFD");
}

TEST(TextBuffer, KeepsFinishedTextsAsItGrows) {
  Arena arena;
  TextBuffer buffer(arena);
  std::vector<std::string_view> texts;
  for (size_t size = 0; size < 400; ++size) {
    for (size_t i = 0; i < size; ++i) buffer.Append(static_cast<char>(size));
    buffer.Append(std::string(size, '.'));
    texts.push_back(buffer.Finish());
  }
  for (size_t size = 0; size < texts.size(); ++size) {
    ASSERT_EQ(texts[size], std::string(size, static_cast<char>(size)) + std::string(size, '.'));
  }
}

}  // namespace
}  // namespace millrace
