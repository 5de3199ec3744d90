// What goes to the JVM, with which arguments, and for which rows.
#include <gtest/gtest.h>

#include "expr/testing/query.h"

namespace millrace {
namespace {

const Texts kInput = {"INT", "STRING", "TIMESTAMP 3"};

Rex TenOver() { return Call("/", "INT", {Int(10), Ref(0)}); }
Rex Next() { return Call("+", "INT", {Ref(0), Int(1)}); }
Rex Positive(const Rex& value) { return Call(">", "BOOLEAN", {value, Int(0)}); }
Rex F(const std::vector<Rex>& operands = {Ref(0)}) { return Udf("f", "INT", operands); }
// A built-in without a kernel.
Rex Odd(const Rex& value) { return Call("ODD", "INT", {value}); }
// It leaves what is not base 64 to the JVM.
Rex Decoded() { return Call("FROM_BASE64", "STRING", {Ref(1)}); }

Texts Calls(const std::vector<Rex>& select, const Rex& where = {}) {
  return Describe(
      Query({.input = kInput, .select = select, .output = {}, .where = where}).jvm_calls);
}

TEST(JvmCalls, TakeTheSmallestSubexpression) {
  EXPECT_EQ(Calls({Positive(Odd(Next()))}), Texts({"ODD(+($0, 1)) OF +($0, 1)"}));
  EXPECT_EQ(Calls({Odd(Call("-", "INT", {Odd(Ref(0)), Ref(0)}))}),
            Texts({"ODD(-(ODD($0), $0)) OF $0"}));
}

TEST(JvmCalls, KeepConstantsAndWhatMayFailOutOfTurn) {
  EXPECT_EQ(Calls({Call("ODD", "INT", {Positive(Ref(0)), TenOver(), Call("-", "INT", {Int(1)})})}),
            Texts({"ODD(>($0, 0), /(10, $0), -(1)) OF >($0, 0), $0"}));
  EXPECT_EQ(Calls({F({TenOver()})}), Texts({"f(/(10, $0)) OF /(10, $0)"}));
  EXPECT_EQ(Calls({F({Odd(Ref(0)), TenOver()})}), Texts({"f(ODD($0), /(10, $0)) OF $0"}));
  EXPECT_EQ(Calls({Call("MAP", "UNHEARD_OF", {Next(), Int(1), Next(), Int(2)})}),
            Texts({"MAP(+($0, 1), 1, +($0, 1), 2) OF $0"}));
}

TEST(JvmCalls, GetTheWatermarkAsAnArgument) {
  const Rex watermark = Call("CURRENT_WATERMARK", "TIMESTAMP 3", {Ref(2)});
  EXPECT_EQ(Calls({Call("ODD", "INT", {Int(1), watermark})}),
            Texts({"ODD(1, CURRENT_WATERMARK($2)) OF CURRENT_WATERMARK($2)"}));
}

TEST(JvmCalls, TakeWhatIsUnknown) {
  const Rex odd_literal = Lit("'1E+400'", "DOUBLE!");
  EXPECT_EQ(Calls({Call("<", "BOOLEAN", {Ref(0), odd_literal})}), Texts({"<($0, '1E+400') OF $0"}));
  EXPECT_EQ(Calls({Call("IS NULL", "BOOLEAN", {Call("G", "UNHEARD_OF", {Ref(0)})})}),
            Texts({"IS NULL(G($0)) OF $0"}));
  EXPECT_EQ(Calls({Call("SEARCH", "BOOLEAN", {Ref(0), Sarg({"'x'"}, "INT")})}),
            Texts({"SEARCH($0, Sarg) OF $0"}));
}

TEST(JvmCalls, TakeTheUsersOfWhatAColumnCannotHold) {
  const Rex rounded = Call("ROUND", "DECIMAL 5 2", {Lit("'1.25'", "DECIMAL 5 2!"), Ref(0)});
  EXPECT_EQ(Calls({Positive(Call("-", "DECIMAL 5 2", {rounded}))}),
            Texts({">(-(ROUND('1.25', $0)), 0) OF $0"}));
}

TEST(JvmCalls, KeepANullThatIsTypedNotNullForTheirUsers) {
  const Query query({.input = kInput,
                     .select = {Positive(Call("ODD", "INT!", {Ref(0)})), Odd(Ref(0))},
                     .output = {}});
  EXPECT_EQ(Describe(query.jvm_calls), Texts({"ODD($0) OF $0", "ODD($0) OF $0"}));
  EXPECT_TRUE(query.jvm_calls[0].inner);
  EXPECT_FALSE(query.jvm_calls[1].inner);
}

TEST(JvmCalls, OrderTheTextsThatTheyGive) {
  EXPECT_EQ(Calls({Call("<", "BOOLEAN", {Udf("f", "STRING", {Ref(1)}), Str("b")})}),
            Texts({"<(f($1), 'b') OF $1"}));
}

TEST(JvmCalls, KeepUserFunctionsInOneLoop) {
  EXPECT_EQ(Calls({Ref(0)}, Positive(Call("+", "INT", {F(), F()}))),
            Texts({"+(f($0), f($0)) OF $0"}));
  EXPECT_EQ(Calls({TenOver(), Positive(F()), Next(), TenOver(), F(), TenOver()}, Positive(Ref(0))),
            Texts({">(f($0), 0), /(10, $0), f($0) OF $0"}));
  EXPECT_EQ(Calls({TenOver(), F()}, Positive(F())),
            Texts({"/(10, $0), f($0) WHERE >(f($0), 0) OF $0"}));
  EXPECT_EQ(Calls({Odd(Ref(0)), Next(), Odd(Next()), TenOver(), Odd(Ref(0))}),
            Texts({"ODD($0), ODD(+($0, 1)) OF $0, +($0, 1)", "ODD($0) OF $0"}));
}

TEST(JvmCalls, SeeOnlyTheRowsThatReachThem) {
  Query query({.input = {"INT"},
               .select = {Call("CASE", "INT", {Positive(Ref(0)), F(), Int(0)})},
               .output = {"INT"}});
  query.ExpectJvmCall({"INT"}, {"1", "2"}, {"INT"}, {"NULL", "20"});
  EXPECT_EQ(query.Run({"0", "1", "-1", "2"}), Texts({"0", "NULL", "0", "20"}));
  EXPECT_EQ(query.Run({"0"}), Texts({"0"}));
  query.ExpectJvmCall({"INT"}, {"1", "2"}, {"INT"}, {"10"});
  EXPECT_EQ(query.Run({"1", "0", "2", "0"}), Texts({"10", "0", "row 2: host"}));
}

TEST(JvmCalls, FailInFlinksOrderWithNativeCode) {
  Query query({.input = {"INT"}, .select = {F(), TenOver()}, .output = {"INT", "INT"}});
  query.ExpectJvmCall({"INT"}, {"1", "0"}, {"INT"}, {"7"});
  EXPECT_EQ(query.Run({"1", "0"}), Texts({"7, 10", "row 1: host"}));
  query.ExpectJvmCall({"INT"}, {"1", "0", "2"}, {"INT"}, {"7", "8"});
  EXPECT_EQ(query.Run({"1", "0", "2"}), Texts({"7, 10", "row 1: java.lang.ArithmeticException"}));
}

TEST(JvmCalls, FilterWhenTheyHaveTheCondition) {
  Query query({.input = {"INT"},
               .select = {Next(), F()},
               .output = {"INT", "INT"},
               .where = Positive(F())});
  query.ExpectJvmCall({"INT"}, {"1", "2", "3", "4"}, {"BOOLEAN", "INT"},
                      {"false, NULL", "true, 20", "true, 30"});
  EXPECT_EQ(query.Run({"1", "2", "3", "4"}), Texts({"3, 20", "4, 30", "row 3: host"}));
}

TEST(Standby, GetsEachOddRowOnce) {
  Query query(
      {.input = {"BOOLEAN", "STRING"},
       .select = {Decoded(), Decoded()},
       .output = {"STRING", "STRING"},
       .where = Call("OR", "BOOLEAN", {Ref(0), Call("<>", "BOOLEAN", {Decoded(), Str("b")})})});
  ASSERT_EQ(query.jvm_calls.size(), 1U);
  EXPECT_TRUE(query.jvm_calls[0].standby);
  query.ExpectJvmCall({"STRING"}, {"'Ü'"}, {"STRING"}, {"'ü'"});
  query.ExpectJvmCall({"STRING"}, {"'É'"}, {"STRING"}, {"'é'"});
  EXPECT_EQ(query.Run({"true, 'É'", "false, 'Yg=='", "false, 'Ü'", "true, 'YQ=='", "true, NULL"}),
            Texts({"'é', 'é'", "'ü', 'ü'", "'a', 'a'", "NULL, NULL"}));
}

TEST(Standby, ComputesAnOperandOfMixedFormsItself) {
  const Rex mixed = Call("COALESCE", "STRING", {Ref(0), Ref(1)});
  Query query({.input = {"STRING", "STRING"},
               .select = {Call("<", "BOOLEAN", {mixed, Str("～")})},
               .output = {"BOOLEAN"}});
  query.ExpectJvmCall({"STRING", "STRING"}, {"NULL, '😀'"}, {"BOOLEAN"}, {"true"});
  EXPECT_EQ(query.Run({"'a', 'b'", "NULL, '😀'"}), Texts({"true", "true"}));
}

TEST(Standby, BuildsTheRowsThatHaveANullInANotNullField) {
  const Texts input = {"INT!", "TIMESTAMP 3"};
  const std::string row = RowOf({"INT!", "TIMESTAMP 3", "STRING"});
  Query query(
      {.input = input, .select = {Call("ROW", row, {Ref(0), Ref(1), Str("a")})}, .output = {row}});
  EXPECT_EQ(Describe(query.jvm_calls), Texts());
  query.ExpectJvmCall(input, {"NULL, 2"}, {row}, {"(-1, 2, 'a')"});
  EXPECT_EQ(query.Run({"1, 5:7", "NULL, 2", "3, NULL"}),
            Texts({"(1, 5, 'a')", "(-1, 2, 'a')", "(3, NULL, 'a')"}));
}

}  // namespace
}  // namespace millrace
