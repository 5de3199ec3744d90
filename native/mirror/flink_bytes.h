// Reads and writes as Java's DataInput and DataOutput do: big-endian.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/big_endian.h"

namespace millrace {

// Flink's snapshots have no checksums, so this is how damage shows. The import adds where it was.
class UnreadableEntry : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The first `size` of the bytes.
inline std::string_view AtLeast(size_t size, std::string_view bytes) {
  if (size > bytes.size()) throw UnreadableEntry("is corrupt: it is cut short");
  return bytes.substr(0, size);
}

// The low `width` bytes of `value`.
inline void AppendNumber(uint64_t value, size_t width, std::string& to) {
  AppendBigEndian(value, width, to);
}

inline void AppendSized(std::string_view bytes, std::string& to) {
  AppendNumber(bytes.size(), 4, to);
  to += bytes;
}

class FlinkInput {
 public:
  explicit FlinkInput(std::string_view bytes) : unread_(bytes) {}

  std::string_view Read(size_t size) {
    const std::string_view bytes = AtLeast(size, unread_);
    unread_.remove_prefix(size);
    return bytes;
  }
  uint64_t ReadNumber(size_t width) { return ReadBigEndian(Read(width)); }
  std::string_view ReadSized() { return Read(ReadNumber(4)); }
  std::string_view ReadRest() { return Read(unread_.size()); }

  void ExpectEnd() const {
    if (!unread_.empty()) throw UnreadableEntry("is corrupt: it is too long");
  }

 private:
  std::string_view unread_;
};

// How many bytes the key group takes at the start of an entry's key.
inline size_t KeyGroupWidth(uint32_t max_parallelism) { return max_parallelism > 128 ? 2 : 1; }

// A timer's time has this bit flipped, so that RocksDB sorts negative ones first.
inline constexpr uint64_t kTimerSignBit = uint64_t{1} << 63;

}  // namespace millrace
