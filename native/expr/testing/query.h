// Runs an Evaluator on rows written as text (core/testing/text_rows.h), without their kinds.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/testing/fake_host.h"
#include "expr/evaluator.h"
#include "expr/testing/rex.h"

namespace millrace {

class Query {
 public:
  struct Spec {
    Texts input;
    std::vector<Rex> select;
    Texts output;
    Rex where = {};
    Demand demand = Demand::Everything();
    Settings settings = {};
  };

  explicit Query(const Spec& spec);

  // The results, then for a failure "row 2: " and the exception's class, or "host".
  Texts Run(const Texts& rows);
  // The next JvmCall must get `arguments`, and returns `results`.
  void ExpectJvmCall(const Texts& argument_types, const Texts& arguments, const Texts& result_types,
                     const Texts& results);

  std::vector<JvmCall> jvm_calls;
  Evaluator evaluator;
  FakeHost host;

 private:
  struct Expected {
    Type argument_type;
    Texts arguments;
    Type result_type;
    Texts results;
  };

  Type input_;
  Type output_;
  std::vector<Expected> expected_;
  Arena arena_;
};

// One projection, which must be native. A row that its kernel defers gives "row n: host".
Texts Native(const Rex& expression, const std::string& type, const Texts& input, const Texts& rows,
             const Settings& settings = {});
// The same for a call whose first operands are the input's fields.
Texts Apply(const std::string& name, const std::string& type, const Texts& input, const Texts& rows,
            const std::vector<Rex>& literals = {}, const Settings& settings = {});
bool HasKernel(const std::string& name, const std::string& type, const Texts& input,
               const std::vector<Rex>& literals = {}, const Settings& settings = {});

}  // namespace millrace
