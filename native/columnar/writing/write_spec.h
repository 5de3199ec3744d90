// What all the Parquet files of one sink share. WriteSpec.java writes it, and has made sure that
// each node of the schema suits its Flink type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "columnar/conventions.h"
#include "core/type.h"
#include "functions/time/time_zone.h"

namespace millrace::writing {

// These two count as Parquet does.
enum class Physical : uint8_t { kBool, kInt32, kInt64, kInt96, kFloat, kDouble, kBinary, kFixed };
enum class Repetition : uint8_t { kRequired, kOptional, kRepeated };

enum class Codec : uint8_t { kUncompressed, kSnappy, kGzip, kZstd, kLz4Raw };

// A node of Parquet's schema. A list or a map has one repeated group, which has the rest.
struct SchemaNode {
  std::string name;
  std::string path;
  Repetition repetition = Repetition::kRequired;
  int id = -1;
  // As parquet-java prints them: TIMESTAMP, with MICROS and true. Empty for none.
  std::string annotation;
  std::vector<std::string> arguments;
  std::vector<SchemaNode> children;
  int leaf = -1;  // Or -1 for a group.
  // Of what is below the node, when it is there.
  uint8_t definition_level = 0;
  uint8_t repetition_level = 0;
};

struct Leaf {
  std::string path;
  Physical physical = Physical::kBool;
  size_t width = 0;             // Of a value; 0 if it varies. A boolean takes a byte until packed.
  int64_t units_per_milli = 1;  // Of a time or a timestamp.
  int precision = 0;            // Of a decimal, else 0.
  bool timestamp = false;
  bool optional = false;
  uint8_t max_definition = 0;
  uint8_t max_repetition = 0;
  bool dictionary = false;
  bool statistics = true;
  uint32_t bloom_bytes = 0;  // The most that its filter may take; 0 for no filter.
  int64_t bloom_distinct = 0;
  double bloom_fpp = 0;
};

struct WriteSpec {
  static WriteSpec FromJson(const Json& json);

  Type type;                // Of the batches.
  std::vector<int> fields;  // The batch's column for each child of the root.
  SchemaNode root;
  std::vector<Leaf> leaves;
  Conventions conventions = Conventions::kFlinkUtc;
  TimeZone zone;  // For kFlinkLocal: the JVM's, by the rules of java.util.TimeZone.

  Codec codec = Codec::kUncompressed;
  std::optional<int> codec_level;
  size_t row_group_bytes = 0;
  size_t page_bytes = 0;
  uint32_t page_rows = 0;
  size_t dictionary_bytes = 0;
  bool version2_pages = false;
  bool page_checksums = false;
  // To how many bytes the bounds of strings are cut, in the footer and in the page index.
  size_t statistics_length = 0;
  size_t column_index_length = 0;
  std::vector<std::pair<std::string, std::string>> footer;
};

}  // namespace millrace::writing
