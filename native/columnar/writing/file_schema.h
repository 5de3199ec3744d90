// A WriteSpec in the terms of Parquet C++.
#pragma once

#include <parquet/properties.h>
#include <parquet/schema.h>

#include <memory>

#include "columnar/writing/write_spec.h"

namespace millrace::writing {

struct FileSchema {
  explicit FileSchema(const WriteSpec& spec);

  const WriteSpec& spec;
  parquet::SchemaDescriptor descriptor;
  std::shared_ptr<parquet::WriterProperties> properties;
  // What the two versions of pages call a dictionary, and a page that uses it.
  parquet::Encoding::type dictionary_encoding = parquet::Encoding::PLAIN_DICTIONARY;
  parquet::Encoding::type index_encoding = parquet::Encoding::PLAIN_DICTIONARY;
};

}  // namespace millrace::writing
