#include "columnar/writing/file_writer.h"

#include <algorithm>

#include "columnar/writing/shredder.h"

namespace millrace::writing {
namespace {

// As in parquet-java, however small the size that is asked for.
constexpr int64_t kLeastRowGroupRows = 100;

}  // namespace

FileWriter::FileWriter(const FileSchema& schema, Workspace& workspace, int64_t id)
    : workspace_(workspace), output_(schema, id) {
  chunks_.reserve(workspace.spec.leaves.size());
  for (const Leaf& leaf : workspace.spec.leaves) chunks_.emplace_back(leaf, workspace);
}

void FileWriter::Write(const Batch& batch, Destination& to) {
  const WriteSpec& spec = workspace_.spec;
  Arena& arena = workspace_.arena;
  for (uint32_t done = 0; done < batch.size;) {
    const auto rows = static_cast<uint32_t>(std::min<size_t>(batch.size - done, RowsThatFit()));
    arena.Reset();
    Shred(spec, rows == batch.size ? batch : batch.Slice(done, rows, arena), arena,
          [this, rows](int leaf, const Levels& levels, const Values& values) {
            chunks_[leaf].Append(levels, values, rows);
          });
    done += rows;
    rows_ += rows;
    held_rows_ += rows;
    if (held_rows_ >= kLeastRowGroupRows && held_size() >= spec.row_group_bytes) {
      EndRowGroup(true, to);
    }
  }
}

WrittenFile FileWriter::Finish(Destination& to) {
  WrittenFile file;
  EndRowGroup(true, to);
  file.footers = output_.Finish(to);
  file.rows = rows_;
  file.bytes = output_.size();
  for (const ChunkWriter& chunk : chunks_) file.floats.push_back(chunk.floats());
  return file;
}

int64_t FileWriter::size() const { return output_.size() + static_cast<int64_t>(held_size()); }

size_t FileWriter::held_size() const {
  size_t bytes = 0;
  for (const ChunkWriter& chunk : chunks_) bytes += chunk.size();
  return bytes;
}

size_t FileWriter::buffer_memory() const {
  size_t bytes = 0;
  for (const ChunkWriter& chunk : chunks_) bytes += chunk.memory();
  return bytes;
}

size_t FileWriter::fixed_memory() const {
  return sizeof(*this) + chunks_.size() * sizeof(ChunkWriter) + output_.memory();
}

// In each open page and in the row group.
size_t FileWriter::RowsThatFit() const {
  size_t rows = kMaxBatchRows;
  size_t row_bytes = 1;
  for (const ChunkWriter& chunk : chunks_) {
    rows = std::min(rows, chunk.RowsThatFit());
    row_bytes += chunk.row_bytes();
  }
  const size_t limit = workspace_.spec.row_group_bytes;
  const auto in_row_group =
      static_cast<int64_t>((limit - std::min(limit, held_size())) / row_bytes);
  return std::min<size_t>(rows, std::max(in_row_group + 1, kLeastRowGroupRows - held_rows_));
}

void FileWriter::EndRowGroup(bool always_index, Destination& to) {
  if (held_rows_ == 0) return;
  for (ChunkWriter& chunk : chunks_) output_.WriteChunk(chunk.Finish(), to);
  output_.EndRowGroup(held_rows_, always_index, to);
  held_rows_ = 0;
}

}  // namespace millrace::writing
