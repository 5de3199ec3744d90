#include "formats/cdc/json_encoder.h"

#include <algorithm>
#include <string>

#include "formats/cdc/json_dialect.h"
#include "formats/json/row_writer.h"

namespace millrace::cdc {
namespace {

// What a message has around its row.
struct Envelope {
  Envelope(const JsonDialect& dialect, Operation operation, bool ignore_null_fields) {
    const bool is_after = operation == Operation::kInsert || dialect.is_terse;
    head = JsonQuote(is_after ? dialect.after : dialect.before) + (dialect.has_arrays ? ":[" : ":");
    tail = dialect.has_arrays ? "]," : ",";
    if (!dialect.is_terse && !ignore_null_fields) {
      if (is_after) {
        head.insert(0, JsonQuote(dialect.before) + ":null,");
      } else {
        tail += JsonQuote(dialect.after) + ":null,";
      }
    }
    const auto name = std::ranges::find(dialect.operations, operation, &OperationName::operation);
    head.insert(0, "{");
    tail += JsonQuote(dialect.operation) + ':' + JsonQuote(name->name) + '}';
  }

  std::string head;
  std::string tail;
};

class JsonEncoder final : public Encoder {
 public:
  explicit JsonEncoder(const CodecSpec& spec)
      : writer_(spec),
        insertion_(JsonDialect::Of(spec), Operation::kInsert, writer_.ignores_null_fields()),
        deletion_(JsonDialect::Of(spec), Operation::kDelete, writer_.ignores_null_fields()) {}

  Result Encode(const Batch& batch, uint32_t row, ByteBuffer& out, Arena& scratch) override {
    const Envelope& envelope = IsAccumulate(batch.kind(row)) ? insertion_ : deletion_;
    out.Append(envelope.head);
    if (!writer_.Write(batch.columns, row, out, scratch)) return Result::kUnsure;
    out.Append(envelope.tail);
    return Result::kMessage;
  }

 private:
  json::RowWriter writer_;
  const Envelope insertion_;
  const Envelope deletion_;
};

}  // namespace

std::unique_ptr<Encoder> MakeJsonEncoder(const CodecSpec& spec) {
  return std::make_unique<JsonEncoder>(spec);
}

}  // namespace millrace::cdc
