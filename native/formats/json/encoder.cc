#include "formats/json/encoder.h"

#include "formats/json/row_writer.h"

namespace millrace::json {
namespace {

class RowEncoder final : public Encoder {
 public:
  explicit RowEncoder(const CodecSpec& spec) : writer_(spec) {}

  Result Encode(const Batch& batch, uint32_t row, ByteBuffer& out, Arena& scratch) override {
    return writer_.Write(batch.columns, row, out, scratch) ? Result::kMessage : Result::kUnsure;
  }

 private:
  RowWriter writer_;
};

}  // namespace

std::unique_ptr<Encoder> MakeEncoder(const CodecSpec& spec) {
  return std::make_unique<RowEncoder>(spec);
}

}  // namespace millrace::json
