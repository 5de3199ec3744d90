#include <gtest/gtest.h>

#include <optional>
#include <random>

#include "expr/testing/query.h"

namespace millrace {
namespace {

const std::string kDivision = "java.lang.ArithmeticException";

Rex TenOver(const Rex& divisor) { return Call("/", "INT", {Int(10), divisor}); }
Rex Test2(const std::string& name, const Rex& left, const Rex& right) {
  return Call(name, "BOOLEAN", {left, right});
}

TEST(Evaluator, ConnectivesHaveThreeValues) {
  const Texts rows = {"true, true",  "true, false", "true, NULL",  "false, true", "false, false",
                      "false, NULL", "NULL, true",  "NULL, false", "NULL, NULL"};
  EXPECT_EQ(Apply("AND", "BOOLEAN", {"BOOLEAN", "BOOLEAN"}, rows),
            Texts({"true", "false", "NULL", "false", "false", "false", "NULL", "false", "NULL"}));
  EXPECT_EQ(Apply("OR", "BOOLEAN", {"BOOLEAN", "BOOLEAN"}, rows),
            Texts({"true", "true", "true", "true", "false", "NULL", "true", "NULL", "NULL"}));
}

TEST(Evaluator, AndSkipsItsTailAfterFalseButNotAfterNull) {
  Query query({.input = {"BOOLEAN", "INT"},
               .select = {Ref(1)},
               .output = {"INT"},
               .where = Test2("AND", Ref(0), Test2(">", TenOver(Ref(1)), Int(1)))});
  EXPECT_EQ(query.Run({"false, 0", "true, 2", "true, 20", "NULL, 0", "true, 1"}),
            Texts({"2", "row 3: " + kDivision}));
}

TEST(Evaluator, ProjectsOnlyRowsThatPassed) {
  Query query({.input = {"INT"},
               .select = {TenOver(Ref(0)), Str("x")},
               .output = {"INT", "STRING"},
               .where = Test2("<>", Ref(0), Int(0))});
  EXPECT_EQ(query.Run({"0", "5", "NULL", "2"}), Texts({"2, 'x'", "5, 'x'"}));
}

TEST(Evaluator, AConstantFailsAtTheFirstRowThatReachesIt) {
  Query query({.input = {"BOOLEAN"},
               .select = {Call("CASE", "INT", {Ref(0), TenOver(Int(0)), Int(7)})},
               .output = {"INT"}});
  EXPECT_EQ(query.Run({"false", "NULL"}), Texts({"7", "7"}));
  EXPECT_EQ(query.Run({"false", "true", "true"}), Texts({"7", "row 1: " + kDivision}));
  EXPECT_EQ(query.Run({}), Texts());
}

TEST(Evaluator, CaseCastsItsBranches) {
  const Rex choice = Call("CASE", "CHAR 3",
                          {Test2("=", Ref(0), Int(1)), Str("a"), Test2("=", Ref(0), Int(2)),
                           Str("abc"), Lit("null", "NULL")});
  EXPECT_EQ(Native(choice, "CHAR 3", {"INT"}, {"2", "1", "3"}), Texts({"'abc'", "'a  '", "NULL"}));
}

TEST(Evaluator, DemandFlowsThroughFieldsAndKeepsWhatCanFail) {
  Demand demand = Demand::OfField(0, Demand::OfField(1));
  demand.Add(Demand::OfField(3));
  const std::string pair = RowOf({"INT", "INT"});
  Query query({.input = {RowOf({"INT", pair}), "INT", "INT", pair},
               .select = {Field(Ref(0), 1), Call("+", "INT", {Ref(1), Int(1)}), TenOver(Ref(2)),
                          Call("IS NULL", "BOOLEAN!", {Ref(3)})},
               .output = {pair, "INT", "INT", "BOOLEAN"},
               .demand = demand});
  EXPECT_EQ(query.evaluator.input_demand().ToJson(), "[[false,[false,true]],false,true,[]]");
  EXPECT_EQ(query.Run({"(1, (2, 3)), 4, 5, NULL", "NULL, 4, 5, (1, 1)", "NULL, 4, 0, NULL"}),
            Texts({"(2, 3), NULL, NULL, true", "NULL, NULL, NULL, false", "row 2: " + kDivision}));
}

TEST(Evaluator, NotNullProjectionsTakeFlinksDefaults) {
  const Texts types = {"INT!", "DOUBLE!", "STRING!", "BOOLEAN!", "DECIMAL 5 1!"};
  Query query({.input = {RowOf(types)},
               .select = {Field(Ref(0), 0), Field(Ref(0), 1), Field(Ref(0), 2), Field(Ref(0), 3),
                          Field(Ref(0), 4)},
               .output = types});
  EXPECT_EQ(query.Run({"(1, 2, 'a', true, 1.5)", "NULL"}),
            Texts({"1, 2, 'a', true, 1.5", "-1, -1, '', false, NULL"}));
}

TEST(Evaluator, ClocksComeFromTheHost) {
  const Rex proctime = Call("PROCTIME", "LTZ 3!", {});
  Query query({.input = {"TIMESTAMP 3"},
               .select = {Call("CURRENT_WATERMARK", "TIMESTAMP 3", {Ref(0)}), proctime,
                          Call("PROCTIME_MATERIALIZE", "LTZ 3!", {proctime})},
               .output = {"TIMESTAMP 3", "LTZ 3", "LTZ 3"}});
  query.host.now = 9;
  EXPECT_EQ(query.Run({"1"}), Texts({"NULL, NULL, 9"}));
  query.host.watermark = 5;
  EXPECT_EQ(query.Run({"1", "2"}), Texts({"5, NULL, 9", "5, NULL, 9"}));
}

TEST(Evaluator, HandlesTheDeepestPlanAndTheWidestCase) {
  Rex sum = Ref(0);
  for (int i = 0; i < 440; ++i) sum = Call("+", "INT", {sum, Int(1)});
  EXPECT_EQ(Native(sum, "INT", {"INT"}, {"2"}), Texts({"442"}));

  std::vector<Rex> branches;
  for (int i = 0; i < 5000; ++i) {
    branches.insert(branches.end(), {Test2("=", Ref(0), Int(i)), Int(-i)});
  }
  branches.push_back(Int(1));
  EXPECT_EQ(Native(Call("CASE", "INT", branches), "INT", {"INT"}, {"4999", "5000", "3"}),
            Texts({"-4999", "1", "-3"}));
}

// Random expressions, with many equal parts, against a row-by-row model of Flink's code.
class Model {
 public:
  using Row = std::vector<std::optional<int>>;
  using Value = std::optional<int>;
  struct Failure {};
  struct Term {
    Rex rex;
    std::function<Value(const Row&)> eval;
  };

