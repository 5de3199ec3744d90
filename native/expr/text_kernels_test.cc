// The kernels of text, as the evaluator binds them.
#include <gtest/gtest.h>

#include "expr/testing/query.h"

namespace millrace {
namespace {

const Texts kDeferred = {"row 0: host"};

Texts Extract(const std::string& pattern, int group, const Texts& rows) {
  return Apply("REGEXP_EXTRACT", "STRING", {"STRING"}, rows, {Str(pattern), Int(group)});
}

TEST(Text, OrderIsUtf16OnlyBetweenJavaStrings) {
  EXPECT_EQ(Apply("<", "BOOLEAN", {"STRING"}, {"'😀'", "'a'"}, {Str("\uFFFD")}),
            Texts({"false", "true"}));
  const Rex piece = Call("SPLIT_INDEX", "STRING", {Ref(0), Str(","), Int(0)});
  EXPECT_EQ(Native(Call("<", "BOOLEAN", {piece, Str("\uFFFD")}), "BOOLEAN", {"STRING"}, {"'😀'"}),
            Texts({"true"}));
}

TEST(Text, SearchDoesNotPad) {
  EXPECT_EQ(Apply("SEARCH", "BOOLEAN", {"STRING"}, {"'CA'", "'CA '", "'Apple'"},
                  {Sarg({"'Apple'", "'CA'"}, "CHAR 5!")}),
            Texts({"true", "false", "true"}));
  EXPECT_EQ(Apply("SEARCH", "BOOLEAN", {"STRING"}, {"'a'", "'bz'", "'c'"},
                  {Sarg({"['b'..'c')"}, "CHAR 1!")}),
            Texts({"false", "true", "false"}));
}

TEST(Text, BinaryLiteralsAreBase64) {
  EXPECT_EQ(Apply("=", "BOOLEAN", {"VARBINARY 9"}, {"'ab'", "'a'"}, {Lit("'YWI='", "BINARY 2!")}),
            Texts({"true", "false"}));
}

TEST(Text, CastsTrimAndPadCharacters) {
  const Texts rows = {"'éèa'", "'é'"};
  EXPECT_EQ(Apply("CAST", "CHAR 2", {"STRING"}, rows), Texts({"'éè'", "'é '"}));
  EXPECT_EQ(Apply("CAST", "VARCHAR 2", {"STRING"}, rows), Texts({"'éè'", "'é'"}));
  EXPECT_EQ(Apply("CAST", "VARCHAR 2", {"VARCHAR 1"}, rows), rows);
  EXPECT_EQ(Apply("CAST", "CHAR 2", {"STRING"}, rows, {}, {.legacy_cast = true}), rows);
}

TEST(Text, CaseMappingIsNativeForAscii) {
  EXPECT_EQ(Apply("UPPER", "STRING", {"STRING"}, {"'`az{@AZ['", "''", "'ß'"}),
            Texts({"'`AZ{@AZ['", "''", "row 2: host"}));
  EXPECT_EQ(Apply("LOWER", "STRING", {"STRING"}, {"'AZ['", "'@AZ[a'", "'`az{@AZ[\x7F ABCDEFGHIJ'"}),
            Texts({"'az['", "'@az[a'", "'`az{@az[\x7F abcdefghij'"}));
}

TEST(Text, SplitIndexKeepsEmptyPieces) {
  const auto split = [](const Texts& rows) {
    return Apply("SPLIT_INDEX", "STRING", {"STRING", "STRING", "INT"}, rows);
  };
  EXPECT_EQ(split({"'a//b', '/', 1", "'a/', '/', 1", "'a/', '/', 2", "'', '/', 0", "'a', '/', -1",
                   "'a---b', '--', 1", "'aéb', 'é', 1"}),
            Texts({"''", "''", "NULL", "NULL", "NULL", "'-b'", "'b'"}));
  EXPECT_EQ(split({"'a b', '', 0"}), kDeferred);
  EXPECT_EQ(split({"'\xFF/a', '/', 0"}), kDeferred);
}

TEST(Text, SubstringCountsCodePoints) {
  EXPECT_EQ(Apply("SUBSTRING", "STRING", {"STRING", "INT", "INT"},
                  {"'a😀bc', 2, 2", "'abc', 0, 2", "'abc', -1, 5", "'abc', -4, 5", "'abc', 1, -1",
                   "'abc', -2147483648, 1", "'a\xE2', 2, 1"}),
            Texts({"'😀b'", "'ab'", "'c'", "''", "NULL", "''", "row 6: host"}));
  EXPECT_EQ(Apply("CHAR_LENGTH", "INT", {"STRING"}, {"'a😀'", "'\x80\xC0'"}), Texts({"2", "2"}));
}

TEST(Text, ConcatIsNullIfAnOperandIs) {
  EXPECT_EQ(Apply("CONCAT", "STRING", {"STRING", "STRING"}, {"'a', 'b'", "'a', NULL"}, {Str("!")}),
            Texts({"'ab!'", "NULL"}));
}

TEST(Regex, ExtractsGroups) {
  EXPECT_EQ(Extract("(&|^)id=([^&]*)", 2, {"'x?a=1&id=é7&b'", "'id='", "'xid=1é&id=2'", "'xid=1'"}),
            Texts({"'é7'", "''", "'2'", "NULL"}));
  EXPECT_EQ(Extract("(a)|(b)", 1, {"'b'", "'a'"}), Texts({"NULL", "'a'"}));
  EXPECT_EQ(Extract(".{2}x", 0, {"'😀😀😀x'"}), Texts({"'😀😀x'"}));
}

TEST(Regex, KnowsJavasLineTerminators) {
  EXPECT_EQ(Extract(".*$", 0, {"'a\r\n'", "'a\u2028b'", "'a\vb'"}),
            Texts({"'a'", "'b'", "'a\vb'"}));
}

TEST(Regex, LeavesHardRowsAndPatternsToTheJvm) {
  EXPECT_EQ(Extract("a.", 0, {"'a\xFF'"}), kDeferred);
  EXPECT_EQ(Extract("a*a*a*a*a*a*a*a*[bc]", 0, {'\'' + std::string(300, 'a') + '\''}), kDeferred);
  for (const std::string pattern : {"(a)*", "a++", "\\b", "(?i)a", "[a&&b]", "[[a]]", "(a", "a)",
                                    "\\1", "a{2,1}", "[b-a]", "[\\d-x]", "é", "\\", "^*", "[]"}) {
    EXPECT_FALSE(HasKernel("REGEXP_EXTRACT", "STRING", {"STRING"}, {Str(pattern)})) << pattern;
  }
  EXPECT_FALSE(HasKernel("REGEXP_EXTRACT", "STRING", {"STRING"}, {Str("(a)"), Int(2)}));
}

}  // namespace
}  // namespace millrace
