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
  explicit Compressor(const WriteSpec& spec);
  ~Compressor();

  // The result is valid until the next call, and while `page` is.
  std::string_view Compress(std::string_view page);
  size_t memory() const { return output_.capacity(); }

 private:
  std::unique_ptr<arrow::util::Codec> codec_;
  PageBuffer output_;
};

}  // namespace millrace::writing
