#include "expr/testing/query.h"

#include <gtest/gtest.h>

#include "core/errors.h"
#include "core/testing/text_rows.h"

namespace millrace {
namespace {

Type RowType(const Texts& fields) { return Type::FromJson(Json::Parse(RowOf(fields))); }

Texts Format(const Type& type, const Batch& batch) {
  Texts rows = FormatRows(type, batch);
  for (std::string& row : rows) row.erase(0, 3);
  return rows;
}

Rex CallOnFields(const std::string& name, const std::string& type, size_t field_count,
                 const std::vector<Rex>& literals) {
  std::vector<Rex> operands;
  operands.reserve(field_count + literals.size());
  for (size_t i = 0; i < field_count; ++i) operands.push_back(Ref(static_cast<int>(i)));
  operands.insert(operands.end(), literals.begin(), literals.end());
  return Call(name, type, operands);
}

}  // namespace

Query::Query(const Spec& spec)
    : evaluator(Json::Parse(spec.where.json), Json::Parse(JsonArray(spec.select)).items(),
                spec.demand, RowType(spec.input), spec.settings, jvm_calls),
      input_(RowType(spec.input)),
      output_(RowType(spec.output)) {
  host.on_jvm_call = [this](int call, const Batch& arguments) {
    if (expected_.empty()) {
      EXPECT_TRUE(jvm_calls.at(call).standby);
      return Batch{};
    }
    const Expected next = expected_.front();
    expected_.erase(expected_.begin());
    EXPECT_EQ(Format(next.argument_type, arguments), next.arguments);
    return ParseRows(next.result_type, next.results, arena_);
  };
}

void Query::ExpectJvmCall(const Texts& argument_types, const Texts& arguments,
                          const Texts& result_types, const Texts& results) {
  expected_.push_back({RowType(argument_types), arguments, RowType(result_types), results});
}

Texts Query::Run(const Texts& rows) {
  arena_.Reset();
  const Evaluation result = evaluator.Evaluate(ParseRows(input_, rows, arena_), host, arena_);
  EXPECT_TRUE(expected_.empty()) << "the JVM was not called";
  Texts lines =
      Format(output_, Batch::Of(result.columns, static_cast<uint32_t>(result.rows.size())));
  const std::string failed = "row " + std::to_string(result.end) + ": ";
  try {
    result.RethrowFailure();
  } catch (const UserError& error) {
    lines.push_back(failed + error.java_class());
  } catch (const HostError&) {
    lines.push_back(failed + "host");
  }
  return lines;
}

Texts Native(const Rex& expression, const std::string& type, const Texts& input, const Texts& rows,
             const Settings& settings) {
  Query query({.input = input, .select = {expression}, .output = {type}, .settings = settings});
  EXPECT_EQ(Describe(query.jvm_calls), Texts());
  return query.Run(rows);
}

Texts Apply(const std::string& name, const std::string& type, const Texts& input, const Texts& rows,
            const std::vector<Rex>& literals, const Settings& settings) {
  return Native(CallOnFields(name, type, input.size(), literals), type, input, rows, settings);
}

bool HasKernel(const std::string& name, const std::string& type, const Texts& input,
               const std::vector<Rex>& literals, const Settings& settings) {
  const Query query({.input = input,
                     .select = {CallOnFields(name, type, input.size(), literals)},
                     .output = {type},
                     .settings = settings});
  return Describe(query.jvm_calls).empty();
}

}  // namespace millrace
