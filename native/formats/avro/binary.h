// The numbers and strings of Avro's binary encoding.
//
// A function that reads returns the position behind the value, or nullptr. It may look kLookAhead
// bytes ahead, so it is the caller who checks that a number has ended within the message.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "core/unaligned.h"
#include "core/varint.h"
#include "formats/byte_buffer.h"
#include "functions/text.h"
#include "functions/text_buffer.h"

namespace millrace::avro {

inline constexpr size_t kMaxLongBytes = 10;
inline constexpr size_t kLookAhead = 1 + kMaxLongBytes;

// As in Avro, the last byte's surplus bits are dropped.
inline const char* ReadVarint(const char* at, uint64_t& value) {
  auto word = Load<uint64_t>(at);
  if ((word & 0x80) == 0) {
    value = word & 0x7F;
    return at + 1;
  }
  const uint64_t ends = ~word & 0x8080808080808080U;
  word &= (ends ^ (ends - 1)) & 0x7F7F7F7F7F7F7F7FU;
  word = (word & 0x007F007F007F007FU) | (word & 0x7F007F007F007F00U) >> 1;
  word = (word & 0x00003FFF00003FFFU) | (word & 0x3FFF00003FFF0000U) >> 2;
  value = (word & 0x000000000FFFFFFFU) | (word & 0x0FFFFFFF00000000U) >> 4;
  if (ends != 0) [[likely]] {
    return at + std::countr_zero(ends) / 8 + 1;
  }
  value |= uint64_t{Load<uint8_t>(at + 8) & 0x7FU} << 56;
  if (Load<int8_t>(at + 8) >= 0) return at + 9;
  value |= uint64_t{Load<uint8_t>(at + 9)} << 63;
  return Load<int8_t>(at + 9) >= 0 ? at + 10 : nullptr;
}

inline const char* ReadNumber(const char* at, int64_t& value) {
  uint64_t bits = 0;
  at = ReadVarint(at, bits);
  value = static_cast<int64_t>(FromZigZag(bits));
  return at;
}

inline const char* ReadNumber(const char* at, int32_t& value) {
  uint64_t wide = 0;
  const char* behind = ReadVarint(at, wide);
  const auto bits = static_cast<uint32_t>(wide);
  value = static_cast<int32_t>(FromZigZag(bits));
  return behind != nullptr && behind - at <= 5 ? behind : nullptr;
}

inline const char* ReadNumber(const char* at, float& value) {
  value = Load<float>(at);
  return at + sizeof(float);
}

inline const char* ReadNumber(const char* at, double& value) {
  value = Load<double>(at);
  return at + sizeof(double);
}

inline const char* ReadFixed(const char* at, const char* end, int64_t size,
                             std::string_view& value) {
  if (at == nullptr || size < 0 || size > end - at) return nullptr;
  value = {at, static_cast<size_t>(size)};
  return at + size;
}

inline const char* ReadBytes(const char* at, const char* end, std::string_view& value) {
  int64_t size = 0;
  at = ReadNumber(at, size);
  return ReadFixed(at, end, size, value);
}

// An int has the bytes of the same long. Requires: room for kMaxLongBytes.
inline char* PutLong(int64_t value, char* to) {
  return PutVarint(ToZigZag(static_cast<uint64_t>(value)), to);
}

inline void WriteLong(int64_t value, ByteBuffer& out) {
  out.Commit(PutLong(value, out.Reserve(kMaxLongBytes)));
}

template <typename Float>
void WriteFloating(Float value, ByteBuffer& out) {
  char* to = out.Reserve(sizeof(Float));
  Store(to, value);
  out.Commit(to + sizeof(Float));
}

inline void WriteBytes(std::string_view bytes, ByteBuffer& out) {
  char* to = out.Reserve(kMaxLongBytes + bytes.size());
  out.Commit(PutText(bytes, PutLong(static_cast<int64_t>(bytes.size()), to)));
}

}  // namespace millrace::avro
