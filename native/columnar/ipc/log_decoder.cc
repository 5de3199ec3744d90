#include "columnar/ipc/log_decoder.h"

#include <algorithm>
#include <new>
#include <utility>

#include "columnar/ipc/column_reader.h"
#include "columnar/ipc/unsure.h"
#include "core/concatenation.h"
#include "core/errors.h"
#include "core/unaligned.h"

namespace millrace::ipc {
namespace {

// Fluss's ChangeType is APPEND_ONLY, and then Flink's kinds in their order.
constexpr uint8_t kLastChangeType = 4;

size_t ChangeBytes(const LogDecoder::Shape& shape) { return shape.has_changes ? shape.rows : 0; }

}  // namespace

LogDecoder::LogDecoder(Type type, Demand demand)
    : type_(std::move(type)), demand_(std::move(demand)) {}

size_t LogDecoder::AddSchema(const Type& stored, std::vector<int> origins) {
  std::optional<Schema>& slot = schemas_.emplace_back();
  try {
    Schema schema{.fields = {}, .counts = {}, .origins = std::move(origins)};
    std::vector<StoredField>& fields = schema.fields;
    for (const Type& field : stored.children) {
      fields.push_back(StoredField::Next(field, schema.counts));
    }
    Require(std::ranges::equal(schema.origins, type_.children, [&](int origin, const Type& type) {
      return origin < 0 ? type.nullable
                        : std::cmp_less(origin, fields.size()) && fields[origin].Fits(type);
    }));
    slot = std::move(schema);
  } catch (const Unsure&) {
    slot.reset();
  }
  return schemas_.size() - 1;
}

void LogDecoder::Begin(bool continued) {
  arena_.Reset();
  parts_.clear();
  kinds_.clear();
  timestamps_.clear();
  if (continued) return;
  input_.Reset();
  inflater_.Reset();
  bytes_ = nullptr;
}

char* LogDecoder::Load(const Shape& shape) {
  MILLRACE_CHECK(shape.schema < schemas_.size(), "an unknown schema");
  // So that the message, and with it each buffer, is aligned.
  const size_t padding = RoundUp(ChangeBytes(shape), 8) - ChangeBytes(shape);
  char* bytes = input_.AllocateAligned(padding + shape.bytes) + padding;
  shape_ = shape;
  bytes_ = bytes;
  is_open_ = false;
  return bytes;
}

bool LogDecoder::Append(uint32_t first, uint32_t count, int64_t timestamp) {
  const size_t size = timestamps_.size() + count;
  MILLRACE_CHECK(bytes_ != nullptr && count > 0 && size <= kMaxBatchRows &&
                     uint64_t{first} + count <= shape_.rows,
                 "no such rows");
  const std::optional<Schema>& schema = schemas_[shape_.schema];
  if (!schema) return false;
  try {
    if (!is_open_) Open(*schema);
    parts_.push_back(Batch::Of({ReadColumns(*schema, first, count), type_.children.size()}, count));
    if (shape_.has_changes) ReadKinds(first, count);
  } catch (const Unsure&) {
    return false;
  }
  timestamps_.resize(size, timestamp);
  return true;
}

const Batch& LogDecoder::Finish() {
  MILLRACE_CHECK(!parts_.empty(), "no rows");
  batch_ = parts_.size() == 1 ? parts_[0] : Concatenate(parts_, arena_);
  if (!kinds_.empty()) {
    kinds_.resize(batch_.size, RowKind::kInsert);
    batch_.kinds = kinds_.data();
  }
  timestamp_column_.values = timestamps_.data();
  batch_.timestamps = &timestamp_column_;
  return batch_;
}

void LogDecoder::Open(const Schema& schema) {
  const size_t changes = ChangeBytes(shape_);
  Require(changes <= shape_.bytes);
  message_.Open({bytes_ + changes, shape_.bytes - changes});
  Require(message_.rows() == shape_.rows && message_.node_count() == schema.counts.nodes &&
          message_.buffer_count() == schema.counts.buffers);
  is_open_ = true;
}

const Column* LogDecoder::ReadColumns(const Schema& schema, uint32_t first, uint32_t count) {
  ColumnReader reader(message_, arena_);
  auto* columns = arena_.Allocate<Column>(schema.origins.size());
  for (size_t i = 0; i < schema.origins.size(); ++i) {
    const int origin = schema.origins[i];
    new (&columns[i])
        Column(origin < 0 ? Column::Absent(type_.children[i], arena_)
                          : reader.Read(schema.fields[origin], {first, count}, demand_.field(i)));
  }
  return columns;
}

// `kinds_` ends with the last row that is not known to be an insertion.
void LogDecoder::ReadKinds(uint32_t first, uint32_t count) {
  const std::span changes(reinterpret_cast<const uint8_t*>(bytes_) + first, count);
  const uint8_t highest = std::ranges::max(changes);
  Require(highest <= kLastChangeType);
  if (highest <= 1) return;
  kinds_.resize(timestamps_.size() + count, RowKind::kInsert);
  std::ranges::transform(changes, kinds_.end() - count, [](uint8_t change) {
    return static_cast<RowKind>(std::max<uint8_t>(change, 1) - 1);
  });
}

}  // namespace millrace::ipc
