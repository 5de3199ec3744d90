// Finds the source's fields in a file's schema. All of them are checked, as stock checks them, and
// the demanded ones are marked for reading.
#pragma once

#include <parquet/schema.h>

#include <cstdint>
#include <span>
#include <vector>

#include "columnar/reading/conversion.h"
#include "columnar/reading/field.h"
#include "columnar/reading/scan.h"
#include "core/json.h"

namespace millrace::reading {

struct Leaf {
  enum class Need : uint8_t { kNothing, kLevels, kValues };

  int column;  // In the file.
  Conversion conversion;
  Need need;
};

struct Binding {
  Field root;
  std::vector<Leaf> leaves;  // What Field::leaf counts.
};

// `matches` are the FieldMatches of Java, and `constants` has the fields of the scan's type.
Binding Bind(const Scan& scan, const parquet::SchemaDescriptor& schema, const Json& matches,
             const Demand& demand, std::span<const Column> constants);

}  // namespace millrace::reading
