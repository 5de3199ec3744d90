// Footers that are small, and would be huge once parsed.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "columnar/reading/testing/test_file.h"
#include "core/unaligned.h"

namespace millrace::reading {
namespace {

using namespace std::string_literals;
using ::testing::HasSubstr;

std::string Varint(size_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

std::string Repeated(size_t count, const std::string& bytes) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += bytes;
  return all;
}

std::string Structs(size_t count, const std::string& bytes) {
  return "\xFC" + Varint(count) + bytes;
}

std::string Group(const std::string& name, size_t children) {
  return "\x48" + Varint(name.size()) + name + "\x15" + Varint(2 * children) + '\0';
}

// A root, and in it a group of so many INT32 leaves.
std::string Schema(const std::string& group, size_t leaves) {
  const std::string leaf = "\x15\x02\x25\x00\x18\x01x\x00"s;
  return Structs(2 + leaves, Group("root", 1) + Group(group, leaves) + Repeated(leaves, leaf));
}

// With no rows, and chunks that have nothing but their offset.
std::string RowGroups(size_t count, size_t chunks) {
  const std::string group =
      "\x19" + Structs(chunks, Repeated(chunks, "\x26\x00\x00"s)) + "\x16\x00\x16\x00\x00"s;
  return Structs(count, Repeated(count, group));
}

std::string RefusalOf(const std::string& schema, const std::string& row_groups) {
  const std::string footer = "\x15\x02\x19" + schema + "\x16\x00\x19"s + row_groups + '\0';
  std::string file = "PAR1" + footer;
  AppendWord(static_cast<uint32_t>(footer.size()), file);
  return TestRead{.fields = R"({"type": "INTEGER"})"}.Of(file + "PAR1").refusal;
}

TEST(FooterWeightTest, RefusesManyChunksOfAFewBytesEach) {
  EXPECT_EQ(RefusalOf(Schema("g", 1000), RowGroups(10, 1000)), "");
  EXPECT_THAT(RefusalOf(Schema("g", 1000), RowGroups(200, 1000)), HasSubstr("too large"));
}

TEST(FooterWeightTest, RefusesALongNameAboveManyLeaves) {
  const std::string name(100'000, 'g');
  EXPECT_EQ(RefusalOf(Schema(name, 10), RowGroups(0, 0)), "");
  EXPECT_THAT(RefusalOf(Schema(name, 1000), RowGroups(0, 0)), HasSubstr("too large"));
}

TEST(FooterWeightTest, RefusesAListThatDeclaresOtherElementsThanItHas) {
  std::string row_groups = RowGroups(1, 1);
  row_groups[0] = '\xF8';  // Strings.
  EXPECT_THAT(RefusalOf(Schema("g", 1), row_groups), HasSubstr("malformed"));
}

}  // namespace
}  // namespace millrace::reading
