// Compresses pages with Arrow's codecs.
#pragma once

#include <arrow/util/type_fwd.h>

#include <memory>
#include <string_view>

#include "columnar/writing/page_buffer.h"
#include "columnar/writing/write_spec.h"

namespace millrace::writing {

arrow::Compression::type ArrowCodec(Codec codec);
int CodecLevel(const WriteSpec& spec);

class Compressor {
 public:
  // What it remembers of a column. Where Snappy saves next to nothing, most pages are only framed.
  struct History {
    int pages_to_frame = 0;
  };

  explicit Compressor(const WriteSpec& spec);
  ~Compressor();

  // The first `kept` bytes stay as they are.
  PageBuffer Compress(std::string_view page, size_t kept, History& history);
  size_t memory() const { return output_.capacity(); }

 private:
  std::string_view Run(std::string_view bytes);

  const bool is_snappy_;
  std::unique_ptr<arrow::util::Codec> codec_;
  PageBuffer output_;
};

}  // namespace millrace::writing
