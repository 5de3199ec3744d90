#include "columnar/reading/row_group_reader.h"

#include <algorithm>

#include "columnar/reading/assembly.h"
#include "columnar/reading/refusal.h"

namespace millrace::reading {
namespace {

// Assembling a collection takes several times its weight, and not from the pool.
constexpr size_t kMemoryPerWeight = 4;

}  // namespace

RowGroupReader::RowGroupReader(const Scan& scan, ParquetFile& file, const Binding& binding)
    : scan_(scan),
      file_(file),
      binding_(binding),
      stripes_(binding.leaves.size()),
      target_size_(scan.batch_size) {
  for (size_t i = 0; i < binding.leaves.size(); ++i) {
    const Leaf& leaf = binding.leaves[i];
    if (leaf.need == Leaf::Need::kNothing) continue;
    const Conversion* conversion = leaf.need == Leaf::Need::kValues ? &leaf.conversion : nullptr;
    active_.push_back({i, std::make_unique<LeafReader>(*file.footer().schema()->Column(leaf.column),
                                                       conversion, scan.pool.get())});
  }
}

void RowGroupReader::Check(const parquet::RowGroupMetaData& group) const {
  if (binding_.leaves.empty()) file_.Chunk(group, 0);  // As a witness of the number of rows.
  for (const Leaf& leaf : binding_.leaves) {
    const auto chunk = file_.Chunk(group, leaf.column);
    for (const parquet::Encoding::type encoding : chunk->encodings()) {
      const bool of_levels =
          encoding == parquet::Encoding::RLE || encoding == parquet::Encoding::BIT_PACKED;
      Require(of_levels || leaf.conversion.Allows(encoding),
              "the connector may fail on a column's encoding");
    }
  }
}

void RowGroupReader::Begin(const parquet::RowGroupMetaData& group) {
  size_ = 0;
  for (const auto& [leaf, reader] : active_) {
    const int column = binding_.leaves[leaf].column;
    const auto chunk = group.ColumnChunk(column);
    reader->BeginChunk(file_.Pages(*chunk, column, active_.size()), chunk->num_values());
  }
}

uint32_t RowGroupReader::Next(int64_t left) {
  const auto wanted = static_cast<uint32_t>(std::min<int64_t>(left, target_size_));
  uint32_t size = wanted;
  for (const auto& [leaf, reader] : active_) {
    if (size_ > 0) reader->Drop(size_, stripes_[leaf]);
    size = reader->Prepare(size);
  }
  for (;; size /= 2) {
    size_t weight = 0;
    for (const auto& [leaf, reader] : active_) {
      stripes_[leaf] = reader->Peek(size);
      weight += stripes_[leaf].weight;
    }
    if (weight <= kFullWeight) break;
    if (size == 1) {
      Require(weight * kMemoryPerWeight <= scan_.memory_limit, "a row is too large");
      break;
    }
  }
  target_size_ = std::min(scan_.batch_size, 2 * (size < wanted ? size : target_size_));
  return size_ = size;
}

Column RowGroupReader::Assemble(DecodedBatch& to) const {
  for (const Active& active : active_) active.reader->ShareStrings(to.owners);
  return reading::Assemble(binding_.root, stripes_, size_, to.arena);
}

}  // namespace millrace::reading
