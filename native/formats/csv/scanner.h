// Cuts CSV into records, and those into the texts of their fields.
// Flink counterpart: Jackson's CsvDecoder, whose order of tests decides where two marks are equal.
//
// A text is valid UTF-8, and is followed by kMessagePadding.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/arena.h"
#include "formats/csv/dialect.h"

namespace millrace::csv {

// Well below the length at which Jackson refuses a field.
inline constexpr size_t kMaxRecordBytes = size_t{16} << 20;

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Whether Jackson takes a message or a file that starts so for UTF-16 or UTF-32, although it may be
// valid UTF-8.
inline bool LooksWide(std::string_view start) {
  return start.size() >= 2 && (start[0] == 0 || start[1] == 0);
}

// Jackson sees no mark that is all there is.
inline size_t ByteOrderMarkSize(std::string_view start) {
  return start.size() > kByteOrderMark.size() && start.starts_with(kByteOrderMark)
             ? kByteOrderMark.size()
             : 0;
}

class Scanner {
 public:
  enum class Form : uint8_t {
    kSound,
    kFlawed,   // Jackson reports an error, and recovers at the record's end if at all.
    kEndless,  // Where it ends is not known.
  };

  struct Record {
    Form form;
    const char* end;  // Behind its line break, if any.
    // They are followed by kMessagePadding / 2 readable bytes, and valid until the next record.
    std::span<const std::string_view> fields;
  };

  // `arena` gets the fields that have escapes. Both must outlive the scanner.
  Scanner(const Dialect& dialect, size_t columns, bool comments, Arena& arena);

  // Skips comments, and with them empty lines and leading spaces, if comments are allowed.
  const char* FindRecord(const char* at, const char* end) const {
    return comments_ ? SkipComments(at, end) : at;
  }

  // Requires: at < end.
  Record Scan(const char* at, const char* end);

 private:
  // Four bytes, of which it finds the first to occur. The line feed behind a text must be one.
  class Stops {
   public:
    explicit Stops(std::array<char, 4> bytes);
    const char* Find(const char* at) const;

   private:
    std::array<std::array<char, 16>, 4> rows_{};
  };

  static const char* SkipComments(const char* at, const char* end);

  // These return the position behind the field, or nullptr if the text ends too early.
  const char* ScanPlain(const char* at, const char* end, std::string_view& field);
  const char* ScanQuoted(const char* at, const char* end, std::string_view& field);
  std::string_view Unescape(std::string_view text, bool quoted);

  const Dialect& dialect_;
  const size_t columns_;
  const bool comments_;
  const Stops plain_stops_;
  const Stops quoted_stops_;
  Arena& arena_;
  std::vector<std::string_view> fields_;  // One more than there are columns.
};

}  // namespace millrace::csv
