// The distinct values of a column chunk, in the order of their first use. It takes no memory
// before the first.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "columnar/writing/page_buffer.h"

namespace millrace::writing {

class Dictionary {
 public:
  // Requires: `width` is that of a value (4, 8 or 12), or 0 for strings.
  explicit Dictionary(size_t width) : width_(width) {}

  uint32_t size() const { return size_; }
  // The entries, as the dictionary's page has them.
  std::string_view plain() const { return entries_.view(); }
  size_t memory() const;

  // Finds or adds each of the `plain` values, and gives its index. Stops and returns false once
  // the entries exceed `limit` bytes.
  bool Encode(std::string_view plain, std::span<uint32_t> indices, size_t limit);
  // Keeps the first `size` entries. Encode must not be called again.
  void Freeze(uint32_t size);
  // These append the entries that `indices` name: in their order, or once each.
  void Decode(std::span<const uint32_t> indices, PageBuffer& to) const;
  void AppendUsed(std::span<const uint32_t> indices, PageBuffer& to) const;

 private:
  struct Slot {
    uint32_t hash = 0;
    uint32_t number = 0;  // The index plus one.
  };

  template <size_t kWidth>
  bool EncodeAll(std::string_view plain, std::span<uint32_t> indices, size_t limit);
  template <size_t kWidth>
  bool FindOrAdd(std::string_view entry, uint32_t hash, size_t limit, uint32_t& index);
  std::string_view EntryAt(uint32_t index) const {
    return {entries_.data() + OffsetOf(index), OffsetOf(index + 1) - OffsetOf(index)};
  }
  size_t OffsetOf(uint32_t index) const { return width_ == 0 ? offsets_[index] : index * width_; }
  void Add(std::string_view entry, uint32_t hash, Slot& slot);

  size_t width_;
  uint32_t size_ = 0;
  PageBuffer entries_;
  std::vector<uint32_t> offsets_;  // Of each string, and of their end.
  std::vector<Slot> slots_;
};

}  // namespace millrace::writing