  explicit Model(unsigned seed) : random_(seed) {}

  int Below(int bound) { return static_cast<int>(random_() % bound); }

  Term Number(int depth) {
    if (!numbers_.empty() && Below(4) == 0) return numbers_[random_() % numbers_.size()];
    if (depth == 0) {
      const int n = Below(3);
      if (Below(4) == 0) return {Int(n), [n](const Row&) { return n; }};
      return {Ref(n), [n](const Row& row) { return row[n]; }};
    }
    const Term a = Number(depth - 1);
    const Term b = Number(depth - 1);
    if (Below(2) == 0) {
      const Term when = Condition(depth - 1);
      return numbers_.emplace_back(
          Term{Call("CASE", "INT", {when.rex, a.rex, b.rex}),
               [=](const Row& row) { return when.eval(row) == 1 ? a.eval(row) : b.eval(row); }});
    }
    const bool divides = Below(3) == 0;
    return numbers_.emplace_back(Strict(divides ? "/" : "+", "INT", a, b, [=](int x, int y) {
      if (divides && y == 0) throw Failure();
      return divides ? x / y : x + y;
    }));
  }

  Term Condition(int depth) {
    if (depth == 0 || Below(2) == 0) {
      const Term a = Number(depth);
      return Strict("<", "BOOLEAN", a, Number(depth), std::less<>());
    }
    const int decisive = Below(2);
    const Term a = Condition(depth - 1);
    const Term b = Condition(depth - 1);
    return {Test2(decisive == 1 ? "OR" : "AND", a.rex, b.rex), [=](const Row& row) {
              const Value left = a.eval(row);
              if (left == decisive) return left;
              const Value right = b.eval(row);
              return right == decisive || left ? right : left;
            }};
  }

 private:
  static Term Strict(const std::string& name, const std::string& type, const Term& a, const Term& b,
                     const std::function<int(int, int)>& body) {
    return {Call(name, type, {a.rex, b.rex}), [=](const Row& row) {
              const Value x = a.eval(row);
              const Value y = b.eval(row);
              return x && y ? Value(body(*x, *y)) : std::nullopt;
            }};
  }

  std::mt19937 random_;
  std::vector<Term> numbers_;
};

std::string Print(const Model::Row& values) {
  std::string text;
  for (const Model::Value& value : values) {
    text += (text.empty() ? "" : ", ") + (value ? std::to_string(*value) : "NULL");
  }
  return text;
}

TEST(Evaluator, AgreesWithRowByRowEvaluation) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Model model(seed);
    const Model::Term where = model.Condition(2);
    const Model::Term first = model.Number(2);
    const Model::Term second = model.Number(2);
    Query query({.input = {"INT", "INT", "INT"},
                 .select = {first.rex, second.rex},
                 .output = {"INT", "INT"},
                 .where = where.rex});
    for (int batch = 0; batch < 3; ++batch) {
      Texts rows;
      Texts expected;
      bool failed = false;
      for (int i = 0; i < 20; ++i) {
        Model::Row row(3);
        for (Model::Value& value : row) {
          if (batch == 0 || model.Below(6) != 0) value = model.Below(19) - 9;
        }
        rows.push_back(Print(row));
        try {
          if (failed || where.eval(row) != 1) continue;
          expected.push_back(Print({first.eval(row), second.eval(row)}));
        } catch (const Model::Failure&) {
          failed = true;
          expected.push_back("row " + std::to_string(i) + ": " + kDivision);
        }
      }
      ASSERT_EQ(query.Run(rows), expected) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace millrace
