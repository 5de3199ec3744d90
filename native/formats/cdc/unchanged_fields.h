// Completes the old rows of Canal and Maxwell, which have only the fields that an update changed.
// To Flink, a field has changed if its name occurs anywhere in `old`: in any row, at any depth.
#pragma once

#include <vector>

#include "formats/cdc/changes.h"
#include "formats/column_builder.h"
#include "formats/json/members.h"
#include "formats/json/open_objects.h"
#include "formats/json/scanner.h"

namespace millrace::cdc {

class UnchangedFields {
 public:
  // `fields` has the names of the first parts of `root`. All three must outlive this.
  UnchangedFields(const json::Members& fields, ColumnBuilder& root, json::Scanner& scanner)
      : fields_(fields), root_(root), scanner_(scanner) {}

  // Returns false if it is unsure. Requires: `before` was decoded from `old`.
  bool Fill(const char* old, Images before, Images after);

 private:
  const char* MarkNames(const char* at);

  const json::Members& fields_;
  ColumnBuilder& root_;
  json::Scanner& scanner_;
  std::vector<bool> changed_;
  json::OpenObjects objects_;
};

}  // namespace millrace::cdc
