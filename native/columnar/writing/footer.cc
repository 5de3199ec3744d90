#include "columnar/writing/footer.h"

#include <arrow/io/interfaces.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>
#include <parquet/page_index.h>
#include <parquet/size_statistics.h>
#include <parquet/statistics.h>

#include <cmath>
#include <limits>
#include <map>

#include "columnar/writing/file_schema.h"
#include "core/unaligned.h"

namespace millrace::writing {
namespace {

// parquet-java writes no statistics at all for a chunk whose bounds together are this large.
constexpr size_t kTooLargeBounds = 4096;

parquet::EncodedStatistics StatisticsOf(int64_t nulls, const std::optional<Bounds>& bounds) {
  parquet::EncodedStatistics statistics;
  statistics.set_null_count(nulls);
  statistics.all_null_value = !bounds;
  if (bounds) statistics.set_min(bounds->min).set_max(bounds->max);
  return statistics;
}

// A page index has zeros of both signs within its bounds, and cannot describe a page with NaN.
template <typename Float>
bool AdjustFloats(Bounds& bounds) {
  if (Load<Float>(bounds.min.data()) == 0) Store(bounds.min.data(), -Float{0});
  if (Load<Float>(bounds.max.data()) == 0) Store(bounds.max.data(), Float{0});
  return !std::isnan(Load<Float>(bounds.max.data()));
}

class FooterWriter {
 public:
  FooterWriter(const FileSchema& schema, const std::vector<RowGroupRecord>& row_groups)
      : schema_(schema), spec_(schema.spec), row_groups_(row_groups) {}

  Footers Write(arrow::io::OutputStream& out) {
    ForEachChunk([&](parquet::ColumnChunkId id, const ChunkRecord& chunk) {
      if (chunk.bloom_size > 0) blooms_.push_back({id, {chunk.bloom_offset, chunk.bloom_size}});
      Locate(id, out, column_indexes_, [&] { WriteColumnIndex(id.column_index, chunk, out); });
    });
    ForEachChunk([&](parquet::ColumnChunkId id, const ChunkRecord& chunk) {
      Locate(id, out, offset_indexes_, [&] { WriteOffsetIndex(chunk, out); });
    });
    Footers footers;
    footers.written = Serialize(true);
    if (abridged_) footers.unabridged = Serialize(false);
    std::string end;
    AppendWord(static_cast<uint32_t>(footers.written.size()), end);
    PARQUET_THROW_NOT_OK(out.Write(footers.written));
    PARQUET_THROW_NOT_OK(out.Write(end + "PAR1"));
    return footers;
  }

 private:
  template <typename Visit>
  void ForEachChunk(Visit visit) const {
    for (int group = 0; group < std::ssize(row_groups_); ++group) {
      for (int leaf = 0; leaf < std::ssize(spec_.leaves); ++leaf) {
        visit({group, leaf}, row_groups_[group].chunks[leaf]);
      }
    }
  }

  // Notes where `write` wrote, if it did.
  template <typename Write>
  static void Locate(parquet::ColumnChunkId id, arrow::io::OutputStream& out,
                     parquet::IndexLocations& locations, Write write) {
    const int64_t start = *out.Tell();
    write();
    const auto size = static_cast<int32_t>(*out.Tell() - start);
    if (size > 0) locations.push_back({id, {start, size}});
  }

  void WriteColumnIndex(int index, const ChunkRecord& chunk, arrow::io::OutputStream& out) const {
    const Leaf& leaf = spec_.leaves[index];
    if (chunk.pages.empty() || !leaf.statistics || leaf.physical == Physical::kInt96) return;
    const auto builder = parquet::ColumnIndexBuilder::Make(schema_.descriptor.Column(index));
    for (const PageRecord& page : chunk.pages) {
      std::optional<Bounds> bounds = page.bounds;
      if (bounds && leaf.physical == Physical::kFloat && !AdjustFloats<float>(*bounds)) return;
      if (bounds && leaf.physical == Physical::kDouble && !AdjustFloats<double>(*bounds)) return;
      builder->AddPage(StatisticsOf(page.nulls, bounds), {});
    }
    builder->Finish();
    builder->WriteTo(&out);
  }

  static void WriteOffsetIndex(const ChunkRecord& chunk, arrow::io::OutputStream& out) {
    if (chunk.pages.empty()) return;
    const auto builder = parquet::OffsetIndexBuilder::Make();
    for (const PageRecord& page : chunk.pages) {
      builder->AddPage(page.offset, page.size, page.first_row);
    }
    builder->Finish(0);
    builder->WriteTo(&out);
  }

