// Messages that Arrow's own writer makes, and what our decoder makes of them.
#pragma once

#include <arrow/type.h>
#include <arrow/util/compression.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "columnar/ipc/log_decoder.h"

namespace millrace::ipc {

using Codec = arrow::Compression::type;

struct Field {
  std::shared_ptr<arrow::DataType> type;
  std::string values;  // As JSON.
};

std::string MessageOf(const std::vector<Field>& fields, Codec codec = Codec::ZSTD);

Type Nested(TypeId id, std::vector<Type> children);
Type Required(Type type);

// Three rows of each scalar type, and the same with collections.
Type Scalars();
std::vector<Field> ScalarValues();
std::pair<Type, std::vector<Field>> EveryLayout();

void Load(LogDecoder& decoder, size_t schema, uint32_t rows, const std::string& message,
          const std::string& changes = "");
// No rows if they are left to Fluss.
std::vector<std::string> Decode(const Type& type, uint32_t rows, const std::string& message,
                                const Demand& demand = Demand::Everything());

}  // namespace millrace::ipc
