#include "formats/json/lines_decoder.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"

namespace millrace::json {

LinesDecoder::LinesDecoder(Type row_type, const Demand& demand, DecodeOptions options,
                           uint32_t batch_size)
    : row_type_(std::move(row_type)),
      batch_size_(batch_size),
      rows_(row_type_, demand, batch_size),
      context_(options, rows_.arena()),
      object_(LeavesOf(rows_.root(), row_type_.children.size()), context_) {}

LinesDecoder::Result LinesDecoder::Decode(std::string_view lines, uint32_t max_rows) {
  MILLRACE_CHECK(lines.empty() || lines.back() == '\n', "the last line is not whole");
  rows_.Reset();
  const Scanner& scanner = context_.scanner;

  const char* line = lines.data();
  const char* const end = line + lines.size();
  uint32_t size = 0;
  bool unsure = false;
  while (line != end && size < std::min(max_rows, batch_size_)) {
    if (*line == '\n' || (*line == '\r' && line[1] == '\n')) {
      line += *line == '\r' ? 2 : 1;
      continue;
    }
    rows_.Add();
    const char* at = object_.DecodeObject(scanner.SkipSpace(line), size);
    if (at != nullptr) at = scanner.SkipSpace(at);
    unsure = at == nullptr || *at != '\n' || static_cast<size_t>(at - line) > kMaxTextBytes;
    if (unsure) break;
    line = at + 1;
    ++size;
  }
  rows_.Truncate(size);
  return {.batch = rows_.Finish(),
          .consumed = static_cast<size_t>(line - lines.data()),
          .unsure = unsure};
}

}  // namespace millrace::json
