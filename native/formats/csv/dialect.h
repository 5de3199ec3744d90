// The options that reading and writing CSV share. Flink counterpart: Jackson's CsvSchema.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/unaligned.h"
#include "formats/codec.h"

namespace millrace::csv {

// A character with a meaning, in UTF-8. It is no line break, and may be absent.
class Mark {
 public:
  // Takes a UTF-16 unit, or a negative number for none. Throws CodecRefusal.
  explicit Mark(int unit);

  bool exists() const { return size_ != 0; }
  // Meaningless if it is absent.
  char32_t code() const { return code_; }
  size_t size() const { return size_; }
  std::string_view text() const { return {reinterpret_cast<const char*>(&bytes_), size_}; }
  // A line feed if it is absent.
  char first_byte() const { return static_cast<char>(bytes_); }

  // Requires: four readable bytes.
  bool IsAt(const char* at) const { return (Load<uint32_t>(at) & mask_) == bytes_; }

 private:
  uint32_t bytes_ = '\n';
  uint32_t mask_ = 0;
  uint32_t size_ = 0;
  char32_t code_ = 0;
};

struct Dialect {
  // Reads what CsvFormat.java writes. Throws CodecRefusal, also for a type that CSV cannot hold.
  explicit Dialect(const CodecSpec& spec);

  Mark delimiter;
  Mark quote;
  Mark escape;
  std::string element_delimiter;  // Not empty.
  std::optional<std::string> null_literal;
};

}  // namespace millrace::csv
