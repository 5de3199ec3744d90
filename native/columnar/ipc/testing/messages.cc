#include "columnar/ipc/testing/messages.h"

#include <arrow/array/array_base.h>
#include <arrow/buffer.h>
#include <arrow/ipc/writer.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>

#include <cstring>

#include "core/testing/text_rows.h"

namespace millrace::ipc {

using enum TypeId;

std::string MessageOf(const std::vector<Field>& fields, Codec codec) {
  arrow::FieldVector schema;
  arrow::ArrayVector arrays;
  for (const Field& field : fields) {
    schema.push_back(arrow::field("f", field.type));
    arrays.push_back(arrow::json::ArrayFromJSONString(field.type, field.values).ValueOrDie());
  }
  arrow::ipc::IpcWriteOptions options;
  options.use_threads = false;
  options.codec = arrow::util::Codec::Create(codec).ValueOrDie();
  const auto batch = arrow::RecordBatch::Make(arrow::schema(schema), arrays[0]->length(), arrays);
  return arrow::ipc::SerializeRecordBatch(*batch, options).ValueOrDie()->ToString();
}

Type Nested(TypeId id, std::vector<Type> children) {
  Type type = Type::Of(id);
  type.children = std::move(children);
  return type;
}

Type Required(Type type) {
  type.nullable = false;
  return type;
}

void Load(LogDecoder& decoder, size_t schema, uint32_t rows, const std::string& message,
          const std::string& changes) {
  const std::string bytes = changes + message;
  std::memcpy(decoder.Load({schema, rows, !changes.empty(), bytes.size()}), bytes.data(),
              bytes.size());
}

std::vector<std::string> Decode(const Type& type, uint32_t rows, const std::string& message,
                                const Demand& demand) {
  LogDecoder decoder(type, demand);
  std::vector<int> origins;
  while (origins.size() < type.children.size()) origins.push_back(static_cast<int>(origins.size()));
  decoder.Begin(false);
  Load(decoder, decoder.AddSchema(type, origins), rows, message);
  return decoder.Append(0, rows, 5) ? FormatRows(type, decoder.Finish())
                                    : std::vector<std::string>();
}

Type Scalars() {
  return Type::Row({Type::Of(kBoolean), Type::Of(kSmallInt), Type::Of(kDecimal, 5, 2),
                    Type::Of(kVarchar), Type::Of(kBinary, 2), Type::Of(kTime), Type::Of(kTimestamp),
                    Type::Of(kTimestampLtz, 9),
                    Type::Row({Required(Type::Of(kInt)), Type::Of(kVarbinary)})});
}

std::vector<Field> ScalarValues() {
  using arrow::TimeUnit;
  return {{arrow::boolean(), "[true, null, false]"},
          {arrow::int16(), "[1, null, -3]"},
          {arrow::decimal128(5, 2), R"(["1.50", null, "-999.99"])"},
          {arrow::utf8(), R"(["a", null, ""])"},
          {arrow::fixed_size_binary(2), R"(["ab", null, "cd"])"},
          {arrow::time32(TimeUnit::SECOND), "[2, null, 0]"},
          {arrow::timestamp(TimeUnit::SECOND), "[3, null, -3]"},
          {arrow::timestamp(TimeUnit::NANO), "[4000007, null, -4000000]"},
          {arrow::struct_({arrow::field("a", arrow::int32()), arrow::field("b", arrow::binary())}),
           R"([[1, "x"], null, [3, null]])"}};
}

std::pair<Type, std::vector<Field>> EveryLayout() {
  Type type = Scalars();
  std::vector<Field> fields = ScalarValues();
  type.children.push_back(Nested(kMap, {Type::Of(kVarchar), Nested(kArray, {Type::Of(kVarchar)})}));
  fields.push_back({arrow::map(arrow::utf8(), arrow::list(arrow::utf8())),
                    R"([[["a", ["b", null]], ["c", null]], null, []])"});
  return {type, fields};
}

}  // namespace millrace::ipc
