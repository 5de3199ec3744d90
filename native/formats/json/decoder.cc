#include "formats/json/decoder.h"

#include <vector>

#include "formats/json/field_decoder.h"
#include "formats/json/types.h"

namespace millrace::json {
namespace {

static_assert(kMessagePadding >= kScanPadding);

// A projection of nested fields gives each column a path.
std::vector<Leaf> ProjectedLeaves(const CodecSpec& spec, ColumnBuilder& root) {
  std::vector<Leaf> leaves = LeavesOf(root, root.parts().size());
  size_t column = 0;
  for (const Json& names : spec.settings["paths"].items()) {
    std::vector<std::string>& path = leaves.at(column++).path;
    path.clear();
    for (const Json& name : names.items()) path.push_back(name.AsString());
  }
  return leaves;
}

class RowsDecoder final : public Decoder {
 public:
  RowsDecoder(const CodecSpec& spec, DecodedRows& rows)
      : rows_(rows),
        context_(DecodeOptions::Of(spec), rows.arena()),
        object_(ProjectedLeaves(spec, rows.root()), context_) {}

  bool Decode(std::string_view message) override {
    const char* at = context_.scanner.Begin(message);
    if (at == nullptr) return false;
    if (*at == '{') return DecodeRow(at) != nullptr;
    if (!context_.options.arrays) return message.empty();
    const auto decode_row = [&](const char* row) { return DecodeRow(row); };
    return message.empty() || context_.scanner.ScanItems<'[', ']'>(at, decode_row) != nullptr;
  }

  const char* DecodeLine(const char* line) override {
    if (*line != '{') return nullptr;
    context_.scanner.Begin({line, line});
    const char* at = DecodeRow(line);
    if (at == nullptr) return nullptr;
    at = context_.scanner.SkipSpace(at);
    return *at == '\n' && static_cast<size_t>(at - line) <= kMaxTextBytes ? at : nullptr;
  }

  bool DecodeNull() override { return true; }

 private:
  const char* DecodeRow(const char* at) {
    const std::optional<uint32_t> row = rows_.Add();
    return row ? object_.DecodeObject(at, *row) : nullptr;
  }

  DecodedRows& rows_;
  DecodeContext context_;
  FieldDecoder object_;
};

}  // namespace

std::unique_ptr<Decoder> MakeDecoder(const CodecSpec& spec, DecodedRows& rows) {
  RequireJsonType(spec.row_type);
  return std::make_unique<RowsDecoder>(spec, rows);
}

}  // namespace millrace::json
