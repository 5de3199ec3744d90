#include "formats/raw/codec.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "functions/text/character_table.h"
#include "functions/text/charset_coding.h"
#include "functions/text_buffer.h"

namespace millrace::raw {
namespace {

// Of a text that changes its charset. A longer one is left to Flink.
constexpr size_t kMaxConvertedBytes = size_t{16} << 20;

// The pages of a charset's table that RawFormat.java has sent so far.
class LearnedTable {
 public:
  void Learn(const Json& lesson) {
    for (const Json& page : lesson.items()) {
      const auto number = static_cast<size_t>(page["number"].AsInt());
      if (number >= pages_.size()) pages_.resize(number + 1);
      pages_[number].clear();
      for (const Json& entry : page["entries"].items()) {
        pages_[number].push_back({static_cast<uint64_t>(entry.AsInt64())});
      }
    }
  }

  auto Lookup() const {
    return [this](char32_t code) -> CharacterTable::Entry {
      const size_t page = code / kPageSize;
      if (page >= pages_.size() || pages_[page].size() != kPageSize) return {};
      return pages_[page][code % kPageSize];
    };
  }

 private:
  static constexpr size_t kPageSize = 256;

  std::vector<std::vector<CharacterTable::Entry>> pages_;
};

struct Form {
  explicit Form(const CodecSpec& spec)
      : type(spec.row_type.children.at(0)),
        width(type.layout() == Layout::kBytes ? 0 : ValueWidth(type.layout())),
        big_endian(spec.settings["bigEndian"].AsBool()),
        charset(type.is_text() ? static_cast<CharsetKind>(spec.settings["charsetKind"].AsInt())
                               : CharsetKind::kUtf8) {
    if (charset == CharsetKind::kOther) {
      throw CodecRefusal("the native codec does not know the charset " +
                         spec.settings["charset"].AsString());
    }
  }

  void CopyNumber(const char* from, char* to) const {
    if (big_endian) {
      std::reverse_copy(from, from + width, to);
    } else {
      std::copy_n(from, width, to);
    }
  }

  const Type& type;
  const size_t width;  // 0 if any will do.
  const bool big_endian;
  const CharsetKind charset;  // UTF-8 passes unchecked, like any other bytes.
};

class RawDecoder final : public Decoder {
 public:
  RawDecoder(const CodecSpec& spec, DecodedRows& rows)
      : form_(spec), rows_(rows), column_(rows.root().parts()[0]) {
    column_.set_java_objects(form_.charset != CharsetKind::kUtf8);
  }

  bool Decode(std::string_view message) override {
    const std::optional<uint32_t> row = rows_.Add();
    if (!row) return false;
    if (form_.width == 0) return SetBytes(*row, message);
    if (message.size() != form_.width) return false;
    if (form_.type.id == TypeId::kBoolean) {
      column_.Set<uint8_t>(*row, message[0] != 0 ? 1 : 0);
      return true;
    }
    column_.SetPresent(*row);
    WithBits(form_.type.layout(), [&]<typename Bits>() {
      form_.CopyNumber(message.data(), reinterpret_cast<char*>(&column_.At<Bits>(*row)));
    });
    return true;
  }

  bool DecodeNull() override { return rows_.Add().has_value(); }
  void Learn(const Json& lesson) override { table_.Learn(lesson); }

 private:
  bool SetBytes(uint32_t row, std::string_view message) {
    std::optional<std::string_view> bytes = message;
    if (form_.charset != CharsetKind::kUtf8 && column_.is_demanded()) {
      if (message.size() > kMaxConvertedBytes) return false;
      TextBuffer text(rows_.arena());
      bytes = DecodeText(message, form_.charset, table_.Lookup(), text);
    }
    if (bytes) column_.Set(row, *bytes);
    return bytes.has_value();
  }

  const Form form_;
  DecodedRows& rows_;
  ColumnBuilder& column_;
  LearnedTable table_;
};

class RawEncoder final : public Encoder {
 public:
  explicit RawEncoder(const CodecSpec& spec) : form_(spec) {}

  Result Encode(const Batch& batch, uint32_t row, ByteBuffer& out, Arena& scratch) override {
    const Column& column = batch.columns[0];
    if (column.IsNull(row)) return Result::kNull;
    if (form_.width != 0) {
      char* to = out.Reserve(form_.width);
      form_.CopyNumber(column.data<char>() + row * form_.width, to);
      out.Commit(to + form_.width);
      return Result::kMessage;
    }
    std::optional<std::string_view> bytes = column.data<std::string_view>()[row];
    if (form_.charset != CharsetKind::kUtf8) {
      if (bytes->size() > kMaxConvertedBytes) return Result::kUnsure;
      TextBuffer text(scratch);
      bytes = EncodeText(*bytes, form_.charset, table_.Lookup(), scratch, text);
    }
    if (!bytes) return Result::kUnsure;
    out.Append(*bytes);
    return Result::kMessage;
  }

  void Learn(const Json& lesson) override { table_.Learn(lesson); }

 private:
  const Form form_;
  LearnedTable table_;
};

}  // namespace

std::unique_ptr<Decoder> MakeDecoder(const CodecSpec& spec, DecodedRows& rows) {
  return std::make_unique<RawDecoder>(spec, rows);
}

std::unique_ptr<Encoder> MakeEncoder(const CodecSpec& spec) {
  return std::make_unique<RawEncoder>(spec);
}

}  // namespace millrace::raw
