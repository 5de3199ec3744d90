// Writes expressions in the JSON of Flink's plan, for tests.
//
// A type is a LogicalTypeRoot's name with an optional precision and scale, and "!" for NOT NULL:
// "DECIMAL 10 2!". INT, STRING, TIMESTAMP, LTZ, TIME and INTERVAL are short names. A type's JSON
// stands for itself.
#pragma once

#include <string>
#include <vector>

#include "core/host.h"

namespace millrace {

using Texts = std::vector<std::string>;

struct Rex {
  std::string json = "null";
  std::string text = {};  // Such as +($0, 1).
};

std::string TypeJson(const std::string& type);
// The fields are named f0, f1 and so on.
std::string RowOf(const Texts& fields);

Rex Ref(int index);
Rex Field(const Rex& row, int index);
// `value` is JSON, with ' for ".
Rex Lit(const std::string& value, const std::string& type);
Rex Int(int value);
Rex Str(const std::string& value);
// A range is like "[1..5)", "(..3]" or the point "7", with values as for Lit.
Rex Sarg(const Texts& ranges, const std::string& type, const std::string& null_as = "UNKNOWN");
Rex Call(const std::string& name, const std::string& type, const std::vector<Rex>& operands);
Rex Udf(const std::string& name, const std::string& type, const std::vector<Rex>& operands);

std::string JsonArray(const std::vector<Rex>& expressions);
// The calls that are not standbys, each like "f($0), g($1) WHERE h($0) OF $0, $1".
Texts Describe(const std::vector<JvmCall>& calls);

}  // namespace millrace
