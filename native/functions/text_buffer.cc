#include "functions/text_buffer.h"

#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/errors.h"

namespace millrace {

void TextBuffer::Grow(size_t added) {
  constexpr size_t kLongest = std::numeric_limits<int32_t>::max();
  constexpr size_t kLargestLeastBlock = size_t{32} << 10;
  const std::string_view text = view();
  if (added > kLongest - text.size()) {
    throw UserError("java.lang.IllegalStateException", "A function's result is larger than 2 GiB.");
  }
  const size_t capacity = std::clamp(2 * text.size() + added, least_block_, kLongest) + 1;
  least_block_ = std::min(4 * least_block_, kLargestLeastBlock);
  begin_ = arena_.Allocate<char>(capacity);
  end_ = PutText(text, begin_);
  limit_ = begin_ + capacity;
}

}  // namespace millrace
