// Flink counterparts: AvroRowDataDeserializationSchema, RegistryAvroDeserializationSchema and
// DebeziumAvroDeserializationSchema.
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "formats/avro/binary.h"
#include "formats/avro/codecs.h"
#include "formats/avro/json_encoding.h"
#include "formats/avro/program.h"
#include "formats/avro/reader.h"
#include "formats/cdc/changes.h"

namespace millrace::avro {
namespace {

static_assert(kLookAhead <= kMessagePadding);

// Flink's decoder keeps what a message has too many of, and reads that before the next message.
// While it holds such bytes, we are paused.
class PausingDecoder : public Decoder {
 public:
  explicit PausingDecoder(DecodedRows& rows) : rows_(rows), reader_(rows) {}

  bool DecodeNull() override { return true; }
  void Learn(const Json& lesson) override { paused_ = lesson["paused"].AsBool(); }

 protected:
  bool ReadRow(const Step* program, std::string_view bytes) {
    if (paused_ || program == nullptr) return false;
    const std::optional<uint32_t> row = rows_.Add();
    return row && reader_.Read(program, bytes, *row) && !rows_.root().IsNull(*row);
  }

  DecodedRows& rows_;
  Reader reader_;
  Arena programs_;
  bool paused_ = false;
};

class PlainDecoder : public PausingDecoder {
 public:
  PlainDecoder(const Plan& plan, DecodedRows& rows)
      : PausingDecoder(rows), program_(Compile(plan, rows.root(), programs_)) {}

  bool Decode(std::string_view message) override { return ReadRow(program_, message); }

 private:
  const Step* program_;
};

class JsonDecoder : public PlainDecoder {
 public:
  JsonDecoder(const Plan& plan, DecodedRows& rows)
      : PlainDecoder(plan, rows), plan_(plan), json_(rows.arena()) {}

  bool Decode(std::string_view message) override {
    return json_.Translate(plan_, message) && PlainDecoder::Decode(json_.TakeBinary());
  }

 private:
  const Plan plan_;
  JsonReader json_;
};

// A message is a zero, the writer's schema's id in four bytes, and the value.
class ConfluentDecoder : public PausingDecoder {
 public:
  using PausingDecoder::PausingDecoder;

  bool Decode(std::string_view message) override {
    const Step* program = TakeHeader(message);
    return ReadRow(program, message);
  }

  void Learn(const Json& lesson) override {
    PausingDecoder::Learn(lesson);
    if (lesson["plan"].is_null()) return;
    last_program_ = nullptr;
    if (lesson["forget"].AsBool()) {
      by_id_.clear();
      programs_.Reset();
    }
    by_id_[lesson["id"].AsInt()] = CompileFor(Plan::FromJson(lesson["plan"]));
  }

 protected:
  virtual const Step* CompileFor(const Plan& plan) {
    return Compile(plan, rows_.root(), programs_);
  }

  // Null if there is no header, or the id is unknown.
  const Step* TakeHeader(std::string_view& message) {
    constexpr size_t kHeaderBytes = 5;
    if (message.size() < kHeaderBytes || message[0] != 0) return nullptr;
    const auto id = static_cast<int32_t>(__builtin_bswap32(Load<uint32_t>(message.data() + 1)));
    message.remove_prefix(kHeaderBytes);
    if (id != last_id_ || last_program_ == nullptr) {
      const auto found = by_id_.find(id);
      last_id_ = id;
      last_program_ = found == by_id_.end() ? nullptr : found->second;
    }
    return last_program_;
  }

 private:
  std::unordered_map<int32_t, const Step*> by_id_;
  int32_t last_id_ = 0;
  const Step* last_program_ = nullptr;
};

// The images become rows as they come, before the op says which of them count.
class DebeziumDecoder : public ConfluentDecoder {
 public:
  using ConfluentDecoder::ConfluentDecoder;

  bool Decode(std::string_view message) override {
    if (message.empty()) return true;
    const Step* program = TakeHeader(message);
    op_.Clear(0, 1);
    if (paused_ || program == nullptr || !reader_.Read(program, message, 0)) return false;
    const std::string_view op = op_.IsNull(0) ? "" : op_.At<std::string_view>(0);
    const auto change = [&](cdc::Operation operation) {
      return cdc::MakeChanges(operation, reader_.before(), reader_.after(), rows_);
    };
    if (op == "c" || op == "r") return change(cdc::Operation::kInsert);
    if (op == "u") return change(cdc::Operation::kUpdate);
    return op == "d" && change(cdc::Operation::kDelete);
  }

 private:
  const Step* CompileFor(const Plan& plan) override {
    return CompileEnvelope(plan, rows_.root(), op_, programs_);
  }

  const Type op_type_ = Type::Of(TypeId::kVarchar);
  ColumnBuilder::Memory op_memory_;
  ColumnBuilder op_{op_type_, Demand::Everything(), 1, op_memory_};
};

}  // namespace

std::unique_ptr<Decoder> MakeDecoder(const CodecSpec& spec, DecodedRows& rows) {
  return std::make_unique<PlainDecoder>(Plan::FromJson(spec.settings["plan"]), rows);
}

std::unique_ptr<Decoder> MakeJsonDecoder(const CodecSpec& spec, DecodedRows& rows) {
  return std::make_unique<JsonDecoder>(Plan::FromJson(spec.settings["plan"]), rows);
}

std::unique_ptr<Decoder> MakeConfluentDecoder(const CodecSpec& /*spec*/, DecodedRows& rows) {
  return std::make_unique<ConfluentDecoder>(rows);
}

std::unique_ptr<Decoder> MakeDebeziumDecoder(const CodecSpec& /*spec*/, DecodedRows& rows) {
  return std::make_unique<DebeziumDecoder>(rows);
}

}  // namespace millrace::avro
