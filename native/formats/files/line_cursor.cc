#include "formats/files/line_cursor.h"

#include <cstring>
#include <utility>

#include "core/errors.h"

namespace millrace {
namespace {

class LineCursor final : public RecordCursor {
 public:
  LineCursor(std::unique_ptr<Decoder> decoder, DecodedRows& rows)
      : decoder_(std::move(decoder)), rows_(rows) {}

  void Begin(std::span<char> text, bool /*first*/, bool /*last*/) override {
    MILLRACE_CHECK(text.empty() || text.back() == '\n', "the last line is not whole");
    at_ = text.data();
    end_ = at_ + text.size();
  }

  Stop Decode(uint32_t batch_size) override {
    while (at_ != end_) {
      if (rows_.IsFull(batch_size)) return Stop::kFullBatch;
      const uint32_t first = rows_.size();
      if (const char* feed = decoder_->DecodeLine(at_)) {
        at_ += feed + 1 - at_;
        continue;
      }
      if (rows_.size() != first) rows_.Truncate(first);
      auto* const feed = static_cast<char*>(std::memchr(at_, '\n', end_ - at_));
      const bool decoded = DecodeUpTo(feed != at_ && feed[-1] == '\r' ? feed - 1 : feed);
      if (!decoded) {
        rows_.Truncate(first);
        if (first > 0 && rows_.overflowed()) return Stop::kFullBatch;
      }
      at_ = feed + 1;
      if (!decoded) return Stop::kRecordForFlink;
    }
    return Stop::kEndOfChunk;
  }

  std::string_view record() const override { return line_; }
  void Learn(const Json& lesson) override { decoder_->Learn(lesson); }

 private:
  bool DecodeUpTo(char* end) {
    line_ = {at_, end};
    const char line_break = std::exchange(*end, '\n');
    const bool decoded = decoder_->Decode(line_);
    *end = line_break;
    return decoded;
  }

  const std::unique_ptr<Decoder> decoder_;
  DecodedRows& rows_;
  char* at_ = nullptr;
  char* end_ = nullptr;
  std::string_view line_;
};

}  // namespace

std::unique_ptr<RecordCursor> MakeLineCursor(std::unique_ptr<Decoder> decoder, DecodedRows& rows) {
  return std::make_unique<LineCursor>(std::move(decoder), rows);
}

}  // namespace millrace
