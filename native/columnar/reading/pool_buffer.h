// Memory whose size a file decides. It comes from the scan's pool, which refuses an absurd one.
#pragma once

#include <arrow/buffer.h>
#include <parquet/exception.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace millrace::reading {

class PoolBuffer {
 public:
  explicit PoolBuffer(arrow::MemoryPool* pool) : pool_(pool) {}

  template <typename T = char>
  T* data() const {
    return buffer_ ? reinterpret_cast<T*>(buffer_->mutable_data()) : nullptr;
  }

  // Room for `count` values. Those that it has stay.
  template <typename T = char>
  T* Reserve(size_t count) {
    const auto size = static_cast<int64_t>(count * sizeof(T));
    if (!buffer_) {
      PARQUET_ASSIGN_OR_THROW(buffer_, arrow::AllocateResizableBuffer(size, pool_));
    } else if (size > buffer_->capacity()) {
      PARQUET_THROW_NOT_OK(buffer_->Reserve(std::max(size, buffer_->capacity() * 3 / 2)));
    }
    return data<T>();
  }

 private:
  arrow::MemoryPool* pool_;
  std::unique_ptr<arrow::ResizableBuffer> buffer_;
};

}  // namespace millrace::reading
