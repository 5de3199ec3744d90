#include "columnar/writing/page_buffer.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace millrace::writing {

PageBuffer::~PageBuffer() { std::free(data_); }

void PageBuffer::Grow(size_t count) {
  const size_t capacity = std::max(size_ + count + kSlack, capacity_ + capacity_ / 2);
  void* grown = std::realloc(data_, capacity);
  if (grown == nullptr) throw std::bad_alloc();
  data_ = static_cast<char*>(grown);
  capacity_ = capacity;
}

}  // namespace millrace::writing
