#include "plan/testing/aggregate_model.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace millrace {
namespace {

std::string Text(std::optional<int64_t> value) { return value ? std::to_string(*value) : "NULL"; }

std::optional<int64_t> Result(const CallSpec& call, const std::vector<ModelRow>& rows) {
  std::vector<int64_t> values;
  for (const ModelRow& row : rows) {
    if ((call.filter < 0 || row.flag) && (call.argument < 0 || row.value)) {
      values.push_back(row.value.value_or(0));
    }
  }
  std::ranges::sort(values);
  if (call.distinct) values.erase(std::unique(values.begin(), values.end()), values.end());
  const auto count = static_cast<int64_t>(values.size());
  const int64_t sum = std::accumulate(values.begin(), values.end(), int64_t{0});
  if (call.name == "COUNT") return count;
  if (call.name == "$SUM0") return sum;
  if (count == 0) return std::nullopt;
  if (call.name == "SUM") return sum;
  if (call.name == "AVG") return sum / count;
  return call.name == "MIN" ? values.front() : values.back();
}

}  // namespace

ModelRow ModelRow::Random(std::mt19937& random, int64_t time) {
  constexpr std::array kKeys = {"'hot'", "'hot'", "'hot'", "''", "NULL", "'a key of some length'"};
  ModelRow row{kKeys[random() % kKeys.size()], std::nullopt, random() % 2 == 0, time};
  if (random() % 5 != 0) row.value = static_cast<int64_t>(random() % 24) - 8;
  return row;
}

std::string ModelRow::ToText() const {
  return key + ", " + Text(value) + (flag ? ", true, " : ", false, ") + std::to_string(time);
}

std::vector<CallSpec> RandomCalls(std::mt19937& random) {
  constexpr std::array kNames = {"COUNT", "SUM", "$SUM0", "AVG", "MIN", "MAX"};
  std::vector<CallSpec> calls(random() % 5);
  for (CallSpec& call : calls) {
    call = {kNames[random() % kNames.size()], 1, random() % 3 == 0 ? 2 : -1, random() % 3 == 0};
    if (random() % 8 == 0) call = {"COUNT", -1, call.filter};
  }
  return calls;
}

std::string ModelResults(const std::vector<CallSpec>& calls, const std::vector<ModelRow>& rows) {
  std::string text;
  for (const CallSpec& call : calls) text += ", " + Text(Result(call, rows));
  return text;
}

}  // namespace millrace
