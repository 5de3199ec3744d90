#include "core/frame.h"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <new>
#include <numeric>
#include <string_view>
#include <vector>

#include "core/errors.h"

namespace millrace {
namespace {

// A frame is a header, the kinds, the record timestamps and the columns. A column is a header, its
// nulls, its nanos, and then its values, its lengths and bytes, or its fields. Each array is
// aligned for its type, so that the receiver uses it where it lies.
struct FrameHeader {
  uint32_t size;
  uint32_t column_count;
  uint16_t has_kinds;
  uint16_t has_timestamps;
};

struct ColumnHeader {
  uint32_t field_count;
  Layout layout;
  uint8_t absent;
  uint8_t has_nulls;
  uint8_t has_nanos;
};

// In the place of a length: this plus the position of an earlier row, whose bytes the row shares.
constexpr uint32_t kShared = 1U << 31;

// A join repeats a stored row for each of its matches, so its strings have the same addresses.
void MarkShared(const std::string_view* values, Selection rows, uint32_t* lengths) {
  constexpr uint32_t kShortestShared = 16;
  constexpr uint32_t kRowsToTry = 64;
  std::array<uint16_t, 512> recent{};
  static_assert(kMaxBatchRows <= std::numeric_limits<uint16_t>::max());
  size_t end = std::min<size_t>(rows.size(), kRowsToTry);
  for (uint32_t i = 1; i < end; ++i) {
    if (lengths[i] < kShortestShared) continue;
    const char* data = values[rows[i]].data();
    uint16_t& earlier = recent[reinterpret_cast<uintptr_t>(data) * 0x9E3779B97F4A7C15U >> 55];
    if (lengths[earlier] == lengths[i] && values[rows[earlier]].data() == data) {
      lengths[i] = kShared + earlier;
      end = rows.size();
    } else {
      earlier = static_cast<uint16_t>(i);
    }
  }
}

uint32_t OwnBytes(uint32_t length) { return length < kShared ? length : 0; }

class FrameWriter {
 public:
  FrameWriter(Selection rows, Arena& arena) : rows_(rows), arena_(arena) {}

  // Call it twice: with no buffer to learn the length, then with one.
  size_t Write(const Batch& batch, char* buffer) {
    buffer_ = buffer;
    end_ = 0;
    Put(FrameHeader{static_cast<uint32_t>(rows_.size()), batch.column_count, batch.kinds != nullptr,
                    batch.timestamps != nullptr});
    if (batch.kinds != nullptr) PutRows<RowKind>(batch.kinds);
    if (batch.timestamps != nullptr) PutColumn(*batch.timestamps);
    for (const Column& column : batch.fields()) PutColumn(column);
    return end_;
  }

 private:
  // Null while measuring.
  template <typename T>
  T* Claim(size_t count) {
    const size_t start = RoundUp(end_, alignof(T));
    if (buffer_ != nullptr) std::memset(buffer_ + end_, 0, start - end_);
    end_ = start + count * sizeof(T);
    return buffer_ == nullptr ? nullptr : reinterpret_cast<T*>(buffer_ + start);
  }

  template <typename T>
  void Put(const T& header) {
    if (T* to = Claim<T>(1)) *to = header;
  }

  template <typename T>
  void PutRows(const void* values) {
    T* __restrict to = Claim<T>(rows_.size());
    if (to == nullptr) return;
    for (const uint32_t row : rows_) *to++ = static_cast<const T*>(values)[row];
  }

  void PutBytes(const Column& column) {
    auto* sent_lengths = Claim<uint32_t>(rows_.size());
    if (buffer_ == nullptr) return MeasureBytes(column);
    const auto* values = column.data<std::string_view>();
    const uint32_t* lengths = lengths_[written_lengths_++];
    CopyBytes(sent_lengths, lengths, rows_.size() * sizeof(uint32_t));
    char* next = buffer_ + end_;
    for (const uint32_t row : rows_) {
      const uint32_t length = OwnBytes(*lengths++);
      CopyBytes(next, values[row].data(), length);
      next += length;
    }
    end_ = next - buffer_;
  }

  void MeasureBytes(const Column& column) {
    const auto* values = column.data<std::string_view>();
    const uint8_t* nulls = column.nulls;
    const std::span lengths(arena_.Allocate<uint32_t>(rows_.size()), rows_.size());
    uint32_t* __restrict length = lengths.data();
    for (const uint32_t row : rows_) {
      const size_t size = nulls != nullptr && nulls[row] != 0 ? 0 : values[row].size();
      *length++ = static_cast<uint32_t>(std::min<size_t>(size, kShared - 1));
    }
    MarkShared(values, rows_, lengths.data());
    end_ += std::transform_reduce(lengths.begin(), lengths.end(), size_t{0}, std::plus<size_t>(),
                                  OwnBytes);
    lengths_.push_back(lengths.data());
  }

