#include "columnar/reading/footer_weight.h"

#include <cstdint>
#include <vector>

#include "columnar/reading/refusal.h"

namespace millrace::reading {
namespace {

constexpr const char* kMalformed = "its footer is malformed";
constexpr int kDeepestStruct = 16;

// Of the parsed forms, rounded up.
constexpr size_t kLargeStruct = 1024;  // A column chunk, or a node of the schema.
constexpr size_t kSmallStruct = 128;
constexpr size_t kScalar = 32;

// The types of Thrift's compact protocol. Parquet uses none of the others.
enum class Wire : uint8_t {
  kStop,
  kTrue,
  kFalse,
  kByte,
  kInt16,
  kInt32,
  kInt64,
  kDouble,
  kBinary,
  kList,
  kStruct = 12
};

// FileMetaData, SchemaElement, RowGroup, ColumnChunk and ColumnMetaData in parquet.thrift.
enum class Place : uint8_t { kFile, kNode, kRowGroup, kChunk, kChunkData, kOther };

Place PlaceOf(Place parent, int16_t field) {
  if (parent == Place::kFile && field == 2) return Place::kNode;
  if (parent == Place::kFile && field == 4) return Place::kRowGroup;
  if (parent == Place::kRowGroup && field == 1) return Place::kChunk;
  if (parent == Place::kChunk && field == 3) return Place::kChunkData;
  Require(parent != Place::kChunk || field != 8, "it has encrypted columns");
  return Place::kOther;
}

// Thrift's parser takes a list's elements for what it expects, whatever type the list declares.
Wire ElementsOf(Place parent, int16_t field) {
  if (parent == Place::kOther || (parent == Place::kChunkData && field == 2)) return Wire::kInt32;
  return parent == Place::kChunkData && field == 3 ? Wire::kBinary : Wire::kStruct;
}

int32_t FromZigzag(uint64_t varint) {
  const auto bits = static_cast<uint32_t>(varint);
  return static_cast<int32_t>(bits >> 1) ^ -static_cast<int32_t>(bits & 1);
}

class Scales {
 public:
  Scales(std::string_view thrift, size_t limit) : rest_(thrift), room_(limit) {}

  void Struct(Place place, int depth) {
    Require(depth < kDeepestStruct, kMalformed);
    size_t name_size = 0;
    int32_t children = 0;
    for (int16_t field = 0;;) {
      const uint8_t header = Byte();
      const auto type = static_cast<Wire>(header & 15);
      if (type == Wire::kStop) break;
      field = static_cast<int16_t>(header >> 4 == 0 ? FromZigzag(Varint()) : field + (header >> 4));
      if (type == Wire::kList) {
        List(place, field, depth);
      } else if (type == Wire::kStruct) {
        Struct(PlaceOf(place, field) == Place::kChunkData ? Place::kChunkData : Place::kOther,
               depth + 1);
      } else {
        const uint64_t value = Scalar(type);
        if (field == 4 && type == Wire::kBinary) name_size = value;
        if (field == 5 && type == Wire::kInt32) children = FromZigzag(value);
      }
    }
    if (place == Place::kNode) AddNode(name_size, children);
  }

 private:
  // Of the schema, with children still to come.
  struct OpenGroup {
    int32_t children;
    size_t path_weight;
  };

  void List(Place parent, int16_t field, int depth) {
    const uint8_t header = Byte();
    const uint64_t count = header >> 4 == 15 ? Varint() : header >> 4;
    const auto declared = static_cast<Wire>(header & 15);
    const Wire type = ElementsOf(parent, field);
    const bool agrees = declared == type || (declared == Wire::kInt64 && type == Wire::kInt32);
    Require(count == 0 || agrees, kMalformed);
    const Place place = PlaceOf(parent, field);
    if (place == Place::kNode) open_groups_.clear();
    for (uint64_t i = 0; i < count; ++i) {
      if (type == Wire::kStruct) {
        Add(place == Place::kNode || place == Place::kChunk ? kLargeStruct : kSmallStruct);
        Struct(place, depth + 1);
      } else {
        Add(kScalar);
        Scalar(type);
      }
    }
  }

  // Returns an integer's varint, or a string's size.
  uint64_t Scalar(Wire type) {
    if (type == Wire::kTrue || type == Wire::kFalse) return 0;
    if (type == Wire::kByte) return Byte();
    if (type == Wire::kDouble) return Skip(sizeof(double));
    if (type == Wire::kBinary) return Add(Skip(Varint()));
    Require(type >= Wire::kInt16 && type <= Wire::kInt64, kMalformed);
    return Varint();
  }

  void AddNode(size_t name_size, int32_t children) {
    size_t path_weight = kScalar + name_size;
    if (!open_groups_.empty()) {
      path_weight += open_groups_.back().path_weight;
      if (--open_groups_.back().children == 0) open_groups_.pop_back();
    }
    Add(path_weight);
    if (children > 0) open_groups_.push_back({children, path_weight});
  }

  size_t Add(size_t weight) {
    Require(weight <= room_, "its footer is too large");
    room_ -= weight;
    return weight;
  }

  size_t Skip(size_t size) {
    Require(size <= rest_.size(), kMalformed);
    rest_.remove_prefix(size);
    return size;
  }

  uint8_t Byte() {
    const char* at = rest_.data();
    Skip(1);
    return static_cast<uint8_t>(*at);
  }

  uint64_t Varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t byte = Byte();
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    throw Refusal(kMalformed);
  }

  std::string_view rest_;
  size_t room_;
  std::vector<OpenGroup> open_groups_;
};

}  // namespace

void CheckFooterWeight(std::string_view thrift, size_t limit) {
  Scales(thrift, limit).Struct(Place::kFile, 0);
}

}  // namespace millrace::reading
