// Flink counterparts: AvroRowDataSerializationSchema, RegistryAvroSerializationSchema and
// DebeziumAvroSerializationSchema.
#include <optional>
#include <string>

#include "formats/avro/binary.h"
#include "formats/avro/codecs.h"
#include "formats/avro/json_encoding.h"
#include "formats/avro/plan.h"
#include "formats/avro/writer.h"
#include "functions/text_buffer.h"

namespace millrace::avro {
namespace {

// A lesson says what Flink puts before each value: nothing, a schema's id, or a line separator.
// Until then all rows are Flink's.
class PrefixingEncoder : public Encoder {
 public:
  PrefixingEncoder(const Plan& plan, const Type& type) : writer_(plan, type) {}

  Result Encode(const Batch& batch, uint32_t row, ByteBuffer& out, Arena& scratch) final {
    if (!prefix_) return Result::kUnsure;
    out.Append(*prefix_);
    const Column record{.fields = const_cast<Column*>(batch.columns),
                        .field_count = batch.column_count,
                        .layout = Layout::kFields};
    return Write(record, row, batch.kind(row), out, scratch) ? Result::kMessage : Result::kUnsure;
  }

  void Learn(const Json& lesson) final { prefix_ = BytesFromJson(lesson["prefix"]); }

 protected:
  virtual bool Write(const Column& record, uint32_t row, RowKind /*kind*/, ByteBuffer& out,
                     Arena& scratch) {
    return writer_.Write(record, row, out, scratch);
  }

  const Writer writer_;

 private:
  std::optional<std::string> prefix_;
};

class JsonEncoder : public PrefixingEncoder {
 public:
  JsonEncoder(const Plan& plan, const CodecSpec& spec)
      : PrefixingEncoder(plan, spec.row_type), plan_(plan), jvm_(spec.jvm) {}

 private:
  bool Write(const Column& record, uint32_t row, RowKind /*kind*/, ByteBuffer& out,
             Arena& scratch) override {
    binary_.Clear();
    if (!writer_.Write(record, row, binary_, scratch)) return false;
    const char* end = binary_.Reserve(kLookAhead);
    TextBuffer text(scratch);
    return AppendJson(plan_, binary_.data(), end, jvm_, out, text) == end;
  }

  const Plan plan_;
  const JvmTraits jvm_;
  ByteBuffer binary_;
};

class DebeziumEncoder : public PrefixingEncoder {
 public:
  DebeziumEncoder(const Plan& plan, const Type& row)
      : PrefixingEncoder(plan, Type::Row({row, row, Type::Of(TypeId::kVarchar)})) {}

 private:
  bool Write(const Column& record, uint32_t row, RowKind kind, ByteBuffer& out,
             Arena& scratch) override {
    if (!writer_.BeginRecord(out)) return false;
    const auto write_image = [&](const Writer& image, bool present) {
      return present ? image.Write(record, row, out, scratch) : image.Write(Datum(), out, scratch);
    };
    const std::span<const Writer> fields = writer_.fields();
    const bool creates = IsAccumulate(kind);
    return write_image(fields[0], !creates) && write_image(fields[1], creates) &&
           fields[2].Write(Datum::Of<std::string_view>(creates ? "c" : "d"), out, scratch);
  }
};

}  // namespace

std::unique_ptr<Encoder> MakeEncoder(const CodecSpec& spec) {
  return std::make_unique<PrefixingEncoder>(Plan::FromJson(spec.settings["plan"]), spec.row_type);
}

std::unique_ptr<Encoder> MakeJsonEncoder(const CodecSpec& spec) {
  return std::make_unique<JsonEncoder>(Plan::FromJson(spec.settings["plan"]), spec);
}

std::unique_ptr<Encoder> MakeDebeziumEncoder(const CodecSpec& spec) {
  return std::make_unique<DebeziumEncoder>(Plan::FromJson(spec.settings["plan"]), spec.row_type);
}

}  // namespace millrace::avro
