// Encodes one leaf of one row group into pages, and holds them until the row group ends.
//
// Parquet C++'s column writers do not serve here: their statistics treat NaN and zero otherwise
// than stock's, they cannot drop a dictionary that does not pay, and each starts with buffers that
// a thousand open files cannot afford. Ours keeps a chunk's first page plain until it is full, and
// only then tries a dictionary.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "columnar/writing/bounds.h"
#include "columnar/writing/compressor.h"
#include "columnar/writing/dictionary.h"
#include "columnar/writing/shredder.h"

namespace parquet {
class BlockSplitBloomFilter;
}

namespace millrace::writing {

// What the writers of one thread use in turn.
struct Workspace {
  explicit Workspace(const WriteSpec& spec) : spec(spec), compressor(spec) {}
  size_t memory() const { return compressor.memory() + page.capacity(); }

  const WriteSpec& spec;
  Compressor compressor;
  Arena arena;
  PageBuffer page;
};

struct EncodedPage {
  PageBuffer bytes;
  int32_t raw_size = 0;  // Before compression.
  int32_t entries = 0;
  int32_t nulls = 0;
  int32_t rows = 0;
  // Of the levels in a page of version 2, which are not compressed.
  int32_t repetition_size = 0;
  int32_t definition_size = 0;
  bool indexed = false;          // Whether it uses the dictionary.
  std::optional<Bounds> bounds;  // Shortened for the page index.
};

struct EncodedChunk {
  std::vector<EncodedPage> pages;
  Dictionary dictionary{0};
  std::optional<Bounds> bounds;
  // None if all pages use the dictionary, which then answers in its place.
  std::shared_ptr<parquet::BlockSplitBloomFilter> bloom_filter;
};

class ChunkWriter {
 public:
  ChunkWriter(const Leaf& leaf, Workspace& workspace);

  // Requires: the entries make `rows` whole rows, no more than RowsThatFit.
  void Append(const Levels& levels, const Values& values, uint32_t rows);
  // Gives up all that it holds, and starts the next row group.
  EncodedChunk Finish();

  // In the open page, if they are like the last ones. At least 1.
  size_t RowsThatFit() const;
  size_t row_bytes() const { return row_bytes_; }
  // As parquet-java estimates it: the compressed pages, and the open one's plain values.
  size_t size() const { return held_bytes_ + plain_size_; }
  size_t memory() const;
  const FloatSummary& floats() const { return floats_; }

 private:
  size_t page_size() const { return plain_size_ + repetition_.size() + definition_.size(); }
  void EndPage();
  int32_t AppendLevels(const PageBuffer& levels, uint8_t max, PageBuffer& to) const;
  std::span<const uint32_t> indices() const;
  void IndexValues();
  void AppendIndices(PageBuffer& to);
  void GiveUpDictionary();
  std::optional<Bounds> BoundsOfPage();
  void AddToBloomFilter(std::string_view plain);

  const Leaf& leaf_;
  Workspace& workspace_;
  size_t row_bytes_ = 0;
  // Of the whole file.
  FloatSummary floats_;
  Compressor::History history_;

  // The open page. Its first values may be indices, and the others are plain. It has no definition
  // levels until an entry lacks a value.
  PageBuffer indices_;
  PageBuffer values_;
  PageBuffer repetition_;
  PageBuffer definition_;
  size_t entries_ = 0;
  size_t value_count_ = 0;
  size_t plain_size_ = 0;  // Of all its values.
  uint32_t rows_ = 0;

  Dictionary dictionary_;
  uint32_t used_entries_ = 0;  // By the pages that have ended.
  bool indexing_;
  EncodedChunk chunk_;
  size_t held_bytes_ = 0;
};

}  // namespace millrace::writing
