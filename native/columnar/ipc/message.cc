#include "columnar/ipc/message.h"

#include "columnar/ipc/unsure.h"
#include "core/unaligned.h"

namespace millrace::ipc {
namespace {

constexpr uint32_t kContinuation = 0xFFFFFFFF;
constexpr size_t kPrefixSize = 8;
constexpr uint8_t kRecordBatchHeader = 3;

// The fields of the tables in Arrow's Message.fbs.
enum MessageField : uint8_t { kHeaderType = 1, kHeader, kBodyLength };
enum RecordBatchField : uint8_t { kLength, kNodes, kBuffers, kCompression };
enum CompressionField : uint8_t { kCodec, kMethod };

// Arrow's Buffer.
struct Place {
  uint64_t offset;
  uint64_t length;
};

std::string_view Part(std::string_view bytes, uint64_t offset, uint64_t size) {
  Require(offset <= bytes.size() && size <= bytes.size() - offset);
  return {bytes.data() + offset, size};
}

template <typename T>
T Read(std::string_view bytes, uint64_t offset) {
  return Load<T>(Part(bytes, offset, sizeof(T)).data());
}

// A table of a flatbuffer.
class Table {
 public:
  // The one that the offset at `pointer` leads to.
  Table(std::string_view bytes, uint64_t pointer)
      : bytes_(bytes), start_(pointer + Read<uint32_t>(bytes, pointer)) {
    const uint64_t vtable = start_ - static_cast<int64_t>(Read<int32_t>(bytes, start_));
    vtable_ = Part(bytes, vtable, Read<uint16_t>(bytes, vtable));
  }

  bool Has(size_t field) const { return Offset(field) != 0; }

  template <typename T>
  T Scalar(size_t field) const {
    return Has(field) ? Read<T>(bytes_, Position(field)) : 0;
  }

  Table Child(size_t field) const { return {bytes_, Position(field)}; }

  std::string_view Vector(size_t field, size_t width) const {
    const uint64_t start = Position(field) + Read<uint32_t>(bytes_, Position(field));
    return Part(bytes_, start + sizeof(uint32_t), Read<uint32_t>(bytes_, start) * width);
  }

 private:
  uint16_t Offset(size_t field) const {
    const size_t entry = (2 + field) * sizeof(uint16_t);
    return entry < vtable_.size() ? Read<uint16_t>(vtable_, entry) : 0;
  }

  uint64_t Position(size_t field) const {
    Require(Has(field));
    return start_ + Offset(field);
  }

  std::string_view bytes_;
  uint64_t start_;
  std::string_view vtable_;
};

}  // namespace

void Message::Open(std::string_view bytes) {
  Require(Read<uint32_t>(bytes, 0) == kContinuation);
  const std::string_view metadata = Part(bytes, kPrefixSize, Read<uint32_t>(bytes, 4));
  const Table message(metadata, 0);
  Require(message.Scalar<uint8_t>(kHeaderType) == kRecordBatchHeader);
  body_ = Part(bytes, kPrefixSize + metadata.size(), message.Scalar<uint64_t>(kBodyLength));

  const Table batch = message.Child(kHeader);
  rows_ = batch.Scalar<uint64_t>(kLength);
  nodes_ = batch.Vector(kNodes, sizeof(Node));
  places_ = batch.Vector(kBuffers, sizeof(Place));
  plain_.assign(places_.size() / sizeof(Place), std::nullopt);
  compression_.reset();
  if (batch.Has(kCompression)) {
    const Table compression = batch.Child(kCompression);
    compression_ = static_cast<Compression>(compression.Scalar<uint8_t>(kCodec));
    Require(compression_ <= Compression::kZstd && compression.Scalar<uint8_t>(kMethod) == 0);
  }
}

Message::Node Message::node(size_t index) const { return Read<Node>(nodes_, index * sizeof(Node)); }

std::string_view Message::Buffer(size_t index) {
  std::optional<std::string_view>& plain = plain_[index];
  if (!plain) {
    const auto place = Read<Place>(places_, index * sizeof(Place));
    std::string_view bytes = Part(body_, place.offset, place.length);
    if (compression_) bytes = inflater_.Inflate(*compression_, bytes);
    Require(reinterpret_cast<uintptr_t>(bytes.data()) % 8 == 0);
    plain = bytes;
  }
  return *plain;
}

}  // namespace millrace::ipc