  std::string Serialize(bool abridge) {
    const auto file = parquet::FileMetaDataBuilder::Make(&schema_.descriptor, schema_.properties);
    int64_t ordinal = 0;
    for (const RowGroupRecord& record : row_groups_) {
      parquet::RowGroupMetaDataBuilder& group = *file->AppendRowGroup();
      int64_t raw_size = 0;
      for (size_t leaf = 0; leaf < record.chunks.size(); ++leaf) {
        Describe(spec_.leaves[leaf], record.chunks[leaf], abridge, *group.NextColumnChunk());
        raw_size += record.chunks[leaf].raw_size;
      }
      group.set_num_rows(record.rows);
      group.Finish(raw_size, ordinal <= std::numeric_limits<int16_t>::max() ? ordinal++ : -1);
    }
    file->SetIndexLocations(parquet::IndexKind::kColumnIndex, column_indexes_);
    file->SetIndexLocations(parquet::IndexKind::kOffsetIndex, offset_indexes_);
    file->SetIndexLocations(parquet::IndexKind::kBloomFilter, blooms_);
    const auto pairs = std::make_shared<arrow::KeyValueMetadata>();
    for (const auto& [key, value] : spec_.footer) pairs->Append(key, value);
    return file->Finish(spec_.footer.empty() ? nullptr : pairs)->SerializeToString();
  }

  void Describe(const Leaf& leaf, const ChunkRecord& chunk, bool abridge,
                parquet::ColumnChunkMetaDataBuilder& builder) {
    if (leaf.statistics) AddStatistics(leaf, chunk, abridge, builder);
    std::map<parquet::Encoding::type, int32_t> dictionary_pages;
    std::map<parquet::Encoding::type, int32_t> data_pages;
    const bool has_dictionary = chunk.indexed_pages > 0;
    if (has_dictionary) {
      dictionary_pages[schema_.dictionary_encoding] = 1;
      data_pages[schema_.index_encoding] = chunk.indexed_pages;
    }
    if (chunk.plain_pages > 0) data_pages[parquet::Encoding::PLAIN] = chunk.plain_pages;
    builder.Finish(chunk.entries, has_dictionary ? chunk.offset : 0, -1, chunk.data_offset,
                   chunk.size, chunk.raw_size, has_dictionary,
                   has_dictionary && chunk.plain_pages > 0, dictionary_pages, data_pages);
  }

  void AddStatistics(const Leaf& leaf, const ChunkRecord& chunk, bool abridge,
                     parquet::ColumnChunkMetaDataBuilder& builder) {
    std::optional<Bounds> bounds = chunk.bounds;
    if (bounds && abridge) {
      const size_t length = spec_.statistics_length;
      if (std::min(bounds->min.size(), length) + std::min(bounds->max.size(), length) >=
          kTooLargeBounds) {
        abridged_ = true;
        return;
      }
      bounds = bounds->Shortened(leaf, length);
      abridged_ |= bounds != chunk.bounds;
    }
    // INT96 has no order.
    if (bounds && leaf.physical == Physical::kInt96 && bounds->min != bounds->max) bounds.reset();
    parquet::EncodedStatistics statistics = StatisticsOf(chunk.nulls, bounds);
    // This also fills the fields that older readers know.
    const bool is_bytes = leaf.physical == Physical::kBinary || leaf.physical == Physical::kFixed;
    statistics.set_is_signed(!is_bytes || (bounds && bounds->min == bounds->max));
    builder.SetStatistics(statistics);
  }

  const FileSchema& schema_;
  const WriteSpec& spec_;
  const std::vector<RowGroupRecord>& row_groups_;
  parquet::IndexLocations column_indexes_;
  parquet::IndexLocations offset_indexes_;
  parquet::IndexLocations blooms_;
  bool abridged_ = false;
};

size_t MemoryOf(const std::optional<Bounds>& bounds) {
  return bounds ? bounds->min.size() + bounds->max.size() : 0;
}

}  // namespace

size_t RowGroupRecord::memory() const {
  size_t bytes = sizeof(*this) + chunks.capacity() * sizeof(ChunkRecord);
  for (const ChunkRecord& chunk : chunks) {
    bytes += MemoryOf(chunk.bounds) + chunk.pages.capacity() * sizeof(PageRecord);
    for (const PageRecord& page : chunk.pages) bytes += MemoryOf(page.bounds);
  }
  return bytes;
}

Footers WriteFooter(const FileSchema& schema, const std::vector<RowGroupRecord>& row_groups,
                    arrow::io::OutputStream& out) {
  return FooterWriter(schema, row_groups).Write(out);
}

}  // namespace millrace::writing
