// The libFuzzer target for Parquet files. An input is a byte that picks a connector's conventions
// and a batch size, and a file. Formatting the rows reads every value.
#include <array>
#include <string>

#include "columnar/reading/testing/test_file.h"
#include "fuzz/target.h"

namespace millrace {
namespace {

using parquet::ConvertedType;
using parquet::Encoding;
using parquet::LogicalType;
using parquet::schema::GroupNode;
using parquet::schema::PrimitiveNode;
using Physical = parquet::Type;
using enum parquet::Repetition::type;

constexpr std::array kConventions = {Conventions::kDelta, Conventions::kIceberg,
                                     Conventions::kPaimon, Conventions::kFlinkUtc};
constexpr size_t kRows = 3;

reading::TestFile Seed() {
  const auto number = [](const char* name, parquet::Repetition::type repetition) {
    return PrimitiveNode::Make(name, repetition, Physical::INT32);
  };
  const auto text = [](const char* name, parquet::Repetition::type repetition) {
    return PrimitiveNode::Make(name, repetition, LogicalType::String(), Physical::BYTE_ARRAY);
  };
  const auto list = GroupNode::Make("list", REPEATED, {number("element", OPTIONAL)});
  const auto entries =
      GroupNode::Make("key_value", REPEATED, {text("key", REQUIRED), number("value", OPTIONAL)});
  return {{number("a", OPTIONAL), text("b", OPTIONAL),
           PrimitiveNode::Make("c", REQUIRED, LogicalType::Decimal(12, 2), Physical::INT64),
           GroupNode::Make("d", OPTIONAL, {list}, ConvertedType::LIST),
           GroupNode::Make("e", OPTIONAL, {entries}, ConvertedType::MAP),
           GroupNode::Make("f", OPTIONAL, {number("x", OPTIONAL)})},
          {{{1, 0, 1}, {}, {7, -7}},
           {{1, 1, 0}, {}, {}, {"one", ""}},
           {{}, {}, {150, 0, -99}},
           {{3, 2, 0, 1}, {0, 1, 0, 0}, {4}},
           {{2, 2, 1, 0}, {0, 1, 0, 0}, {}, {"k", "l"}},
           {{3, 2, 1, 0}, {0, 1, 0, 0}, {5}},
           {{2, 1, 0}, {}, {6}}}};
}

reading::TestRead Reading(uint8_t choice) {
  return {.fields = R"({"type": "INTEGER"}, {"type": "VARCHAR"},
              {"type": "DECIMAL", "precision": 12, "scale": 2},
              {"type": "ARRAY", "children": [{"type": "INTEGER"}]},
              {"type": "MAP", "children": [{"type": "VARCHAR"}, {"type": "INTEGER"}]},
              {"type": "ROW", "children": [{"type": "INTEGER"}]})",
          .matches = R"({"name": "a"}, {"name": "b"}, {"name": "c"},
              {"name": "d", "children": [{}]}, {"name": "e", "children": [{}, {}]},
              {"name": "f", "children": [{"name": "x"}]})",
          .conventions = kConventions[choice % kConventions.size()],
          .batch_size = choice < kConventions.size() ? 1024 : 2};
}

}  // namespace

void PrepareTarget(const std::vector<std::filesystem::path>& /*setups*/) {
  reading::TestFile seed = Seed();
  for (const auto encoding : {Encoding::PLAIN, Encoding::RLE_DICTIONARY}) {
    for (const auto codec : {parquet::Compression::UNCOMPRESSED, parquet::Compression::SNAPPY}) {
      for (const bool version2_pages : {false, true}) {
        seed.encoding = encoding;
        seed.codec = codec;
        seed.version2_pages = version2_pages;
        const std::string file = seed.Write();
        const reading::TestResult read = Reading(0).Of(file);
        Require(read.rows.size() == kRows, read.refusal.c_str());
        AddSeed('\0' + file);
      }
    }
  }
}

void RunInput(std::string_view input) {
  if (input.empty()) return;
  Reading(static_cast<uint8_t>(input[0])).Of(std::string(input.substr(1)));
}

}  // namespace millrace