  void PutColumn(const Column& column) {
    Put(ColumnHeader{column.field_count, column.layout, column.is_absent(), column.nulls != nullptr,
                     column.nanos != nullptr});
    if (!column.is_absent()) {
      if (column.nulls != nullptr) PutRows<uint8_t>(column.nulls);
      if (column.nanos != nullptr) PutRows<int32_t>(column.nanos);
      if (column.layout == Layout::kBytes) {
        PutBytes(column);
      } else if (column.layout != Layout::kFields) {
        WithBits(column.layout, [&]<typename Bits>() { PutRows<Bits>(column.values); });
      }
    }
    for (const Column& field : column.children()) PutColumn(field);
  }

  const Selection rows_;
  Arena& arena_;
  char* buffer_ = nullptr;
  size_t end_ = 0;
  std::vector<const uint32_t*> lengths_;  // Of each column of bytes.
  size_t written_lengths_ = 0;
};

class FrameReader {
 public:
  FrameReader(std::span<char> frame, Arena& arena) : frame_(frame), arena_(arena) {}

  Batch Read() {
    const FrameHeader header = *Take<FrameHeader>(1);
    MILLRACE_CHECK(header.size <= kMaxBatchRows, kDamaged);
    size_ = header.size;
    Batch batch{.column_count = header.column_count, .size = size_};
    if (header.has_kinds != 0) batch.kinds = Take<RowKind>(size_);
    if (header.has_timestamps != 0) batch.timestamps = TakeColumns(1);
    batch.columns = TakeColumns(header.column_count);
    MILLRACE_CHECK(next_ == frame_.size(), kDamaged);
    return batch;
  }

 private:
  static constexpr std::string_view kDamaged = "a batch from the network is damaged";
  static constexpr int kMaxDepth = 500;  // No plan holds a deeper type.

  template <typename T>
  T* Take(size_t count) {
    const size_t start = RoundUp(next_, alignof(T));
    next_ = start + count * sizeof(T);
    MILLRACE_CHECK(next_ <= frame_.size(), kDamaged);
    return reinterpret_cast<T*>(frame_.data() + start);
  }

  std::string_view* TakeBytes() {
    const auto* lengths = Take<uint32_t>(size_);
    size_t total = 0;
    for (uint32_t row = 0; row < size_; ++row) total += OwnBytes(lengths[row]);
    const char* next = Take<char>(total);
    auto* values = arena_.Allocate<std::string_view>(size_);
    for (uint32_t row = 0, size = size_; row < size; ++row) {
      if (lengths[row] < kShared) {
        values[row] = {next, lengths[row]};
        next += lengths[row];
      } else {
        MILLRACE_CHECK(lengths[row] - kShared < row, kDamaged);
        values[row] = values[lengths[row] - kShared];
      }
    }
    return values;
  }

  Column TakeColumn() {
    const ColumnHeader header = *Take<ColumnHeader>(1);
    MILLRACE_CHECK(header.layout <= Layout::kFields, kDamaged);
    Column column = Column::Absent(header.layout);
    if (header.absent == 0) {
      column = {.layout = header.layout};
      if (header.has_nulls != 0) column.nulls = NullsIfAny(Take<uint8_t>(size_), size_);
      if (header.has_nanos != 0) column.nanos = Take<int32_t>(size_);
      if (column.layout == Layout::kBytes) {
        column.values = TakeBytes();
      } else if (column.layout != Layout::kFields) {
        WithBits(column.layout, [&]<typename Bits>() { column.values = Take<Bits>(size_); });
      }
    }
    column.field_count = header.field_count;
    if (header.field_count != 0) column.fields = TakeColumns(header.field_count);
    return column;
  }

  Column* TakeColumns(uint32_t count) {
    column_count_ += count;
    MILLRACE_CHECK(column_count_ <= frame_.size() / sizeof(ColumnHeader), kDamaged);
    MILLRACE_CHECK(++depth_ <= kMaxDepth, kDamaged);
    auto* columns = arena_.Allocate<Column>(count);
    for (uint32_t i = 0; i < count; ++i) new (&columns[i]) Column(TakeColumn());
    --depth_;
    return columns;
  }

  const std::span<char> frame_;
  Arena& arena_;
  size_t next_ = 0;
  uint32_t size_ = 0;
  size_t column_count_ = 0;
  int depth_ = 0;
};

}  // namespace

std::span<const char> EncodeFrame(const Batch& batch, Selection rows, Arena& arena) {
  FrameWriter writer(rows, arena);
  const size_t length = writer.Write(batch, nullptr);
  if (length > std::numeric_limits<int32_t>::max() / 2) {
    throw UserError("java.lang.IllegalStateException",
                    "A row exceeds the limit of 1 GiB for the network.");
  }
  char* buffer = arena.AllocateAligned(length);
  writer.Write(batch, buffer);
  return {buffer, length};
}

Batch DecodeFrame(std::span<char> frame, Arena& arena) { return FrameReader(frame, arena).Read(); }

}  // namespace millrace
