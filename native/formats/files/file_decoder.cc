#include "formats/files/file_decoder.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "core/demand.h"
#include "core/errors.h"
#include "formats/files/csv_cursor.h"
#include "formats/files/line_cursor.h"

namespace millrace {
namespace {

// The rows of one line stay together, however small the batches are meant to be.
constexpr uint32_t kLeastDecodedRows = 1024;

Demand OfDecodedColumns(const Demand& of_source, std::span<const int> origins) {
  Demand demand = Demand::Nullness();
  for (size_t i = 0; i < origins.size(); ++i) {
    if (origins[i] >= 0) demand.Add(Demand::OfField(origins[i], of_source.field(i)));
  }
  return demand;
}

}  // namespace

FileDecoder::FileDecoder(const Json& config)
    : spec_(CodecSpec::FromJson(config)),
      batch_size_(config["batchSize"].AsInt()),
      origins_(config["origins"].AsInts()),
      rows_(spec_.row_type, OfDecodedColumns(Demand::FromJson(config["demand"]), origins_),
            std::max(batch_size_, kLeastDecodedRows)),
      cursor_(config["lines"].AsBool()
                  ? MakeLineCursor(MakeDecoder(config["codec"].AsString(), spec_, rows_), rows_)
                  : MakeCsvCursor(spec_, rows_)),
      columns_(origins_.size()) {
  const auto exists = [&](int i) { return i < std::ssize(spec_.row_type.children); };
  MILLRACE_CHECK(std::ranges::all_of(origins_, exists), "a format lacks a column of its source");
  for (const Json& lesson : config["lessons"].items()) cursor_->Learn(lesson);
}

void FileDecoder::BeginSplit(const Batch* constants) {
  first_chunk_ = true;
  if (constants == nullptr) return;
  split_arena_.Reset();
  const Selection always_first(split_arena_.AllocateZeroed<uint32_t>(rows_.capacity()),
                               rows_.capacity());
  for (size_t i = 0; i < origins_.size(); ++i) {
    if (origins_[i] < 0) columns_[i] = constants->columns[i].Gather(always_first, split_arena_);
  }
}

char* FileDecoder::MakeRoom(size_t size) {
  const std::string rest(first_chunk_ ? std::string_view() : cursor_->rest());
  chunk_arena_.Reset();
  size += rest.size();
  text_ = {chunk_arena_.Allocate<char>(size + kMessagePadding), size};
  CopyBytes(text_.data(), rest.data(), rest.size());
  std::memset(text_.data() + size, '\n', kMessagePadding);
  return text_.data() + rest.size();
}

void FileDecoder::BeginChunk(bool last) {
  cursor_->Begin(text_, std::exchange(first_chunk_, false), last);
}

FileDecoder::Result FileDecoder::Decode(uint64_t drop) {
  rows_.Reset();
  const RecordCursor::Stop stop = cursor_->Decode(batch_size_);
  const auto dropped = static_cast<uint32_t>(std::min<uint64_t>(drop, rows_.size()));
  batch_ = rows_.Finish();
  if (dropped > 0) batch_ = batch_.Slice(dropped, batch_.size - dropped, rows_.arena());
  for (size_t i = 0; i < origins_.size(); ++i) {
    if (origins_[i] >= 0) columns_[i] = batch_.columns[origins_[i]];
  }
  batch_.columns = columns_.data();
  batch_.column_count = static_cast<uint32_t>(columns_.size());
  batch_.timestamps = &timestamps_;
  return {.stop = stop, .dropped = dropped};
}

}  // namespace millrace
