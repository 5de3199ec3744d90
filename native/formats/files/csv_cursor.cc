#include "formats/files/csv_cursor.h"

#include <simdjson.h>

#include "formats/csv/record_decoder.h"
#include "functions/text.h"

namespace millrace {
namespace {

// Without a last character that the next chunk may continue.
std::string_view WholeCharacters(std::string_view text) {
  for (int cut = 0; cut < 4 && !text.empty() && static_cast<uint8_t>(text.back()) >= 0x80; ++cut) {
    const bool continues = IsContinuation(text.back());
    text.remove_suffix(1);
    if (!continues) break;
  }
  return text;
}

class CsvCursor final : public RecordCursor {
 public:
  CsvCursor(const CodecSpec& spec, DecodedRows& rows) : records_(spec, rows), rows_(rows) {}

  void Begin(std::span<char> chunk, bool first, bool last) override {
    const std::string_view text(chunk.data(), chunk.size());
    const std::string_view whole = last ? text : WholeCharacters(text);
    is_utf8_ = simdjson::validate_utf8(whole) && !(first && csv::LooksWide(text));
    at_ = text.data() + (first ? csv::ByteOrderMarkSize(text) : 0);
    valid_end_ = whole.data() + whole.size();
    end_ = text.data() + text.size();
    last_ = last;
  }

  Stop Decode(uint32_t batch_size) override {
    if (!is_utf8_) return Stop::kFileForFlink;
    csv::Scanner& scanner = records_.scanner();
    while (!rows_.IsFull(batch_size)) {
      const char* const start = scanner.FindRecord(at_, end_);
      if (start == end_) return last_ ? Stop::kEndOfChunk : AwaitChunk();
      const csv::Scanner::Record record = scanner.Scan(start, end_);
      if (record.form == csv::Scanner::Form::kEndless) {
        return last_ ? Stop::kFileForFlink : AwaitChunk();
      }
      // Jackson ends a record by looking for the next, and loses it if that fails.
      const char* const next = scanner.FindRecord(record.end, end_);
      if (next >= valid_end_ && !last_) return AwaitChunk();
      record_ = {start, record.end};
      if (record_.size() > csv::kMaxRecordBytes) return Stop::kFileForFlink;
      at_ = next;
      const uint32_t first = rows_.size();
      if (!records_.Decode(record)) {
        rows_.Truncate(first);
        return Stop::kRecordForFlink;
      }
    }
    return Stop::kFullBatch;
  }

  std::string_view rest() const override { return {at_, end_}; }
  std::string_view record() const override { return record_; }

 private:
  Stop AwaitChunk() const {
    return rest().size() > csv::kMaxRecordBytes ? Stop::kFileForFlink : Stop::kEndOfChunk;
  }

  csv::RecordDecoder records_;
  DecodedRows& rows_;
  const char* at_ = nullptr;
  const char* valid_end_ = nullptr;
  const char* end_ = nullptr;
  bool is_utf8_ = true;
  bool last_ = false;
  std::string_view record_;
};

}  // namespace

std::unique_ptr<RecordCursor> MakeCsvCursor(const CodecSpec& spec, DecodedRows& rows) {
  return std::make_unique<CsvCursor>(spec, rows);
}

}  // namespace millrace
