#include "formats/json/lines_decoder.h"

#include <algorithm>
#include <utility>

#include "core/errors.h"

namespace millrace::json {
namespace {

// A batch has its columns even if none of them is demanded.
Demand AtLeastTheRow(Demand demand) {
  demand.Add(Demand::Nullness());
  return demand;
}

}  // namespace

LinesDecoder::LinesDecoder(Type row_type, const Demand& demand, DecodeOptions options,
                           uint32_t batch_size)
    : row_type_(std::move(row_type)),
      batch_size_(batch_size),
      context_{.options = options, .scanner = {}, .buffers = {}},
      rows_(row_type_, AtLeastTheRow(demand), batch_size, context_) {
  MILLRACE_CHECK(batch_size > 0 && batch_size <= kMaxBatchRows, "a batch size is out of range");
}

LinesDecoder::Result LinesDecoder::Decode(std::string_view lines, uint32_t max_rows) {
  MILLRACE_CHECK(lines.empty() || lines.back() == '\n', "the last line is not whole");
  rows_.Clear(used_rows_);
  context_.scanner.arena().Reset();

  const char* line = lines.data();
  const char* const end = line + lines.size();
  uint32_t size = 0;
  bool unsure = false;
  while (line != end && size < std::min(max_rows, batch_size_)) {
    if (*line == '\n' || (*line == '\r' && line[1] == '\n')) {
      line += *line == '\r' ? 2 : 1;
      continue;
    }
    const char* at = rows_.DecodeObject(SkipSpace(line), size);
    if (at != nullptr) at = SkipSpace(at);
    unsure = at == nullptr || *at != '\n' || static_cast<size_t>(at - line) > kMaxLineBytes;
    if (unsure) break;
    line = at + 1;
    ++size;
  }
  used_rows_ = unsure ? size + 1 : size;
  return {.batch = Batch::Of(rows_.Finish(size).children(), size),
          .consumed = static_cast<size_t>(line - lines.data()),
          .unsure = unsure};
}

}  // namespace millrace::json
