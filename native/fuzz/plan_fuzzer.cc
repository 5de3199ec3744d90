// The libFuzzer target for plans. An input is a node's JSON, and a set-up a folder with one that
// FuzzSeedsTest.java has written. Changed bytes are rarely JSON, so whole values are changed.
#include <array>
#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <variant>
#include <vector>

#include "fuzz/target.h"
#include "mirror/manifest.h"
#include "plan/plan_report.h"
#include "state/state_store.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace millrace {
namespace {

struct Value {
  std::string_view key;  // That of its array, for an item.
  std::string_view text;
};

// Takes any text, and gives sense only for JSON without spaces.
std::vector<Value> ValuesOf(std::string_view json) {
  std::vector<Value> values;
  std::vector<Value> open;
  std::string_view key;
  for (size_t at = 0, end = 1; at < json.size(); at = end++) {
    if (json[at] == '{' || json[at] == '[') {
      open.push_back({key, json.substr(at)});
    } else if (json[at] == '}' || json[at] == ']') {
      if (open.empty()) break;
      key = open.back().key;
      values.push_back({key, {open.back().text.data(), json.data() + end}});
      open.pop_back();
    } else if (json[at] == '"') {
      while (end < json.size() && json[end] != '"') end += json[end] == '\\' ? 2 : 1;
      const std::string_view text = json.substr(at, ++end - at);
      if (end < json.size() && json[end] == ':') {
        key = text;
      } else {
        values.push_back({key, text});
      }
    } else if (json[at] != ',' && json[at] != ':') {
      end = std::min(json.find_first_of(",]}", at), json.size());
      values.push_back({key, json.substr(at, end - at)});
    }
  }
  return values;
}

// What the set-ups have under each key.
std::map<std::string, std::vector<std::string>, std::less<>>& KnownValues() {
  static std::map<std::string, std::vector<std::string>, std::less<>> known;
  return known;
}

std::string Replacement(const Value& value, std::minstd_rand& random) {
  static constexpr std::array kOdd = {"null",
                                      "[]",
                                      "{}",
                                      "\"\"",
                                      "true",
                                      "false",
                                      "-1",
                                      "0",
                                      "1",
                                      "7",
                                      "2147483647",
                                      "-2147483648",
                                      "9223372036854775807",
                                      "-9223372036854775808"};
  const auto known = KnownValues().find(value.key);
  const unsigned choice = random() % 8;
  if (choice < 4 && known != KnownValues().end()) {
    return known->second[random() % known->second.size()];
  }
  std::string text(value.text);
  if (choice == 4) return text + "," + text;
  if (choice != 5 || text.front() != '"') return kOdd.at(random() % kOdd.size());
  const size_t size = std::max<size_t>(text.size(), 2) - 2;
  text = text.substr(1, size) + std::string(16, ' ');
  text.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(text.data()), size, text.size()));
  return JsonQuote(text);
}

size_t Mutate(char* data, size_t size, size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  const std::vector<Value> values = ValuesOf({data, size});
  if (values.empty()) return size;
  const Value& value = values[random() % values.size()];
  std::string json(data, size);
  json.replace(value.text.data() - data, value.text.size(), Replacement(value, random));
  return json.size() > max_size ? size : json.copy(data, json.size());
}

}  // namespace

void PrepareTarget(const std::vector<std::filesystem::path>& setups) {
  for (const std::filesystem::path& folder : setups) {
    const std::string node = ReadFile(folder / "node.json");
    Plan(PlanNode::Parse(node));  // Throws unless the set-up is sound.
    AddSeed(node);
    for (const Value& value : ValuesOf(node)) {
      KnownValues()[std::string(value.key)].emplace_back(value.text);
    }
  }
}

void RunInput(std::string_view input) {
  StateStore store(0, 0, 1);
  std::optional<Refusable<PlannedOperator>> plan;
  // Whatever planning throws leaves the query on Flink.
  if (!Accepts<std::exception>([&] { plan.emplace(Plan(PlanNode::Parse(input))); })) return;
  ReportPlan(*plan);
  const auto* planned = std::get_if<PlannedOperator>(&*plan);
  if (planned == nullptr || !planned->keyed) return;
  planned->op->DeclareState(store);
  ParseManifest(WriteManifest(store.DeclaredTables()));
}

}  // namespace millrace

extern "C" [[gnu::visibility("default")]] size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size,
                                                                         size_t max_size,
                                                                         unsigned seed) {
  return millrace::Mutate(reinterpret_cast<char*>(data), size, max_size, seed);
}
