#include "expr/testing/rex.h"

#include <algorithm>
#include <map>
#include <sstream>

#include "core/json.h"

namespace millrace {
namespace {

// By id.
Texts& AllTexts() {
  static Texts texts;
  return texts;
}

Rex Make(const std::string& kind, const std::string& members, const std::string& text) {
  AllTexts().push_back(text);
  const std::string id = std::to_string(AllTexts().size() - 1);
  return {R"({"id":)" + id + R"(,"kind":")" + kind + "\"," + members + '}', text};
}

template <typename Items, typename ToText>
std::string Join(const Items& items, ToText to_text) {
  std::string joined;
  for (const auto& item : items) joined.append(joined.empty() ? "" : ", ").append(to_text(item));
  return joined;
}

std::string Value(std::string value) {
  std::ranges::replace(value, '\'', '"');
  return R"("value":)" + value;
}

std::string TypeMember(const std::string& type) { return R"(,"type":)" + TypeJson(type); }

Rex MakeCall(const std::string& function, const std::string& name, const std::string& type,
             const std::vector<Rex>& operands) {
  return Make("CALL", function + R"(,"operands":)" + JsonArray(operands) + TypeMember(type),
              name + '(' + Join(operands, [](const Rex& rex) { return rex.text; }) + ')');
}

std::string Bound(const std::string& value, bool closed) {
  if (value.empty()) return "null";
  return '{' + Value(value) + R"(,"boundType":)" + (closed ? R"("CLOSED"})" : R"("OPEN"})");
}

std::string RangeJson(const std::string& range) {
  const size_t dots = range.find("..");
  if (dots == range.npos) return RangeJson('[' + range + ".." + range + ']');
  return R"({"lower":)" + Bound(range.substr(1, dots - 1), range.front() == '[') + R"(,"upper":)" +
         Bound(range.substr(dots + 2, range.size() - dots - 3), range.back() == ']') + '}';
}

}  // namespace

std::string TypeJson(const std::string& type) {
  static const std::map<std::string, std::string> kShortNames = {
      {"INT", "INTEGER"},
      {"STRING", "VARCHAR"},
      {"TIMESTAMP", "TIMESTAMP_WITHOUT_TIME_ZONE"},
      {"LTZ", "TIMESTAMP_WITH_LOCAL_TIME_ZONE"},
      {"TIME", "TIME_WITHOUT_TIME_ZONE"},
      {"INTERVAL", "INTERVAL_DAY_TIME"}};
  if (type.starts_with('{')) return type;
  std::istringstream words(type.substr(0, type.find('!')));
  std::string name;
  int precision = 0;
  int scale = 0;
  words >> name >> precision >> scale;
  if (name == "STRING") precision = INT32_MAX;
  if (kShortNames.contains(name)) name = kShortNames.at(name);
  return R"({"type":")" + name + R"(","nullable":)" + (type.ends_with('!') ? "false" : "true") +
         R"(,"precision":)" + std::to_string(precision) + R"(,"scale":)" + std::to_string(scale) +
         '}';
}

std::string RowOf(const Texts& fields) {
  int index = 0;
  const auto name = [&](const std::string&) { return JsonQuote('f' + std::to_string(index++)); };
  return R"({"type":"ROW","children":[)" + Join(fields, TypeJson) + R"(],"names":[)" +
         Join(fields, name) + "]}";
}

Rex Ref(int index) {
  return Make("INPUT_REF", R"("inputIndex":)" + std::to_string(index), '$' + std::to_string(index));
}

Rex Field(const Rex& row, int index) {
  const std::string name = 'f' + std::to_string(index);
  return Make("FIELD_ACCESS", R"("name":")" + name + R"(","expr":)" + row.json,
              row.text + '.' + name);
}

Rex Lit(const std::string& value, const std::string& type) {
  return Make("LITERAL", Value(value) + TypeMember(type), value);
}

Rex Int(int value) { return Lit(std::to_string(value), "INT!"); }

Rex Str(const std::string& value) {
  const std::string type = "CHAR " + std::to_string(value.size()) + '!';
  return Make("LITERAL", R"("value":)" + JsonQuote(value) + TypeMember(type), '\'' + value + '\'');
}

Rex Sarg(const Texts& ranges, const std::string& type, const std::string& null_as) {
  return Make("LITERAL",
              R"("sarg":{"ranges":[)" + Join(ranges, RangeJson) + R"(],"nullAs":")" + null_as +
                  "\"}" + TypeMember(type),
              "Sarg");
}

Rex Call(const std::string& name, const std::string& type, const std::vector<Rex>& operands) {
  return MakeCall(R"("internalName":"$)" + name + "$1\"", name, type, operands);
}

Rex Udf(const std::string& name, const std::string& type, const std::vector<Rex>& operands) {
  return MakeCall(R"("userFunction":)" + JsonQuote(name), name, type, operands);
}

std::string JsonArray(const std::vector<Rex>& expressions) {
  return '[' + Join(expressions, [](const Rex& rex) { return rex.json; }) + ']';
}

Texts Describe(const std::vector<JvmCall>& calls) {
  const auto text_of = [](int id) { return AllTexts().at(id); };
  Texts lines;
  for (const JvmCall& call : calls) {
    if (call.standby) continue;
    const std::string where = call.condition ? " WHERE " + text_of(*call.condition) : "";
    lines.push_back(Join(call.results, text_of) + where + " OF " + Join(call.arguments, text_of));
  }
  return lines;
}

}  // namespace millrace
